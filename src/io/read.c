#include "io/read.h"

#include "core/decimal.h"
#include "core/text.h"
#include "io/foreign.h"
#include "io/format.h"
#include "io/load.h"
#include "io/table/header.h"
#include "presolve/finish.h"

#include <string.h>

static const struct format *const formats[] = {&plain_format,
                                               &pisinger_format,
                                               &jooken_format,
                                               &kplib_format,
                                               &capacity_first_format,
                                               &two_rows_format,
                                               &orlib_format,
                                               &gk_format,
                                               &sac94_format,
                                               &gk_short_format,
                                               &fepss_format,
                                               &csv_format,
                                               &json_format,
                                               &mobkp_format,
                                               &voptlib_format,
                                               &zitzler_thiele_format,
                                               &lp_format,
                                               &mps_format,
                                               &pabulib_format,
                                               &mmkp_format,
                                               &multiple_format,
                                               &gap_format,
                                               &dckp_format,
                                               &mdmkp_format,
                                               &qkp_format,
                                               &sukp_format};

enum { NAMES_SIZE = 256 };

static bool is_offered(const struct format *format, const struct input_options *options) {
    return format->has_table || format->several_objectives == (options->objectives != NULL);
}

static const struct format *format_named(const struct input_options *options, struct error *error) {
    const char *name = options->format;
    char names[NAMES_SIZE] = "";
    if (strcmp(name, "tsv") == 0 || strcmp(name, "xlsx") == 0)
        return &csv_format;
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        if (!is_offered(formats[i], options))
            continue;
        if (strcmp(name, formats[i]->name) == 0)
            return formats[i];
        text_append(names, sizeof names, "%s%s", *names ? ", " : "", formats[i]->name);
    }
    error_set(error, ERROR_INPUT, "--format: \"%.40s\" is not one of: %s", name, names);
    return NULL;
}

/* Three lines of two fields open only the plain layout, which spares huge files a whole pass. */
static bool is_surely_plain(const struct survey *survey) {
    return survey->first_lines[0] == 2 && survey->first_lines[1] == 2 &&
           survey->first_lines[2] == 2;
}

static struct survey survey_lines(const struct source *source) {
    struct survey survey = {0};
    for (const char *at = next_field(source->text); *at && !is_surely_plain(&survey);) {
        survey.last_line = split_line(&at, NULL, 0);
        survey.fields += survey.last_line;
        if (survey.lines < COUNT_OF(survey.first_lines))
            survey.first_lines[survey.lines] = survey.last_line;
        survey.lines++;
    }
    return survey;
}

struct layout_match {
    const struct format *format; /* the first that fits best, or else plain */
    enum fit fit;
    char names[NAMES_SIZE]; /* of all that fit exactly */
};

/* Among the formats that yield, or among the others. */
static struct layout_match best_match(const struct source *source, const struct survey *survey,
                                      const struct input_options *options, bool yielding) {
    struct layout_match best = {&plain_format, FIT_NONE, ""};
    for (size_t i = 0; i < COUNT_OF(formats) && !is_surely_plain(survey); i++) {
        const struct format *format = formats[i];
        enum fit fit = format->fit && format->yields == yielding && is_offered(format, options)
                           ? format->fit(format, source, survey)
                           : FIT_NONE;
        if (fit > best.fit) {
            best.fit = fit;
            best.format = format;
        }
        if (fit == FIT_EXACTLY)
            text_append(best.names, sizeof best.names, "%s%s", *best.names ? " or " : "",
                        format->name);
    }
    return best;
}

static const struct format *only_match(const struct layout_match *match,
                                       const struct source *source, struct error *error) {
    if (strcmp(match->names, match->format->name) == 0)
        return match->format;
    source_error(source, next_field(source->text), error,
                 "the numbers fit more than one layout; choose with --format %s", match->names);
    return NULL;
}

/* Whether the only options for a table are the value and weight columns, as 1 and 2 or 2 and 1. */
static bool gives_only_order(const struct input_options *options) {
    struct input_options rest = *options;
    rest.value_columns.count = rest.weight_columns.count = 0;
    if (has_table_options(&rest) || options->objectives || options->value_columns.count != 1 ||
        options->weight_columns.count != 1)
        return false;
    const char *value = *options->value_columns.at, *weight = *options->weight_columns.at;
    return (strcmp(value, "1") == 0 && strcmp(weight, "2") == 0) ||
           (strcmp(value, "2") == 0 && strcmp(weight, "1") == 0);
}

/* Whether the text can be read in `format`, which must be one that leaves it as it is. */
static bool try_as(const struct format *format, const struct source *source,
                   const struct input_options *options, struct error *error) {
    struct source same = *source;
    struct input input = {0};
    bool ok = format_read(&(struct reading){format, &same, options, NULL, &input, .error = error});
    input_free(&input);
    return ok;
}

static bool reads_as(const struct format *format, const struct source *source,
                     const struct input_options *options) {
    return try_as(format, source, options, &(struct error){0});
}

static bool starts_with_number(const char *start) {
    struct decimal number;
    const char *end = decimal_scan(start, &number);
    return end && ends_field(end);
}

/* With no header, two columns of numbers may be a table or a layout that starts with its count.
 * Only the table needs a --capacity. */
static const struct format *detect_ordered(const struct source *source,
                                           const struct input_options *options,
                                           struct error *error) {
    const char *start = next_field(source->text), *at = start;
    size_t first = split_line(&at, NULL, 0), second = split_line(&at, NULL, 0);
    const struct format *layout = first == 1 && second == 1 ? &kplib_format : &plain_format;
    if (!starts_with_number(start) || first > 2)
        return &csv_format;
    if (!options->capacity)
        return layout;
    if (!reads_as(layout, source, options))
        return &csv_format;
    if (layout == &kplib_format)
        return layout;
    source_error(
        source, start, error,
        "the line could be an item, or the item count and a capacity; choose with --format "
        "csv or --format plain");
    return NULL;
}

/* Such a file has no header that we know, but the reader of tables explains that best. */
static bool resembles_table(const char *start) {
    return !starts_with_number(start) && strpbrk(start, ",;\t|");
}

static const struct format *detect_objective_format(const struct source *source,
                                                    const struct input_options *options,
                                                    struct error *error) {
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (formats[i]->several_objectives && formats[i]->fit(formats[i], source, NULL))
            return formats[i];
    if (has_table_options(options) || has_table_header(source, options))
        return &csv_format;
    error_set(error, ERROR_INPUT,
              "%s: this is not a layout with several objectives: mobkp, voptlib, "
              "zitzler-thiele, or a table with --maximize or --minimize for each; for one "
              "objective, use mochila solve",
              source->name);
    return NULL;
}

static const struct format *choose_usual(const struct layout_match *best,
                                         const struct source *source,
                                         const struct input_options *options, struct error *error) {
    bool is_exact = best->fit == FIT_EXACTLY;
    bool opens_with_words =
        is_exact && (best->format == &pisinger_format || best->format == &sac94_format);
    if ((!opens_with_words && resembles_table(next_field(source->text))) ||
        (!is_exact && has_blank_separated_header(source, options)))
        return &csv_format;
    return is_exact && best->format != &plain_format ? only_match(best, source, error)
                                                     : best->format;
}

static const struct format *detect_layout(const struct source *source,
                                          const struct input_options *options,
                                          const struct warnings *warnings, struct error *error) {
    struct survey survey = survey_lines(source);
    struct layout_match best = best_match(source, &survey, options, false);
    struct layout_match family = best_match(source, &survey, options, true);
    const struct format *usual = choose_usual(&best, source, options, error);
    if (family.fit == FIT_NONE || family.fit < best.fit)
        return usual;
    if (usual && reads_as(usual, source, options)) {
        if (family.fit == FIT_EXACTLY && reads_as(family.format, source, options))
            warn_user(warnings, "%s is read as %s, but also fits --format %s", source->name,
                      usual->name, family.names);
        return usual;
    }
    if (best.fit == FIT_EXACTLY)
        text_append(family.names, sizeof family.names, " or %s", best.names);
    return family.fit == FIT_EXACTLY ? only_match(&family, source, error) : family.format;
}

static const struct format *detect_format(const struct source *source,
                                          const struct input_options *options,
                                          const struct warnings *warnings, struct error *error) {
    const char *start = next_field(source->text);
    if (is_pabulib(source))
        return &pabulib_format;
    if (options->objectives)
        return detect_objective_format(source, options, error);
    if (*start == '{' || (*start == '[' && strchr("[{", *next_field(start + 1))))
        return &json_format;
    if (is_lp(source))
        return &lp_format;
    if (is_mps(source))
        return &mps_format;
    if (gives_only_order(options))
        return detect_ordered(source, options, error);
    struct input_options of_columns = *options;
    of_columns.knapsacks = NULL; /* which says nothing of how this file is laid out */
    if (has_table_options(&of_columns) || has_table_header(source, options))
        return &csv_format;
    return detect_layout(source, options, warnings, error);
}

static void say_read_as(const struct format *format, struct error *error) {
    text_append(error->message, sizeof error->message, " (read as --format %s)", format->name);
}

/* For a file that failed as `tried`, the format that its content suggested: says what it is
 * instead. */
static void explain_failure(const struct source *source, const struct input_options *options,
                            const struct format *tried, struct error *error) {
    static const struct {
        const struct format *format;
        const char *shape;
    } named[] = {{&capacity_first_format, "gives the capacity and then the item count"},
                 {&two_rows_format, "has a row of values and a row of weights"}};
    bool for_table = has_table_options(options) && !gives_only_order(options);
    if (tried == &json_format || tried == &lp_format || tried == &mps_format ||
        tried == &pisinger_format || tried == &pabulib_format || for_table ||
        has_table_header(source, options))
        return;
    const struct format *resembled;
    if (!(tried && tried->yields) && name_foreign_format(source, &resembled, error)) {
        if (resembled && !try_as(resembled, source, options, error))
            say_read_as(resembled, error);
        return;
    }
    if (tried && tried->layout) /* a stream of numbers, which is easily taken for another */
        say_read_as(tried, error);
    for (size_t i = 0; i < COUNT_OF(named); i++)
        if (reads_as(named[i].format, source, options))
            text_append(error->message, sizeof error->message, "; if the file %s, give --format %s",
                        named[i].shape, named[i].format->name);
    if (tried == &plain_format && options->capacity)
        text_append(error->message, sizeof error->message,
                    "; for a table with no header, give --value-column and --weight-column");
}

static bool finish(struct input *input, const struct source *source, struct error *error) {
    struct error fault;
    return input_finish(input, &fault) ||
           FAIL(error, fault.kind, "%s: %s", source->name, fault.message);
}

static bool read_as(const struct format *format, struct source *source,
                    const struct input_options *options, const struct warnings *warnings,
                    struct input *input, struct error *error) {
    if (!format->has_table && has_table_options(options) &&
        !(format->takes_order && gives_only_order(options)))
        return FAIL(error, ERROR_INPUT,
                    "%s: options for a table's columns, marks and lines, and --knapsacks, do not "
                    "apply to %s%s",
                    source->name, format->name,
                    format->takes_order ? ", but for --weight-column 1 --value-column 2" : "");
    struct reading reading = {format, source, options, warnings, input, .error = error};
    input->format = format->name;
    bool ok = format_read(&reading) && (input->index || choose_instance(&reading, 1)) &&
              finish(input, source, error);
    input->model.reading_changes = reading.changes;
    input->has_rules = reading.is_general || format->has_rules;
    if (ok)
        return true;
    input_free(input);
    /* A column that used to be passed over may be all that is wrong. */
    struct input_options earlier = *options;
    earlier.quantity_column = "none";
    char hint[OLD_READING_HINT_SIZE];
    if (reading.changes & CHANGE_QUANTITY_TITLE && reads_as(format, source, &earlier))
        text_append(error->message, sizeof error->message, "%s",
                    old_reading_hint(CHANGE_QUANTITY_TITLE, hint));
    return false;
}

static bool read_sheet(struct source *source, const struct input_options *options,
                       const struct warnings *warnings, struct input *input, struct error *error) {
    if (options->format && format_named(options, error) != &csv_format)
        return FAIL(error, ERROR_INPUT, "--format %s: %s is a sheet, and is read as a table",
                    options->format, source->name);
    bool ok = read_as(&csv_format, source, options, warnings, input, error);
    input->format = source->has_only_rows ? NULL : "xlsx";
    return ok;
}

bool read_source(struct source *source, const struct input_options *options,
                 const struct warnings *warnings, struct input *input, struct error *error) {
    *input = (struct input){0};
    if (!*next_field(source->text))
        return FAIL_AT(source, source->text, error, "the %s is empty",
                       source->is_sheet ? "sheet" : "file");
    if (source->is_sheet)
        return read_sheet(source, options, warnings, input, error);
    const struct format *format = options->format ? format_named(options, error)
                                                  : detect_format(source, options, warnings, error);
    bool ok = format && read_as(format, source, options, warnings, input, error);
    if (!ok && !options->format && !options->objectives && error->kind == ERROR_INPUT)
        explain_failure(source, options, format, error);
    return ok;
}

static bool could_hold_items(const struct source *first_rows, const void *options) {
    return has_table_header(first_rows, options);
}

bool read_input(const char *path, const struct input_options *options,
                const struct warnings *warnings, struct input *input, struct error *error) {
    *input = (struct input){0};
    struct source source;
    struct encoding encoding = {options->encoding, .option = "--encoding"};
    struct sheet_choice sheet = {options->sheet,    "--sheet", warnings,
                                 could_hold_items,  options,   options->item_table,
                                 options->cancelled};
    if ((options->format && !format_named(options, error)) ||
        !source_load_table(&source, path, encoding, &sheet, error))
        return false;
    bool ok = read_source(&source, options, warnings, input, error);
    source_free(&source);
    return ok;
}

/* The layouts of one constraint, in which line breaks matter. docs/formats.md shows them. */
#include "io/format.h"

#include <string.h>

enum { VALUES, WEIGHTS, MOST_FIELDS = 4 };

struct line_cursor {
    struct reading *reading;
    const char *at, *line; /* the next line, and the last one read */
    const char *fields[MOST_FIELDS];
    uint32_t items;
    bool weights_first;
    struct column columns[2];
};

struct line_layout {
    bool (*parse)(struct line_cursor *cursor, struct error *error);
};

static bool read_line(struct line_cursor *cursor, size_t fields, const char *what,
                      struct error *error) {
    const struct source *source = cursor->reading->source;
    if (!*cursor->at)
        return FAIL_AT(source, cursor->line, error, "the file ends before %s", what);
    const char *line = cursor->line = cursor->at;
    size_t count = split_line(&cursor->at, cursor->fields, MOST_FIELDS);
    return count == fields ||
           FAIL_AT(source, line, error, "expected %s, but found %zu field%s, starting \"%.*s\"",
                   what, count, count == 1 ? "" : "s", shown_length(line), line);
}

static bool take_count(struct line_cursor *cursor, size_t field, struct error *error) {
    return read_count(cursor->reading->source, cursor->fields[field], "item count", MAX_ITEMS,
                      &cursor->items, error);
}

static bool take_capacity(struct line_cursor *cursor, size_t field, struct error *error) {
    return columns_set_capacities(&cursor->columns[WEIGHTS], 1, cursor->reading->source,
                                  &cursor->fields[field], cursor->reading->options->capacity,
                                  error);
}

/* The first or the second of an item's two numbers. */
static bool add_number(struct line_cursor *cursor, bool second, const char *field,
                       struct error *error) {
    const struct source *source = cursor->reading->source;
    return second == cursor->weights_first
               ? column_add_value(&cursor->columns[VALUES], source, field, error)
               : column_add_weight(&cursor->columns[WEIGHTS], source, field, error);
}

/* Lines of `fields` fields, of which the item's two numbers start at `first`. */
static bool read_items(struct line_cursor *cursor, size_t fields, size_t first, const char *what,
                       struct error *error) {
    const struct source *source = cursor->reading->source;
    for (uint32_t item = 0; item < cursor->items; item++) {
        if (!*cursor->at)
            return FAIL_AT(source, cursor->line, error,
                           "the file ends after %u of the %u items that its header promises", item,
                           cursor->items);
        const char *line = cursor->line = cursor->at;
        size_t count = split_line(&cursor->at, cursor->fields, MOST_FIELDS);
        if (count != fields)
            return FAIL_AT(source, line, error,
                           "expected %s of item %u of %u, but found %zu field%s, starting \"%.*s\"",
                           what, item + 1, cursor->items, count, count == 1 ? "" : "s",
                           shown_length(line), line);
        if (!add_number(cursor, false, cursor->fields[first], error) ||
            !add_number(cursor, true, cursor->fields[first + 1], error))
            return false;
    }
    return true;
}

static bool expect_end(const struct line_cursor *cursor, struct error *error) {
    return !*cursor->at ||
           FAIL_AT(cursor->reading->source, cursor->at, error,
                   "more lines than the %u items that the header promises", cursor->items);
}

/* Pisinger's instances are distributed with a known solution at the end. */
static bool is_solution_line(const char *at, uint32_t items) {
    size_t count = 0;
    for (; (*at == '0' || *at == '1') && ends_field(at + 1); at = skip_blanks(at + 1))
        count++;
    return count == items && ends_line(*at);
}

static bool read_pairs(struct line_cursor *cursor, struct error *error) {
    if (!read_items(cursor, 2, 0, "the value and the weight", error))
        return false;
    if (is_solution_line(cursor->at, cursor->items))
        split_line(&cursor->at, NULL, 0);
    return expect_end(cursor, error);
}

static bool parse_plain(struct line_cursor *cursor, struct error *error) {
    return read_line(cursor, 2, "the item count and the capacity, with a blank between them",
                     error) &&
           take_count(cursor, 0, error) && take_capacity(cursor, 1, error) &&
           read_pairs(cursor, error);
}

/* Two numbers, on one line or on two. */
static bool read_head(struct line_cursor *cursor, const char *what, struct error *error) {
    const char *first = cursor->at, *rest = first;
    if (split_line(&rest, NULL, 0) != 1)
        return read_line(cursor, 2, what, error);
    cursor->at = rest;
    if (!read_line(cursor, 1, what, error))
        return false;
    cursor->fields[1] = cursor->fields[0];
    cursor->fields[0] = first;
    return true;
}

static bool parse_capacity_first(struct line_cursor *cursor, struct error *error) {
    return read_head(cursor, "the capacity and the item count", error) &&
           take_capacity(cursor, 0, error) && take_count(cursor, 1, error) &&
           read_pairs(cursor, error);
}

static bool read_row(struct line_cursor *cursor, bool second, struct error *error) {
    const char *at = cursor->at;
    const char *what = second == cursor->weights_first ? "a value for each item, on one line"
                                                       : "a weight for each item, on one line";
    bool ok = cursor->items == 0 || read_line(cursor, cursor->items, what, error);
    for (uint32_t item = 0; ok && item < cursor->items; item++, at = skip_blanks(field_end(at)))
        ok = add_number(cursor, second, at, error);
    return ok;
}

static bool parse_two_rows(struct line_cursor *cursor, struct error *error) {
    return read_head(cursor, "the item count and the capacity", error) &&
           take_count(cursor, 0, error) && take_capacity(cursor, 1, error) &&
           read_row(cursor, false, error) && read_row(cursor, true, error) &&
           expect_end(cursor, error);
}

static bool parse_jooken(struct line_cursor *cursor, struct error *error) {
    return read_line(cursor, 1, "the item count", error) && take_count(cursor, 0, error) &&
           read_items(cursor, 3, 1, "the number, value and weight", error) &&
           read_line(cursor, 1, "the capacity, after the last item", error) &&
           take_capacity(cursor, 0, error) && expect_end(cursor, error);
}

static bool parse_kplib(struct line_cursor *cursor, struct error *error) {
    return read_line(cursor, 1, "the item count", error) && take_count(cursor, 0, error) &&
           read_line(cursor, 1, "the capacity", error) && take_capacity(cursor, 0, error) &&
           read_items(cursor, 2, 0, "the value and the weight", error) && expect_end(cursor, error);
}

static bool is_labelled(const char *line, const char *label) {
    return strncmp(line, label, strlen(label)) == 0 && blank_length(line + strlen(label));
}

static bool read_labelled(struct line_cursor *cursor, const char *label, const char *what,
                          struct error *error) {
    return read_line(cursor, 2, what, error) &&
           (is_labelled(cursor->line, label) ||
            FAIL_AT(cursor->reading->source, cursor->line, error, "expected %s", what));
}

/* Counts Pisinger's blocks by their "n" lines, and moves to the chosen one's. */
static bool find_block(struct line_cursor *cursor, struct error *error) {
    uint32_t count = 0, wanted = max_u32(cursor->reading->options->index, 1);
    for (const char *at = cursor->at; *at; split_line(&at, NULL, 0))
        if (is_labelled(at, "n") && ++count == wanted)
            cursor->at = at;
    return choose_instance(cursor->reading, max_u32(count, 1), error);
}

static bool parse_pisinger(struct line_cursor *cursor, struct error *error) {
    /* Delimiters and quotes become blanks, so an empty cell leaves its line a field short. */
    for (char *at = cursor->reading->source->text; (at = strpbrk(at, ",;\"")) != NULL;)
        *at = ' ';
    cursor->at = next_field(cursor->at);
    if (!find_block(cursor, error) || !read_labelled(cursor, "n", "\"n ITEMS\"", error) ||
        !take_count(cursor, 1, error) || !read_labelled(cursor, "c", "\"c CAPACITY\"", error) ||
        !take_capacity(cursor, 1, error))
        return false;
    while (is_labelled(cursor->at, "z") || is_labelled(cursor->at, "time"))
        split_line(&cursor->at, NULL, 0);
    return read_items(cursor, 4, 1, "the number, value, weight and 0 or 1", error) &&
           (*cursor->at < '0' || *cursor->at > '9' || expect_end(cursor, error));
}

static bool read_lines(struct reading *reading, struct error *error) {
    const struct format *format = reading->format;
    const struct line_layout *layout = format->layout;
    const char *start = next_field(reading->source->text);
    struct column_choice weights = reading->options->weight_columns;
    struct line_cursor cursor = {reading, start, .line = start,
                                 .weights_first =
                                     weights.count && strcmp(*weights.names, "1") == 0};
    struct column_uses *uses = &reading->input->columns;
    bool ok = layout->parse(&cursor, error) &&
              (!format->takes_order ||
               (column_uses_add(uses, cursor.weights_first, USE_VALUE, error) &&
                column_uses_add(uses, !cursor.weights_first, USE_WEIGHT, error))) &&
              columns_to_input(&cursor.columns[VALUES], 1, &cursor.columns[WEIGHTS], 1,
                               reading->source, reading, error);
    columns_free(cursor.columns, COUNT_OF(cursor.columns));
    return ok;
}

static enum fit fit_lines(const struct format *format, const struct source *source,
                          const struct survey *survey) {
    const char *at = next_field(source->text);
    size_t items = peek_count(at), first = survey->first_lines[0], second = survey->first_lines[1];
    if (format == &pisinger_format) {
        at += strcspn(at, "\r\n");
        at += strspn(at, "\r\n\t ,;\"");
        return is_labelled(at, "n") && *skip_blanks(at + 1) != '=' ? FIT_EXACTLY : FIT_NONE;
    }
    bool resembles, exactly;
    if (format == &plain_format) {
        resembles = first == 2 && (second == 2 || survey->lines == 1);
        exactly = items <= 1 && survey->lines <= items + 2 && survey->fields <= 2 + 3 * items;
    } else if (format == &jooken_format) {
        /* OR-Library's files start with the same shape, but not with item numbers in a column. */
        split_line(&at, NULL, 0);
        uint32_t number = peek_count(at);
        split_line(&at, NULL, 0);
        exactly = survey->lines == items + 2 && survey->fields == 3 * items + 2;
        resembles = first == 1 && second == 3 &&
                    (exactly || (survey->first_lines[2] == 3 && peek_count(at) == number + 1));
    } else {
        exactly = survey->lines == items + 2 && survey->fields == 2 * items + 2;
        resembles = first == 1 && second == 1 && (exactly || survey->first_lines[2] == 2);
    }
    return !resembles ? FIT_NONE : exactly ? FIT_EXACTLY : FIT_RESEMBLES;
}

#define PARSED_BY(parse)                                        \
    .read = read_lines, .layout = &(const struct line_layout) { \
        parse                                                   \
    }

const struct format plain_format = {"plain", fit_lines, PARSED_BY(parse_plain),
                                    .takes_order = true};
const struct format jooken_format = {"jooken", fit_lines, PARSED_BY(parse_jooken)};
const struct format kplib_format = {"kplib", fit_lines, PARSED_BY(parse_kplib),
                                    .takes_order = true};
const struct format pisinger_format = {"pisinger", fit_lines, PARSED_BY(parse_pisinger)};
/* These are read only by name, as a plain file with a mistake could pass for them. */
const struct format capacity_first_format = {"capacity-first", PARSED_BY(parse_capacity_first),
                                             .takes_order = true};
const struct format two_rows_format = {"two-rows", PARSED_BY(parse_two_rows), .takes_order = true};

#include "cli/commands.h"
#include "cli/outputs.h"
#include "core/decimal.h"
#include "io/packed_output.h"
#include "io/table/titles.h"
#include "report/instance.h"

#include <string.h>

enum target { TO_PLAIN, TO_CSV, TO_JSON, TO_LP, NO_TARGET_FORMAT };
enum { CONVERT_TO, CONVERT_OPTION_COUNT };

static const char *const target_names[] = {"plain", "csv", "json", "lp", NULL};
static const char *const extensions[NO_TARGET_FORMAT] = {".txt", ".csv", ".json", ".lp"};

static const struct option_spec convert_options[CONVERT_OPTION_COUNT] = {
    [CONVERT_TO] = {"to", "NAME", TYPE_CHOICE, .choices = target_names,
                    .help = "the format to write (default: by the output's extension)"},
};

struct conversion {
    const struct input *input;
    enum target target;
};

static void write_conversion(FILE *file, const void *context) {
    const struct conversion *conversion = context;
    static void (*const writers[])(const struct input *, FILE *) = {[TO_CSV] = write_csv_instance,
                                                                    [TO_JSON] = write_json_instance,
                                                                    [TO_LP] = write_lp_instance};
    if (conversion->target == TO_PLAIN)
        instance_write(&conversion->input->instance, file);
    else
        writers[conversion->target](conversion->input, file);
}

static bool could_pass_for_totals(const struct names *names) {
    for (size_t item = 0; item < names->count; item++)
        if (!*name_at(names, item) || summary_label(name_at(names, item)) != NO_LABEL)
            return true;
    return false;
}

static void tell_capacities(const struct input *input, const struct warnings *warnings) {
    char titles[MAX_CONSTRAINTS][TITLE_SIZE], number[DECIMAL_TEXT_SIZE];
    const struct instance *instance = &input->instance;
    if (!warnings->say)
        return;
    weight_titles(input, titles);
    /* Not through warn_user, as the list can be longer than a message. */
    fprintf(stderr, "mochila: warning: a table holds no capacity; solve it with %s--capacity ",
            could_pass_for_totals(&input->item_names) ? "--lines 1- " : "");
    for (uint32_t row = 0; row < instance->constraint_count; row++) {
        const struct constraint *constraint = &instance->constraints[row];
        if (instance->constraint_count > 1)
            fprintf(stderr, "%s%s=", row ? "," : "", titles[row]);
        fputs(decimal_format(constraint->capacity, constraint->scale.places, number), stderr);
    }
    fputc('\n', stderr);
}

static bool convert(struct conversion conversion, const char *output,
                    const struct warnings *warnings, struct error *error) {
    if (output && !output_write_packed(output, write_conversion, &conversion, error))
        return false;
    if (!output)
        write_conversion(stdout, &conversion);
    if (conversion.target == TO_CSV)
        tell_capacities(conversion.input, warnings);
    if (conversion.target == TO_LP)
        warn_of_lp_coefficients(conversion.input, warnings);
    if (conversion.target == TO_PLAIN && conversion.input->stock.quantities)
        warn_user(warnings, "plain text holds no quantities: its items are bundles of 1, 2, 4, ... "
                            "copies, which have the same optimum");
    return true;
}

static bool choose_target(const struct arguments *arguments, const char *output,
                          enum target *target, struct error *error) {
    *target = (enum target)arguments->own[CONVERT_TO].number;
    if (arguments->own[CONVERT_TO].given)
        return true;
    while (output && *target < NO_TARGET_FORMAT && !has_extension(output, extensions[*target]))
        ++*target;
    return (output && *target < NO_TARGET_FORMAT) ||
           FAIL(error, ERROR_INPUT,
                "give --to plain, csv, json or lp, or an output that ends in .txt, .csv, .json or "
                ".lp");
}

static bool run_convert(const struct arguments *arguments, struct error *error) {
    const char *path = arguments->operands[0], *output = arguments->options[OPTION_OUTPUT].text;
    if (arguments->operand_count == 2 && output)
        return FAIL(error, ERROR_INPUT, "the output is named twice");
    if (arguments->operand_count == 2 && strcmp(arguments->operands[1], "-") != 0)
        output = arguments->operands[1];
    struct named_file read = {"the instance", .path = path};
    struct named_file written = {"the output", output,
                                 "an instance is written as .txt, .csv, .json or .lp",
                                 .extensions = {".csv", ".json", ".lp"}};
    struct warnings warnings = warnings_for(arguments);
    mochila_options *options = NULL;
    mochila_instance *instance = NULL;
    enum target target;
    bool ok = check_outputs(&written, 1, &read, 1, error) &&
              choose_target(arguments, output, &target, error) &&
              library_options(arguments, &options, error) &&
              read_instance(path, options, &instance, error) &&
              convert((struct conversion){&instance->input, target}, output, &warnings, error);
    mochila_instance_free(instance);
    mochila_options_free(options);
    return ok;
}

const struct command convert_command = {
    "convert",
    "FILE [OUTPUT]",
    "Write an instance as plain text, CSV, JSON or LP",
    .least_operands = 1,
    .most_operands = 2,
    .shared = INPUT_OPTIONS | SHARED(OUTPUT) | SHARED(QUIET),
    .own = convert_options,
    .own_count = CONVERT_OPTION_COUNT,
    .run_alone = run_convert,
};

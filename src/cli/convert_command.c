#include "cli/commands.h"
#include "cli/outputs.h"
#include "cli/signals.h"
#include "io/output.h"

#include <string.h>

enum { CONVERT_TO, CONVERT_OPTION_COUNT };

/* In the order of mochila_format. */
static const char *const format_names[] = {"plain", "csv", "json", "lp", "mps", NULL};
static const char *const extensions[] = {".txt", ".csv", ".json", ".lp", ".mps"};

static const struct option_spec convert_options[CONVERT_OPTION_COUNT] = {
    [CONVERT_TO] = {"to", "NAME", TYPE_CHOICE, .choices = format_names,
                    .help = "the format to write (default: by the output's extension)"},
};

struct conversion {
    mochila_options *options;
    mochila_instance *instance;
    uint64_t format;
    struct error *refusal; /* of the model, as opposed to a failure of the file */
};

static void write_instance(FILE *file, const void *content) {
    const struct conversion *conversion = content;
    struct error fault;
    if (mochila_instance_write(conversion->instance, conversion->options,
                               (mochila_format)conversion->format, file,
                               &fault.as_public) != MOCHILA_OK &&
        !ferror(file)) {
        *conversion->refusal = fault;
        if (file != stdout)
            output_abandon(file);
    }
}

static bool choose_format(const char *name, const char *output, uint64_t *format,
                          struct error *error) {
    if (name)
        return option_parse(&convert_options[CONVERT_TO], name, format, error);
    for (*format = 0; output && *format < COUNT_OF(extensions); ++*format)
        if (has_extension(output, extensions[*format]))
            return true;
    return FAIL(error, ERROR_INPUT,
                "give --to plain, csv, json, lp or mps, or an output that ends in .txt, .csv, "
                ".json, .lp or .mps");
}

static bool convert(struct conversion *conversion, const char *path, const char *output,
                    struct error *error) {
    note_reading(true);
    mochila_instance_read(path, conversion->options, &conversion->instance, &error->as_public);
    note_reading(false);
    if (!conversion->instance)
        return false;
    if (!output)
        write_instance(stdout, conversion);
    bool ok = !output || output_write_packed(output, write_instance, conversion, error);
    if (conversion->refusal->kind)
        *error = *conversion->refusal;
    return ok && !conversion->refusal->kind;
}

static bool run_convert(const struct arguments *arguments, struct error *error) {
    const char *path = arguments->operands[0], *output = arguments->options[OPTION_OUTPUT].text;
    if (arguments->operand_count == 2 && output)
        return FAIL(error, ERROR_INPUT, "the output is named twice");
    if (arguments->operand_count == 2 && strcmp(arguments->operands[1], "-") != 0)
        output = arguments->operands[1];
    struct named_file read = {"the instance", .path = path};
    struct named_file written = {"the output", output,
                                 "an instance is written as .txt, .csv, .json, .lp or .mps",
                                 .extensions = {".csv", ".json", ".lp", ".mps"}};
    struct error refusal = {0};
    struct conversion conversion = {.refusal = &refusal};
    bool ok = library_options(arguments, &conversion.options, error) &&
              check_outputs_of(arguments, &written, 1, &read, 1, error) &&
              choose_format(arguments->own[CONVERT_TO].text, output, &conversion.format, error) &&
              convert(&conversion, path, output, error);
    mochila_instance_free(conversion.instance);
    mochila_options_free(conversion.options);
    return ok;
}

const struct command convert_command = {
    "convert",
    "FILE [OUTPUT]",
    "Write an instance as plain text, CSV, JSON, LP or MPS",
    .least_operands = 1,
    .most_operands = 2,
    .shared = INPUT_OPTIONS | SHARED(OUTPUT) | SHARED(QUIET),
    .own = convert_options,
    .own_count = CONVERT_OPTION_COUNT,
    .uses_library = true,
    .run_alone = run_convert,
};

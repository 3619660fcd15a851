#include "io/read.h"

#include "io/plain.h"

#include <string.h>

bool read_input(const char *path, const struct input_options *options,
                const struct warnings *warnings, struct input *input, struct error *error) {
    *input = (struct input){.format = "plain", .index = 1};
    if (options->format && strcmp(options->format, input->format) != 0)
        return FAIL(error, ERROR_INPUT, "--format: \"%.40s\" is not one of: plain",
                    options->format);
    struct source source;
    if (!source_load(&source, path, error))
        return false;
    bool ok;
    if (!*next_field(source.text))
        ok = FAIL_AT(&source, source.text, error, "the file is empty");
    else if (options->index > 1)
        ok = FAIL(error, ERROR_INPUT, "--instance %u: %s holds one instance", options->index,
                  source.name);
    else
        ok = plain_read(&source, options, warnings, &input->instance, error);
    source_free(&source);
    return ok;
}

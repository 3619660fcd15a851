#include "cli/commands.h"
#include "io/output.h"
#include "io/pisinger.h"
#include "io/plain.h"

#include <string.h>

static void write_plain(FILE *file, const void *instance) {
    plain_write(instance, file);
}

bool run_generate(const struct arguments *arguments, struct error *error) {
    const struct option_value *options = arguments->options;
    const char *output = options[OPTION_OUTPUT].text;
    if (strcmp(arguments->operands[0], "pisinger") != 0)
        return FAIL(error, ERROR_INPUT, "generate: \"%.40s\" is not one of: pisinger",
                    arguments->operands[0]);
    if (!options[OPTION_CLASS].given || !options[OPTION_ITEMS].given)
        return FAIL(error, ERROR_INPUT, "generate pisinger needs --class and --items");
    struct pisinger_recipe recipe = {
        (uint32_t)options[OPTION_CLASS].number, (uint32_t)options[OPTION_ITEMS].number,
        (uint32_t)options[OPTION_RANGE].number, (uint32_t)options[OPTION_NUMBER].number,
        (uint32_t)options[OPTION_SERIES].number};
    struct instance instance;
    if ((output && !output_check(output, error)) || !pisinger_generate(&recipe, &instance, error))
        return false;
    bool ok = true;
    if (output)
        ok = output_write(output, write_plain, &instance, error);
    else
        plain_write(&instance, stdout);
    instance_free(&instance);
    return ok;
}

#include "cli/commands.h"
#include "io/generate.h"
#include "io/output.h"
#include "io/pisinger.h"
#include "io/write.h"

#include "core/decimal.h"

#include <string.h>

static uint32_t whole(const struct option_value *options, enum option_id option) {
    return (uint32_t)options[option].number;
}

static bool make_pisinger(const struct option_value *options, struct instance *instance,
                          struct error *error) {
    struct pisinger_recipe recipe = {whole(options, OPTION_CLASS), whole(options, OPTION_ITEMS),
                                     whole(options, OPTION_RANGE), whole(options, OPTION_NUMBER),
                                     whole(options, OPTION_SERIES)};
    return (options[OPTION_CLASS].given ||
            FAIL(error, ERROR_INPUT, "generate pisinger needs --class")) &&
           pisinger_generate(&recipe, instance, error);
}

static bool make_chu_beasley(const struct option_value *options, struct instance *instance,
                             struct error *error) {
    struct chu_beasley_recipe recipe = {
        whole(options, OPTION_ITEMS), whole(options, OPTION_CONSTRAINTS),
        option_real(options[OPTION_TIGHTNESS]), options[OPTION_SEED].number};
    return chu_beasley_generate(&recipe, instance, error);
}

static bool make_jooken(const struct option_value *options, struct instance *instance,
                        struct error *error) {
    struct jooken_recipe recipe = {.items = whole(options, OPTION_ITEMS),
                                   .groups = whole(options, OPTION_GROUPS),
                                   .noise = whole(options, OPTION_NOISE),
                                   .small_share = option_real(options[OPTION_FRACTION]),
                                   .offset = option_real(options[OPTION_EPSILON]),
                                   .seed = options[OPTION_SEED].number};
    const char *text = options[OPTION_CAPACITY].given ? options[OPTION_CAPACITY].text : "1e8";
    struct decimal capacity;
    if (!decimal_parse(text, &capacity) || capacity.negative || decimal_places(&capacity) > 0 ||
        !decimal_scale(&capacity, 0, ROUND_NEAREST, &recipe.capacity))
        return FAIL(error, ERROR_INPUT, "--capacity needs a whole number, not \"%.40s\"", text);
    return jooken_generate(&recipe, instance, error);
}

#define TAKES(option) ((uint64_t)1 << OPTION_##option)

static const struct recipe {
    const char *name;
    bool (*make)(const struct option_value *, struct instance *, struct error *);
    uint64_t options; /* beside --items and --output */
} recipes[] = {
    {"pisinger", make_pisinger, TAKES(CLASS) | TAKES(RANGE) | TAKES(NUMBER) | TAKES(SERIES)},
    {"chu-beasley", make_chu_beasley, TAKES(CONSTRAINTS) | TAKES(TIGHTNESS) | TAKES(SEED)},
    {"jooken", make_jooken,
     TAKES(CAPACITY) | TAKES(GROUPS) | TAKES(FRACTION) | TAKES(EPSILON) | TAKES(NOISE) |
         TAKES(SEED)},
};

static bool make_instance(const struct arguments *arguments, struct instance *instance,
                          struct error *error) {
    const struct recipe *recipe = recipes, *end = recipes + COUNT_OF(recipes);
    while (recipe < end && strcmp(recipe->name, arguments->operands[0]) != 0)
        recipe++;
    if (recipe == end)
        return FAIL(error, ERROR_INPUT,
                    "generate: \"%.40s\" is not one of: pisinger, chu-beasley, jooken",
                    arguments->operands[0]);
    uint64_t taken = recipe->options | TAKES(ITEMS) | TAKES(OUTPUT);
    for (enum option_id option = 0; option < OPTION_COUNT; option++)
        if (arguments->options[option].given && !(taken >> option & 1))
            return FAIL(error, ERROR_INPUT, "--%s is not an option of the %s recipe",
                        option_name(option), recipe->name);
    return (arguments->options[OPTION_ITEMS].given ||
            FAIL(error, ERROR_INPUT, "generate %s needs --items", recipe->name)) &&
           recipe->make(arguments->options, instance, error);
}

static void write_instance(FILE *file, const void *instance) {
    instance_write(instance, file);
}

bool run_generate(const struct arguments *arguments, struct error *error) {
    const char *output = arguments->options[OPTION_OUTPUT].text;
    struct instance instance;
    if ((output && !output_check(output, error)) || !make_instance(arguments, &instance, error))
        return false;
    bool ok = true;
    if (output)
        ok = output_write(output, write_instance, &instance, error);
    else
        instance_write(&instance, stdout);
    instance_free(&instance);
    return ok;
}

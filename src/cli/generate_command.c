#include "cli/outputs.h"
#include "io/generate.h"
#include "io/output.h"
#include "io/pisinger.h"
#include "presolve/knapsack.h"
#include "report/instance.h"

#include <string.h>

enum recipe_option {
    RECIPE_CLASS,
    RECIPE_ITEMS,
    RECIPE_RANGE,
    RECIPE_NUMBER,
    RECIPE_SERIES,
    RECIPE_CONSTRAINTS,
    RECIPE_TIGHTNESS,
    RECIPE_GROUPS,
    RECIPE_FRACTION,
    RECIPE_EPSILON,
    RECIPE_NOISE,
    RECIPE_SEED,
    RECIPE_CAPACITY,
    RECIPE_OPTION_COUNT
};

static const struct option_spec recipe_options[RECIPE_OPTION_COUNT] = {
    [RECIPE_CLASS] = {"class", "T", TYPE_WHOLE, .help = "pisinger: 1 to 6, 9, or 11 to 16",
                      .least = 1, .most = 16},
    [RECIPE_ITEMS] = {"items", "N", TYPE_WHOLE, .help = "how many items", .least = 1,
                      .most = MAX_ITEMS},
    [RECIPE_RANGE] = {"range", "R", TYPE_WHOLE,
                      .help = "pisinger: coefficients are drawn from 1 to R", .initial = "1000",
                      .least = 1, .most = PISINGER_MAX_RANGE},
    [RECIPE_NUMBER] = {"number", "H", TYPE_WHOLE, .help = "pisinger: which instance of the series",
                       .initial = "1", .least = 1, .most = UINT32_MAX},
    [RECIPE_SERIES] = {"series", "S", TYPE_WHOLE,
                       .help = "pisinger: the capacity is H / (S + 1) of the total weight",
                       .initial = "100", .least = 1, .most = UINT32_MAX},
    [RECIPE_CONSTRAINTS] = {"constraints", "M", TYPE_WHOLE,
                            .help = "chu-beasley: how many constraints", .initial = "5", .least = 1,
                            .most = MAX_CONSTRAINTS},
    [RECIPE_TIGHTNESS] = {"tightness", "A", TYPE_FRACTION,
                          .help = "chu-beasley: capacity over total weight", .initial = "0.25"},
    [RECIPE_GROUPS] = {"groups", "G", TYPE_WHOLE, .help = "jooken: groups of items",
                       .initial = "10", .least = 2, .most = 64},
    [RECIPE_FRACTION] = {"fraction", "F", TYPE_FRACTION, .help = "jooken: the share of small items",
                         .initial = "0.1"},
    [RECIPE_EPSILON] = {"epsilon", "E", TYPE_FRACTION,
                        .help = "jooken: added to each group's share of the capacity",
                        .initial = "0.0001"},
    [RECIPE_NOISE] = {"noise", "S", TYPE_WHOLE,
                      .help = "jooken: items differ by up to S in a group", .initial = "100",
                      .least = 1, .most = UINT32_MAX},
    [RECIPE_SEED] = {"seed", "N", TYPE_WHOLE,
                     .help = "chu-beasley and jooken: seed of the random numbers", .initial = "1",
                     .most = UINT64_MAX},
    [RECIPE_CAPACITY] = {"capacity", "C", TYPE_WHOLE, .help = "jooken: the capacity",
                         .initial = "1e8", .most = INT64_MAX},
};

static uint32_t whole(const struct option_value *options, enum recipe_option option) {
    return (uint32_t)options[option].number;
}

static bool make_pisinger(const struct option_value *options, struct model *model,
                          struct error *error) {
    struct pisinger_recipe recipe = {whole(options, RECIPE_CLASS), whole(options, RECIPE_ITEMS),
                                     whole(options, RECIPE_RANGE), whole(options, RECIPE_NUMBER),
                                     whole(options, RECIPE_SERIES)};
    return (options[RECIPE_CLASS].given ||
            FAIL(error, ERROR_INPUT, "generate pisinger needs --class")) &&
           pisinger_generate(&recipe, model, error);
}

static bool make_chu_beasley(const struct option_value *options, struct model *model,
                             struct error *error) {
    struct chu_beasley_recipe recipe = {
        whole(options, RECIPE_ITEMS), whole(options, RECIPE_CONSTRAINTS),
        option_real(options[RECIPE_TIGHTNESS]), options[RECIPE_SEED].number};
    return chu_beasley_generate(&recipe, model, error);
}

static bool make_jooken(const struct option_value *options, struct model *model,
                        struct error *error) {
    struct jooken_recipe recipe = {.items = whole(options, RECIPE_ITEMS),
                                   .groups = whole(options, RECIPE_GROUPS),
                                   .noise = whole(options, RECIPE_NOISE),
                                   .small_share = option_real(options[RECIPE_FRACTION]),
                                   .offset = option_real(options[RECIPE_EPSILON]),
                                   .capacity = (int64_t)options[RECIPE_CAPACITY].number,
                                   .seed = options[RECIPE_SEED].number};
    return jooken_generate(&recipe, model, error);
}

#define TAKES(option) ((uint64_t)1 << RECIPE_##option)

static const struct instance_recipe {
    const char *name;
    bool (*make)(const struct option_value *, struct model *, struct error *);
    uint64_t options; /* beside --items */
} recipes[] = {
    {"pisinger", make_pisinger, TAKES(CLASS) | TAKES(RANGE) | TAKES(NUMBER) | TAKES(SERIES)},
    {"chu-beasley", make_chu_beasley, TAKES(CONSTRAINTS) | TAKES(TIGHTNESS) | TAKES(SEED)},
    {"jooken", make_jooken,
     TAKES(CAPACITY) | TAKES(GROUPS) | TAKES(FRACTION) | TAKES(EPSILON) | TAKES(NOISE) |
         TAKES(SEED)},
};

static bool make_instance(const struct arguments *arguments, struct model *model,
                          struct error *error) {
    const struct instance_recipe *recipe = recipes, *end = recipes + COUNT_OF(recipes);
    while (recipe < end && strcmp(recipe->name, arguments->operands[0]) != 0)
        recipe++;
    if (recipe == end)
        return FAIL(error, ERROR_INPUT,
                    "generate: \"%.40s\" is not one of: pisinger, chu-beasley, jooken",
                    arguments->operands[0]);
    uint64_t taken = recipe->options | TAKES(ITEMS);
    for (size_t option = 0; option < RECIPE_OPTION_COUNT; option++)
        if (arguments->own[option].given && !(taken >> option & 1))
            return FAIL(error, ERROR_INPUT, "--%s is not an option of the %s recipe",
                        recipe_options[option].name, recipe->name);
    return (arguments->own[RECIPE_ITEMS].given ||
            FAIL(error, ERROR_INPUT, "generate %s needs --items", recipe->name)) &&
           recipe->make(arguments->own, model, error);
}

static void write_instance(FILE *file, const void *instance) {
    instance_write(instance, file);
}

static bool write_model(const struct model *model, const char *output, struct error *error) {
    struct knapsack knapsack;
    bool ok = knapsack_open(&knapsack, model, error);
    if (ok && output)
        ok = output_write_packed(output, write_instance, &knapsack.instance, error);
    else if (ok)
        instance_write(&knapsack.instance, stdout);
    knapsack_close(&knapsack);
    return ok;
}

static bool run_generate(const struct arguments *arguments, struct error *error) {
    const char *output = arguments->options[OPTION_OUTPUT].text;
    struct model model;
    struct named_file file = {"--output", output,
                              .formats = "generate writes plain text, such as .txt; mochila "
                                         "convert makes .csv, .json, .lp or .mps of that"};
    if (!check_outputs(&file, 1, NULL, 0, error) || !make_instance(arguments, &model, error))
        return false;
    bool ok = write_model(&model, output, error);
    model_free(&model);
    return ok;
}

const struct command generate_command = {
    "generate",
    "RECIPE",
    "Write an instance: pisinger, chu-beasley or jooken",
    .least_operands = 1,
    .most_operands = 1,
    .shared = SHARED(OUTPUT),
    .own = recipe_options,
    .own_count = RECIPE_OPTION_COUNT,
    .run_alone = run_generate,
};

#include "api/settings.h"

#include "io/rules/sweep.h"
#include "master/checkpoint.h"

#include <math.h>

static struct text_list uses_of(struct option_value value) {
    return (struct text_list){(const char *const *)value.uses, value.use_count};
}

static int decimals_from(struct option_value value) {
    if (!value.given)
        return AUTOMATIC_DECIMALS;
    return option_is_word(shared_option(OPTION_DECIMALS), value) ? EXACT_DECIMALS
                                                                 : (int)value.number;
}

struct input_options input_options_from(const struct option_value *options) {
    return (struct input_options){
        .format = options[OPTION_FORMAT].text,
        .index = (uint32_t)options[OPTION_INSTANCE].number,
        .capacity = options[OPTION_CAPACITY].text,
        .decimals = decimals_from(options[OPTION_DECIMALS]),
        .encoding = options[OPTION_ENCODING].text,
        .sheet = options[OPTION_SHEET].text,
        .minimize = options[OPTION_MINIMIZE].number,
        .rules = uses_of(options[OPTION_RULE]),
        .rule_files = uses_of(options[OPTION_RULE_FILE]),
        .rule_file_encoding = options[OPTION_RULE_FILE_ENCODING].text,
        .value_columns = uses_of(options[OPTION_VALUE_COLUMN]),
        .weight_columns = uses_of(options[OPTION_WEIGHT_COLUMN]),
        .name_column = options[OPTION_NAME_COLUMN].text,
        .quantity_column = options[OPTION_QUANTITY_COLUMN].text,
        .link_columns = {options[OPTION_MANDATORY_COLUMN].text,
                         options[OPTION_REQUIRES_COLUMN].text,
                         options[OPTION_EXCLUDES_COLUMN].text},
        .lines = options[OPTION_LINES].text,
        .delimiter = (enum delimiter)options[OPTION_DELIMITER].number,
        .decimal_mark = (enum decimal_mark)options[OPTION_DECIMAL_MARK].number,
        .header = (enum header_choice)options[OPTION_HEADER].number,
        .knapsacks = options[OPTION_KNAPSACKS].text,
        .knapsacks_encoding = options[OPTION_KNAPSACKS_ENCODING].text,
        .knapsacks_sheet = options[OPTION_KNAPSACKS_SHEET].text,
        .knapsacks_mark = (enum decimal_mark)options[OPTION_KNAPSACKS_MARK].number,
        .pairs = options[OPTION_PAIRS].text,
        .pairs_encoding = options[OPTION_PAIRS_ENCODING].text,
        .pairs_sheet = options[OPTION_PAIRS_SHEET].text,
        .pairs_mark = (enum decimal_mark)options[OPTION_PAIRS_MARK].number,
        .sweep = options[OPTION_SWEEP].text,
    };
}

bool check_options(const struct option_value *options, struct error *error) {
    if (options[OPTION_CHECKPOINT_INTERVAL].given && !options[OPTION_CHECKPOINT].given)
        return FAIL(error, ERROR_INPUT, "--checkpoint-interval needs --checkpoint");
    if (options[OPTION_SWEEP].given &&
        !sweep_parse(options[OPTION_SWEEP].text, &(struct sweep){0}, error))
        return false;
    enum backend_kind backend = (enum backend_kind)options[OPTION_BACKEND].number;
    if (backend == BACKEND_SERIAL && options[OPTION_THREADS].number > 1)
        return FAIL(error, ERROR_INPUT, "--backend serial runs one thread; drop it or --threads");
    bool cpu_only = backend == BACKEND_SERIAL || backend == BACKEND_THREADS;
    return !cpu_only || !(options[OPTION_BLOCKS].given || options[OPTION_BLOCK_SIZE].given) ||
           FAIL(error, ERROR_INPUT, "--blocks and --block-size are for a GPU, not --backend %s",
                backend_names[backend]);
}

struct session_options session_options_from(const struct option_value *options) {
    return (struct session_options){{(enum backend_kind)options[OPTION_BACKEND].number,
                                     (uint32_t)options[OPTION_THREADS].number,
                                     (uint32_t)options[OPTION_BLOCKS].number,
                                     (uint32_t)options[OPTION_BLOCK_SIZE].number},
                                    .memory_limit = options[OPTION_MEMORY_LIMIT].number};
}

/* A run goes on in the form of its checkpoint, and a method's option asks for that method. */
static enum form form_from(const struct option_value *options) {
    const char *checkpoint = options[OPTION_CHECKPOINT].text;
    enum form form = checkpoint ? checkpoint_form(checkpoint) : ANY_FORM;
    for (size_t number = 0; form == ANY_FORM && method_option(number); number++)
        if (options[OPTION_OF_METHODS + number].given)
            form = method_option_form(number);
    return form;
}

bool request_from(const struct option_value *options, const struct model *model,
                  struct request *request, struct error *error) {
    *request = (struct request){
        .method = (uint32_t)options[OPTION_METHOD].number,
        .form = form_from(options),
        .seed = options[OPTION_SEED].number,
        .iterations = options[OPTION_ITERATIONS].number,
        .time_limit = options[OPTION_TIME_LIMIT].given ? option_real(options[OPTION_TIME_LIMIT])
                                                       : (double)INFINITY,
        .checkpoint = options[OPTION_CHECKPOINT].text,
        .checkpoint_interval = option_real(options[OPTION_CHECKPOINT_INTERVAL]),
        .target = NO_TARGET,
        .stops_at_gap = options[OPTION_GAP].given,
        .gap = options[OPTION_GAP].number,
        .best = (uint32_t)options[OPTION_BEST].number,
        .schedule = (enum schedule)options[OPTION_SCHEDULE].number,
    };
    struct recipe recipe;
    return method_recipe(request->method, model, request->form, &recipe, error) &&
           method_settings(recipe.search, &options[OPTION_OF_METHODS], request->settings, error) &&
           scale_target(options[OPTION_TARGET].text, model, &request->target, error);
}

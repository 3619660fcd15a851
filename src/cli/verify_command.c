#include "cli/commands.h"
#include "cli/report.h"
#include "core/check.h"
#include "core/decimal.h"

#include <string.h>

static bool check_identity(const struct saved_result *saved, const struct input *input,
                           struct error *fault) {
    const char *stored = json_object_get_string(saved_instance_member(saved, "hash"));
    char hash[HASH_TEXT_SIZE], hint[OLD_READING_HINT_SIZE];
    return !stored || strcmp(stored, format_hash(input, hash)) == 0 ||
           FAIL(fault, ERROR_RUN, "it is for another instance (hash %.20s, not %s)%s", stored, hash,
                saved_reading_hint(saved, input, hint));
}

/* The list `key`, if the result has it, must give `loads`, or with none the capacities. */
static bool check_list(const struct saved_result *saved, const char *key,
                       const struct instance *instance, const int64_t *loads, struct error *fault) {
    json_object *list = saved_member(saved, key);
    if (list && (!json_object_is_type(list, json_type_array) ||
                 json_object_array_length(list) != instance->constraint_count))
        return FAIL(fault, ERROR_RUN, "\"%s\" does not have one number for each constraint", key);
    for (uint32_t row = 0; list && row < instance->constraint_count; row++) {
        const struct constraint *constraint = &instance->constraints[row];
        int64_t stated, actual = loads ? loads[row] : constraint->capacity;
        char text[DECIMAL_TEXT_SIZE];
        json_object *entry = json_object_array_get_idx(list, row);
        if (!scale_json_number(entry, constraint->scale.places, &stated) || stated != actual)
            return FAIL(fault, ERROR_RUN, "the %s of constraint %u is %s, not %.40s", key, row + 1,
                        decimal_format(actual, constraint->scale.places, text),
                        json_object_to_json_string(entry));
    }
    return true;
}

static bool check_result(const struct saved_result *saved, const struct input *input,
                         struct error *fault) {
    const struct instance *instance = &input->instance;
    int64_t value, loads[MAX_CONSTRAINTS];
    json_object *stated = saved_member(saved, "value");
    if (!check_identity(saved, input, fault))
        return false;
    if (!scale_json_number(stated, instance->value_scale.places, &value))
        return FAIL(fault, ERROR_RUN, "no selection can be worth exactly %.40s",
                    json_object_get_string(stated));
    if (!check_choice(input, &saved->choice, &value, loads, fault) ||
        !saved_names_agree(saved, input, fault) ||
        !check_list(saved, "weight", instance, loads, fault) ||
        !check_list(saved, "capacity", instance, NULL, fault))
        return false;
    char text[DECIMAL_TEXT_SIZE];
    printf("valid: the %u items fit and are worth %s\n", saved->choice.selection.count,
           decimal_format(value, instance->value_scale.places, text));
    return true;
}

/* Gives an option that the user left out what the run that saved the result had: a text or number,
 * or a list of them. */
static bool inherit(mochila_options *options, enum option_id option, json_object *stored,
                    const char *path, struct error *error) {
    bool is_list = json_object_is_type(stored, json_type_array);
    size_t uses = options->values[option].given ? 0
                  : is_list                     ? json_object_array_length(stored)
                                                : 1;
    mochila_error failure;
    for (size_t use = 0; use < uses; use++) {
        const char *text =
            json_object_get_string(is_list ? json_object_array_get_idx(stored, use) : stored);
        if (text && mochila_options_set(options, option_name(option), text, &failure) != MOCHILA_OK)
            return FAIL(error, ERROR_INPUT, "%s: %s", path, failure.message);
    }
    return true;
}

static bool inherit_all(mochila_options *options, const struct saved_result *saved,
                        struct error *error) {
    json_object *used = saved_instance_member(saved, "options");
    bool ok = inherit(options, OPTION_FORMAT, saved_instance_member(saved, "format"), saved->path,
                      error) &&
              inherit(options, OPTION_INSTANCE, saved_instance_member(saved, "index"), saved->path,
                      error);
    for (enum option_id option = OPTION_CAPACITY; ok && option < LIBRARY_OPTION_COUNT; option++)
        ok = inherit(options, option, json_object_object_get(used, option_name(option)),
                     saved->path, error);
    return ok;
}

static bool has_value(const struct saved_result *saved, struct error *error) {
    json_type type = json_object_get_type(saved_member(saved, "value"));
    return type == json_type_int || type == json_type_double ||
           FAIL(error, ERROR_INPUT, "%s: a result needs a number \"value\"", saved->path);
}

static bool run_verify(const struct arguments *arguments, struct error *error) {
    struct saved_result saved;
    mochila_options *options = NULL;
    mochila_instance *instance = NULL;
    struct error fault;
    bool ok = saved_result_load(&saved, arguments->operands[1], error) &&
              has_value(&saved, error) && library_options(arguments, &options, error) &&
              inherit_all(options, &saved, error) &&
              read_instance(arguments->operands[0], options, &instance, error) &&
              (check_result(&saved, &instance->input, &fault) ||
               FAIL(error, ERROR_RUN, "%s is wrong: %s", saved.path, fault.message));
    mochila_instance_free(instance);
    mochila_options_free(options);
    saved_result_free(&saved);
    return ok;
}

const struct command verify_command = {
    "verify",
    "FILE RESULT.json",
    "Check a saved result against its instance",
    .least_operands = 2,
    .most_operands = 2,
    .shared = INPUT_OPTIONS | SHARED(QUIET),
    .run_alone = run_verify,
};

#include "cli/commands.h"
#include "cli/report.h"
#include "cli/saved_result.h"
#include "core/check.h"
#include "core/decimal.h"

#include <stdlib.h>
#include <string.h>

static bool check_identity(const struct saved_result *saved, const struct instance *instance,
                           struct error *fault) {
    const char *stored = json_object_get_string(saved_instance_member(saved, "hash"));
    char hash[HASH_TEXT_SIZE];
    return !stored || strcmp(stored, format_hash(instance, hash)) == 0 ||
           FAIL(fault, ERROR_RUN, "it is for another instance (hash %.20s, not %s)", stored, hash);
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

static bool check_result(const struct saved_result *saved, const struct instance *instance,
                         int64_t *loads, struct error *fault) {
    int64_t value;
    json_object *stated = saved_member(saved, "value");
    if (!check_identity(saved, instance, fault))
        return false;
    if (!scale_json_number(stated, instance->value_scale.places, &value))
        return FAIL(fault, ERROR_RUN, "no selection can be worth exactly %.40s",
                    json_object_get_string(stated));
    if (!check_selection(instance, &saved->selection, value, loads, fault) ||
        !check_list(saved, "weight", instance, loads, fault) ||
        !check_list(saved, "capacity", instance, NULL, fault))
        return false;
    char text[DECIMAL_TEXT_SIZE];
    printf("valid: the %u items fit and are worth %s\n", saved->selection.count,
           decimal_format(value, instance->value_scale.places, text));
    return true;
}

static bool verify(const struct saved_result *saved, const struct instance *instance,
                   struct error *error) {
    int64_t *loads = calloc(instance->constraint_count, sizeof *loads);
    if (!loads)
        return out_of_memory(error);
    struct error fault;
    bool ok = check_result(saved, instance, loads, &fault);
    free(loads);
    return ok || FAIL(error, ERROR_RUN, "%s is wrong: %s", saved->path, fault.message);
}

static bool run_verify(const struct arguments *arguments, struct error *error) {
    struct saved_result saved;
    struct input input = {0};
    struct input_options options = input_options_from(arguments->options);
    struct warnings warnings = warnings_for(arguments);
    bool ok = saved_result_load(&saved, arguments->operands[1], error);
    if (ok)
        saved_result_default(&saved, &options);
    ok = ok && read_input(arguments->operands[0], &options, &warnings, &input, error) &&
         verify(&saved, &input.instance, error);
    instance_free(&input.instance);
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
    .run_on_master = run_verify,
};

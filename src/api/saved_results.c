/* Results that were saved: checking one, and starting from one. */
#include "api/handles.h"
#include "core/arrays.h"
#include "core/check.h"
#include "core/decimal.h"
#include "io/saved_result.h"

#include <string.h>

static bool check_identity(const struct saved_result *saved, const mochila_instance *instance,
                           struct error *fault) {
    const char *stored = json_object_get_string(saved_instance_member(saved, "hash"));
    char hint[OLD_READING_HINT_SIZE];
    return !stored || strcmp(stored, instance->hash) == 0 ||
           FAIL(fault, ERROR_RUN, "it is for another instance (hash %.20s, not %s)%s", stored,
                instance->hash, saved_reading_hint(saved, &instance->input, hint));
}

/* The list `key`, if the result has it, must give `loads`, or with none the capacities. */
static bool check_list(const struct saved_result *saved, const char *key,
                       const struct model *instance, const int64_t *loads, struct error *fault) {
    json_object *list = saved_member(saved, key);
    if (list && (!json_object_is_type(list, json_type_array) ||
                 json_object_array_length(list) != instance->row_count))
        return FAIL(fault, ERROR_RUN, "\"%s\" does not have one number for each constraint", key);
    for (uint32_t row = 0; list && row < instance->row_count; row++) {
        const struct row *constraint = &instance->rows[row];
        int64_t stated, actual = loads ? loads[row] : constraint->high;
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
                         int64_t *value, struct error *fault) {
    const struct model *model = &input->model;
    json_object *stated = saved_member(saved, "value");
    int64_t *totals;
    if (!scale_json_number(stated, model->objectives[0].scale.places, value))
        return FAIL(fault, ERROR_RUN, "no selection can be worth exactly %.40s",
                    json_object_get_string(stated));
    if (!NEW_ARRAY(totals, model->row_count))
        return out_of_memory(fault);
    bool ok = check_rules(input, &saved->choice, totals, fault) &&
              check_value(&model->objectives[0], &saved->choice, *value, fault) &&
              saved_names_agree(saved, input, fault) &&
              check_list(saved, "weight", model, totals, fault) &&
              check_list(saved, "capacity", model, NULL, fault);
    free(totals);
    return ok;
}

/* Gives an option that the user left out what the run that saved the result had: a text or number,
 * or a list of them. */
static bool inherit(mochila_options *options, enum option_id option, json_object *stored,
                    const char *path, struct error *error) {
    bool is_list = json_object_is_type(stored, json_type_array);
    size_t uses = options->values[option].given ? 0
                  : is_list                     ? json_object_array_length(stored)
                                                : 1;
    struct error fault;
    for (size_t use = 0; use < uses; use++) {
        const char *text =
            json_object_get_string(is_list ? json_object_array_get_idx(stored, use) : stored);
        if (text && !option_set(shared_option(option), text, &options->values[option], &fault))
            return FAIL(error, ERROR_INPUT, "%s: %s", path, fault.message);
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

mochila_status mochila_verify(const char *instance_path, const char *result_path,
                              const mochila_options *options, mochila_verdict *verdict,
                              mochila_error *error) {
    struct saved_result saved = {0};
    mochila_options reading;
    mochila_instance *instance = NULL;
    struct error fault, flaw;
    int64_t value;
    options_or_defaults(NULL, &reading);
    if (options)
        mochila_options_on_warning(&reading, options->on_warning, options->warning_context);
    bool ok =
        REQUIRE(instance_path, &fault) && REQUIRE(result_path, &fault) &&
        saved_result_load(&saved, result_path, &fault) && has_value(&saved, &fault) &&
        (!options || copy_reading_options(options->values, reading.values, &fault)) &&
        inherit_all(&reading, &saved, &fault) &&
        mochila_instance_read(instance_path, &reading, &instance, &fault.as_public) == MOCHILA_OK &&
        ((check_identity(&saved, instance, &flaw) &&
          check_result(&saved, &instance->input, &value, &flaw)) ||
         FAIL(&fault, ERROR_RUN, "%s is wrong: %s", saved.path, flaw.message));
    if (ok && verdict)
        *verdict =
            (mochila_verdict){saved.choice.count, value, mochila_instance_decimals(instance)};
    mochila_instance_free(instance);
    options_free(reading.values, OPTION_COUNT);
    saved_result_free(&saved);
    return api_status(ok, &fault, error);
}

mochila_status mochila_options_read_start(mochila_options *options, const char *path,
                                          const mochila_instance *instance, mochila_error *error) {
    struct saved_result saved = {0};
    struct error fault, flaw;
    char hint[OLD_READING_HINT_SIZE];
    bool ok = REQUIRE(options, &fault) && REQUIRE(path, &fault) && REQUIRE(instance, &fault) &&
              saved_result_load(&saved, path, &fault) &&
              ((check_rules(&instance->input, &saved.choice, NULL, &flaw) &&
                saved_names_agree(&saved, &instance->input, &flaw)) ||
               FAIL(&fault, ERROR_INPUT, "--start %s: %s%s", saved.path, flaw.message,
                    saved_reading_hint(&saved, &instance->input, hint)));
    if (ok) {
        selection_free(&options->start);
        options->start = saved.choice;
        options->start_items = mochila_instance_items(instance);
        saved.choice = (struct selection){0};
    }
    saved_result_free(&saved);
    fault.kind = ERROR_INPUT; /* even an item that does not exist, which verify calls wrong */
    return api_status(ok, &fault, error);
}

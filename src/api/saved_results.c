/* Results that were saved: checking one, and starting from one. */
#include "api/handles.h"
#include "core/arrays.h"
#include "core/check.h"
#include "core/decimal.h"
#include "core/indicators.h"
#include "io/saved_result.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static bool check_identity(const struct saved_result *saved, const mochila_instance *instance,
                           struct error *fault) {
    const char *stored = json_object_get_string(saved_instance_member(saved, "hash"));
    char hint[OLD_READING_HINT_SIZE];
    return !stored || strcmp(stored, instance->hash) == 0 ||
           FAIL(fault, ERROR_RUN, "it is for another instance (hash %.20s, not %s)%s", stored,
                instance->hash, saved_reading_hint(saved, &instance->input, hint));
}

enum stated_list { TOTALS, HIGH_LIMITS, LOW_LIMITS };

/* Where the result has that list, it must agree with the model and its totals. */
static bool check_list(const struct saved_result *saved, enum stated_list which,
                       const struct model *model, const int64_t *totals, struct error *fault) {
    static const char *const keys[] = {"weight", "capacity", "lower_limit"};
    const char *key = keys[which];
    json_object *list = saved_member(saved, key);
    if (list && (!json_object_is_type(list, json_type_array) ||
                 json_object_array_length(list) != model->row_count))
        return FAIL(fault, ERROR_RUN, "\"%s\" does not have one number for each constraint", key);
    for (uint32_t number = 0; list && number < model->row_count; number++) {
        const struct row *row = &model->rows[number];
        int64_t stated, actual = (int64_t[]){totals[number], row->high, row->low}[which];
        bool absent = which != TOTALS && (actual == NO_HIGH || actual == NO_LOW);
        char text[DECIMAL_TEXT_SIZE];
        json_object *entry = json_object_array_get_idx(list, number);
        if (entry ? !scale_json_number(entry, row->scale.places, &stated) || stated != actual
                  : !absent)
            return FAIL(fault, ERROR_RUN, "the %s of constraint %u is %s, not %.40s", key,
                        number + 1,
                        absent ? "null" : decimal_format(actual, row->scale.places, text),
                        json_object_to_json_string(entry));
    }
    return true;
}

static bool check_sense(const struct saved_result *saved, const struct model *model,
                        struct error *fault) {
    const char *stated = json_object_get_string(saved_member(saved, "sense"));
    const char *actual = sense_name(&model->objectives[0]);
    return !stated || strcmp(stated, actual) == 0 ||
           FAIL(fault, ERROR_RUN, "the sense is %s, not %.40s", actual, stated);
}

static bool check_solution(const struct saved_result *saved, const struct input *input,
                           mochila_verdict *verdict, struct error *fault) {
    const struct model *model = &input->model;
    const struct objective *objective = &model->objectives[0];
    json_object *stated = saved_member(saved, "value");
    int64_t *totals;
    if (!scale_json_number(stated, objective->scale.places, &verdict->value))
        return FAIL(fault, ERROR_RUN, "no selection can be worth exactly %.40s",
                    json_object_get_string(stated));
    if (!NEW_ARRAY(totals, model->row_count))
        return out_of_memory(fault);
    bool ok =
        check_choice(input, &saved->choice, totals, fault) &&
        check_value(objective, &saved->choice, in_own_sign(objective, verdict->value), fault) &&
        saved_names_agree(saved, input, fault);
    for (enum stated_list which = TOTALS; ok && which <= LOW_LIMITS; which++)
        ok = check_list(saved, which, model, totals, fault);
    free(totals);
    verdict->items = distinct_items(input, &saved->choice);
    verdict->outcome = MOCHILA_FEASIBLE;
    return ok;
}

/* Other programs may list counts of 0, or no counts, which must not make two solutions differ. */
static bool offer_choice(const struct selection *choice, int64_t value, struct shortlist *distinct,
                         struct error *fault) {
    struct solution solution = {.found = true, .value = value};
    struct selection *taken = &solution.selection;
    if (!selection_create(taken, choice->count, true, fault))
        return false;
    for (uint32_t i = 0; i < choice->count; i++) {
        taken->items[taken->count] = choice->items[i];
        taken->counts[taken->count] = selection_count(choice, i);
        taken->count += selection_count(choice, i) != 0;
    }
    return shortlist_offer(distinct, solution, false) || out_of_memory(fault);
}

/* `before` is the value that it must not beat, and becomes its own. */
static bool check_listed(json_object *entry, size_t place, const struct input *input,
                         int64_t *before, struct shortlist *distinct, struct error *fault) {
    struct saved_result listed = {.path = "the entry", .document = json_object_get(entry)};
    mochila_verdict verdict = {0};
    struct error flaw;
    bool ok = (saved_member(&listed, "value") || FAIL(&flaw, ERROR_RUN, "it has no \"value\"")) &&
              saved_read_choice(&listed, input, &flaw) &&
              check_solution(&listed, input, &verdict, &flaw);
    int64_t value = in_own_sign(&input->model.objectives[0], verdict.value);
    ok = ok &&
         (place > 0 || value == *before ||
          FAIL(&flaw, ERROR_RUN, "its value is not the result's")) &&
         (value <= *before || FAIL(&flaw, ERROR_RUN, "it is better than the one before it")) &&
         offer_choice(&listed.choice, value, distinct, &flaw);
    *before = value;
    saved_result_free(&listed);
    return ok || FAIL(fault, ERROR_RUN, "solution %zu of \"best\": %s", place + 1, flaw.message);
}

static bool check_best(const struct saved_result *saved, const struct input *input,
                       mochila_verdict *verdict, struct error *fault) {
    json_object *list = saved_member(saved, "best");
    if (list && !json_object_is_type(list, json_type_array))
        return FAIL(fault, ERROR_RUN, "\"best\" is not a list");
    size_t count = verdict->listed = list ? json_object_array_length(list) : 0;
    if (list && (count > 0) != (verdict->outcome == MOCHILA_FEASIBLE))
        return FAIL(fault, ERROR_RUN, "%s",
                    count ? "it has no value, but \"best\" has a solution"
                          : "it has a solution, but \"best\" is empty");
    struct shortlist distinct = {.wanted = (uint32_t)count};
    int64_t before = in_own_sign(&input->model.objectives[0], verdict->value);
    bool ok = true;
    for (size_t place = 0; ok && place < count; place++)
        ok = check_listed(json_object_array_get_idx(list, place), place, input, &before, &distinct,
                          fault);
    shortlist_settle(&distinct);
    ok = ok && (distinct.count == count ||
                FAIL(fault, ERROR_RUN, "\"best\" repeats a solution: of its %zu, only %zu differ",
                     count, distinct.count));
    shortlist_free(&distinct);
    return ok;
}

static int stop_at_a_solution(const mochila_progress *progress, void *context) {
    (void)context;
    return progress->found;
}

/* A result holds no proof, so the instance is solved again, until it has any solution. */
static bool check_infeasible(const mochila_instance *instance, mochila_verdict *verdict,
                             struct error *fault) {
    mochila_options options;
    mochila_result *result = NULL;
    options_or_defaults(NULL, &options);
    mochila_options_on_progress(&options, stop_at_a_solution, NULL);
    if (mochila_solve(instance, &options, &result, &fault->as_public) != MOCHILA_OK)
        return false;
    bool refuted = has_solution(&result->result);
    verdict->outcome = (mochila_outcome)result->result.status;
    mochila_result_free(result);
    return !refuted ||
           FAIL(fault, ERROR_RUN, "it says infeasible, but the instance has a solution");
}

static bool holds_no_solution(const struct saved_result *saved) {
    return !saved_member(saved, "value") &&
           (saved_status_is(saved, status_names[STATUS_UNKNOWN]) ||
            saved_status_is(saved, status_names[STATUS_INFEASIBLE]));
}

static bool check_result(const struct saved_result *saved, const mochila_instance *instance,
                         mochila_verdict *verdict, struct error *fault) {
    bool says_infeasible = saved_status_is(saved, status_names[STATUS_INFEASIBLE]);
    if (!check_identity(saved, instance, fault) ||
        !check_sense(saved, &instance->input.model, fault))
        return false;
    if (holds_no_solution(saved))
        return check_best(saved, &instance->input, verdict, fault) &&
               (!says_infeasible || check_infeasible(instance, verdict, fault));
    return check_solution(saved, &instance->input, verdict, fault) &&
           check_best(saved, &instance->input, verdict, fault) &&
           (!says_infeasible || FAIL(fault, ERROR_RUN, "it says infeasible, but has a solution"));
}

/* A file of rules or knapsacks is named from where the run was made. If it is not there from here,
 * it may be beside the instance. */
static const char *find_again(const char *stored, const char *instance, char beside[PATH_MAX]) {
    const char *name = strrchr(stored, '/'), *folder_end = strrchr(instance, '/');
    snprintf(beside, PATH_MAX, "%.*s%s", folder_end ? (int)(folder_end + 1 - instance) : 0,
             instance, name ? name + 1 : stored);
    return access(stored, F_OK) != 0 && access(beside, F_OK) == 0 ? beside : stored;
}

/* Gives an option that the user left out what the run that saved the result had: a text or number,
 * or a list of them. */
static bool inherit(mochila_options *options, enum option_id option, json_object *stored,
                    const char *instance, struct error *error) {
    bool is_list = json_object_is_type(stored, json_type_array);
    size_t uses = options->values[option].given ? 0
                  : is_list                     ? json_object_array_length(stored)
                                                : 1;
    char beside[PATH_MAX];
    for (size_t use = 0; use < uses; use++) {
        const char *text =
            json_object_get_string(is_list ? json_object_array_get_idx(stored, use) : stored);
        if (text && shared_option(option)->type == TYPE_FILE)
            text = find_again(text, instance, beside);
        if (text && !option_set(shared_option(option), text, &options->values[option], error))
            return false;
    }
    return true;
}

static bool inherit_all(mochila_options *options, const struct saved_result *saved,
                        const char *instance, struct error *error) {
    json_object *used = saved_instance_member(saved, "options");
    struct error fault;
    bool ok =
        inherit(options, OPTION_FORMAT, saved_instance_member(saved, "format"), instance, &fault) &&
        inherit(options, OPTION_INSTANCE, saved_instance_member(saved, "index"), instance, &fault);
    for (enum option_id option = OPTION_CAPACITY; ok && option < LIBRARY_OPTION_COUNT; option++)
        ok = inherit(options, option, json_object_object_get(used, option_name(option)), instance,
                     &fault);
    return ok || FAIL(error, ERROR_INPUT, "%s: %s", saved->path, fault.message);
}

static bool has_value(const struct saved_result *saved, struct error *error) {
    json_type type = json_object_get_type(saved_member(saved, "value"));
    return holds_no_solution(saved) || type == json_type_int || type == json_type_double ||
           FAIL(error, ERROR_INPUT, "%s: a result needs a number \"value\"", saved->path);
}

mochila_status mochila_verify(const char *instance_path, const char *result_path,
                              const mochila_options *options, mochila_verdict *verdict,
                              mochila_error *error) {
    struct saved_result saved = {0};
    mochila_options reading;
    mochila_instance *instance = NULL;
    struct error fault, flaw;
    mochila_verdict found = {.outcome = MOCHILA_UNKNOWN};
    options_or_defaults(NULL, &reading);
    if (options)
        mochila_options_on_warning(&reading, options->on_warning, options->warning_context);
    bool ok =
        REQUIRE(instance_path, &fault) && REQUIRE(result_path, &fault) &&
        saved_result_load(&saved, result_path, &fault) && has_value(&saved, &fault) &&
        (!options || copy_reading_options(options->values, reading.values, &fault)) &&
        inherit_all(&reading, &saved, instance_path, &fault) &&
        mochila_instance_read(instance_path, &reading, &instance, &fault.as_public) == MOCHILA_OK &&
        (holds_no_solution(&saved) || saved_read_choice(&saved, &instance->input, &fault)) &&
        (check_result(&saved, instance, &found, &flaw) ||
         FAIL(&fault, ERROR_RUN, "%s is wrong: %s", saved.path, flaw.message));
    found.decimals = mochila_instance_decimals(instance);
    found.says_infeasible = saved_status_is(&saved, status_names[STATUS_INFEASIBLE]);
    if (ok && verdict)
        *verdict = found;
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
    bool ok =
        REQUIRE(options, &fault) && REQUIRE(path, &fault) && REQUIRE(instance, &fault) &&
        saved_result_load(&saved, path, &fault) &&
        (!holds_no_solution(&saved) ||
         FAIL(&fault, ERROR_INPUT, "--start %s: that result holds no solution", saved.path)) &&
        saved_read_choice(&saved, &instance->input, &fault) &&
        ((check_choice(&instance->input, &saved.choice, NULL, &flaw) &&
          saved_names_agree(&saved, &instance->input, &flaw)) ||
         FAIL(&fault, ERROR_INPUT, "--start %s: %s%s", saved.path, flaw.message,
              saved_reading_hint(&saved, &instance->input, hint)));
    if (ok) {
        selection_free(&options->start);
        options->start = saved.choice;
        options->start_items =
            (size_t)user_items(&instance->input) * knapsack_count(&instance->input);
        saved.choice = (struct selection){0};
    }
    saved_result_free(&saved);
    fault.kind = ERROR_INPUT; /* even an item that does not exist, which verify calls wrong */
    return api_status(ok, &fault, error);
}

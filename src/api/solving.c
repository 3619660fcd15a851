#include "api/handles.h"
#include "api/settings.h"
#include "core/arrays.h"
#include "core/check.h"
#include "core/indicators.h"
#include "io/lock.h"
#include "io/output.h"
#include "master/solve.h"
#include "presolve/finish.h"

#include <stdlib.h>
#include <string.h>

_Static_assert(MOCHILA_NO_ITERATION == NO_ITERATION, "progress passes it on as it is");

struct solve_call {
    const mochila_options *options;
    double start, read_seconds;
    struct session session;
    const mochila_instance *instance;
    const struct model *model; /* the instance's, or `widened` */
    struct model widened;
    struct request request;
    struct selection incumbent;
    struct file_lock checkpoint_lock;
    mochila_result *result;
};

static bool take_start(struct solve_call *run, struct error *error) {
    const mochila_options *options = run->options;
    const struct input *input = &run->instance->input;
    struct error fault;
    size_t items = (size_t)user_items(input) * knapsack_count(input);
    if (options->start_items != items)
        return FAIL(error, ERROR_INPUT, "the start has %zu items, and the instance %zu",
                    options->start_items, items);
    if (!add_indicators(input, &options->start, &run->incumbent, error))
        return false;
    if (!check_rules(input, &run->incumbent, NULL, &fault))
        return FAIL(error, ERROR_INPUT, "the start is infeasible: %s", fault.message);
    run->request.incumbent = &run->incumbent;
    return true;
}

/* Options that change the problem would otherwise be ignored in silence. */
static bool check_read_with(const struct solve_call *run, struct error *error) {
    static const enum option_id changing[] = {OPTION_CAPACITY,  OPTION_MINIMIZE,  OPTION_RULE,
                                              OPTION_RULE_FILE, OPTION_KNAPSACKS, OPTION_PAIRS};
    for (size_t i = 0; i < COUNT_OF(changing); i++) {
        const struct option_value *now = &run->options->values[changing[i]];
        const struct option_value *then = &run->instance->options[changing[i]];
        bool is_off = changing[i] == OPTION_MINIMIZE && !now->number && !then->number;
        for (uint32_t use = 0; !is_off && use < now->use_count; use++)
            if (use >= then->use_count || strcmp(now->uses[use], then->uses[use]) != 0)
                return FAIL(error, ERROR_INPUT,
                            "the %s %.40s is not the instance's: that option acts on reading, so "
                            "make the instance again",
                            option_name(changing[i]), now->uses[use]);
    }
    return true;
}

static bool choose_model(struct solve_call *run, struct error *error) {
    const struct input *input = &run->instance->input;
    uint32_t wanted = (uint32_t)run->options->values[OPTION_BEST].number;
    bool widens = wanted > 1 && input->model.stated_lower;
    run->model = widens ? &run->widened : &input->model;
    return !widens || widen_bounds(input, wanted, &run->widened, error);
}

static bool prepare_master(struct solve_call *run, struct error *error) {
    const mochila_options *options = run->options;
    if (!run->instance)
        return FAIL(error, ERROR_INPUT, "the instance to solve is NULL");
    if (!check_read_with(run, error) || !choose_model(run, error))
        return false;
    const char *checkpoint = options->values[OPTION_CHECKPOINT].text;
    const struct warnings *warnings = &run->session.options.warnings;
    return request_from(options->values, run->model, &run->request, error) &&
           (!checkpoint || (output_check(checkpoint, error) &&
                            file_lock_take(&run->checkpoint_lock, checkpoint, warnings, error))) &&
           (!options->start.items || take_start(run, error));
}

static void *duplicate(const void *bytes, size_t size) {
    void *copy = malloc(size + 1);
    return copy && size > 0 ? memcpy(copy, bytes, size) : copy;
}

/* A long list is large, so it keeps no counts where all are 1. */
static bool keep_list(const struct solve_call *run, const struct shortlist *list,
                      struct shortlist *kept, struct error *error) {
    if (!NEW_ARRAY(kept->entries, list->count))
        return out_of_memory(error);
    for (; kept->count < list->count; kept->count++) {
        struct solution *copy = &kept->entries[kept->count].solution;
        *copy = list->entries[kept->count].solution;
        struct selection shown = copy->selection;
        drop_indicators(&run->instance->input, &shown);
        if (!run->model->lower && !run->model->upper)
            shown.counts = NULL;
        if (!selection_copy(&copy->selection, &shown, error))
            return false;
    }
    return true;
}

static bool keep_answer(struct solve_call *run, const struct result *result, struct error *error) {
    const struct input *input = &run->instance->input;
    mochila_result *answer = run->result = malloc(sizeof *answer);
    if (!answer)
        return out_of_memory(error);
    *answer = (mochila_result){*result, .row_count = result->totals ? input->model.row_count : 0,
                               .knapsacks = knapsack_count(input),
                               .minimised = input->model.objectives[0].minimised,
                               .read_seconds = run->read_seconds};
    memcpy(answer->hash, run->instance->hash, HASH_TEXT_SIZE);
    struct result *kept = &answer->result;
    kept->ranks = duplicate(result->ranks, result->rank_count * sizeof *result->ranks);
    kept->totals = duplicate(result->totals, answer->row_count * sizeof *result->totals);
    kept->conflict.rows = (struct selection){0};
    kept->best = (struct shortlist){.wanted = run->request.best};
    if (!selection_copy(&kept->selection, &result->selection, error))
        return false;
    drop_indicators(input, &kept->selection);
    return selection_copy(&kept->conflict.rows, &result->conflict.rows, error) &&
           keep_list(run, &result->best, &kept->best, error) &&
           ((kept->ranks && kept->totals) || out_of_memory(error)) &&
           (result->status != STATUS_INFEASIBLE ||
            name_conflict(input, &result->conflict, &answer->conflict_names, error));
}

static bool deliver(const struct result *result, void *context, struct error *error) {
    struct solve_call *run = context;
    const mochila_options *options = run->options;
    if (!keep_answer(run, result, error))
        return false;
    run->result->total_seconds = clock_seconds() - run->start;
    mochila_error failure = {.message = "the result callback failed"};
    mochila_status status = options->on_result
                                ? options->on_result(run->result, options->result_context, &failure)
                                : MOCHILA_OK;
    return status == MOCHILA_OK ||
           FAIL(error, status == MOCHILA_ERROR_INPUT ? ERROR_INPUT : ERROR_RUN, "%.1019s",
                failure.message);
}

mochila_status mochila_solve_on(mochila_ranks *ranks, const mochila_instance *instance,
                                const mochila_options *options, mochila_result **result,
                                mochila_error *error) {
    mochila_options defaults;
    options = options_or_defaults(options, &defaults);
    struct solve_call run = {options, clock_start(options), .instance = instance};
    run.read_seconds = clock_seconds() - run.start;
    struct session *session = &run.session;
    struct comm alone;
    struct error fault;
    bool ok = open_session(session, ranks, &alone, options, &fault) &&
              (result || FAIL(&fault, ERROR_INPUT, "the place for the result is NULL")) &&
              (!is_master(session) || prepare_master(&run, &fault));
    run.request.start = run.start;
    run.request.context = &run;
    ok = comm_agree(session->comm, ok, &fault) &&
         solve(session, run.model, &run.request, deliver, &fault);
    session_close(session);
    comm_close(&alone);
    selection_free(&run.incumbent);
    widened_free(&run.widened);
    file_lock_release(&run.checkpoint_lock);
    if (!ok)
        mochila_result_free(run.result);
    if (result)
        *result = ok ? run.result : NULL;
    return api_status(ok, &fault, error);
}

mochila_status mochila_solve(const mochila_instance *instance, const mochila_options *options,
                             mochila_result **result, mochila_error *error) {
    return mochila_solve_on(NULL, instance, options, result, error);
}

#include "api/handles.h"
#include "api/kept_result.h"
#include "api/settings.h"
#include "core/check.h"
#include "core/indicators.h"
#include "master/solve.h"
#include "presolve/finish.h"
#include "session/losses.h"
#include "whatif/whatif.h"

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
    struct questions questions;
    double time_limit; /* of the solve and its questions together */
    bool has_questions_left;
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
    if (!request_from(options->values, run->model, &run->request, error) ||
        !questions_open(&run->questions, &run->instance->input, options->values[OPTION_SWEEP].text,
                        options->values[OPTION_EXPLAIN].number, error))
        return false;
    run->time_limit = run->request.time_limit;
    if (question_count(&run->questions) > 0)
        run->request.time_limit = limit_before_questions(run->time_limit, run->read_seconds);
    return claim_checkpoint(options, &run->checkpoint_lock, error) &&
           (!options->start.items || take_start(run, error));
}

static bool announce(struct solve_call *run, struct error *error) {
    const mochila_options *options = run->options;
    if (run->result->what_ifs.was_interrupted)
        run->result->result.stop = STOP_SIGNAL;
    update_lost_ranks(run->result, run->session.comm);
    run->result->run.read_seconds = run->read_seconds;
    run->result->run.what_if_seconds = run->result->what_ifs.seconds;
    run->result->run.total_seconds = clock_seconds() - run->start;
    mochila_error failure = {.message = "the result callback failed"};
    mochila_status status = options->on_result
                                ? options->on_result(run->result, options->result_context, &failure)
                                : MOCHILA_OK;
    return status == MOCHILA_OK ||
           FAIL(error, status == MOCHILA_ERROR_INPUT ? ERROR_INPUT : ERROR_RUN, "%.1019s",
                failure.message);
}

/* After a signal the questions stay unanswered, as the process may be about to be killed. */
static bool deliver(const struct result *result, void *context, struct error *error) {
    struct solve_call *run = context;
    struct solution base = {has_solution(result), result->value, result->selection};
    if (!keep_result(&run->result, result, run->instance, run->model, run->request.best, error))
        return false;
    if (question_count(&run->questions) == 0)
        return announce(run, error);
    if (!answers_open(&run->result->what_ifs, &run->questions, &base, result->bound, error))
        return false;
    run->has_questions_left = !run->session.pump.halt;
    return run->has_questions_left || announce(run, error);
}

static mochila_progress last_progress(const mochila_result *result) {
    bool found = result && has_solution(&result->result);
    return (mochila_progress){found ? mochila_result_value(result) : -1,
                              mochila_result_bound(result),
                              mochila_result_iterations(result),
                              .found = found,
                              .best_iteration = NO_ITERATION,
                              .proof_done = NAN,
                              .proof_seconds_left = NAN};
}

/* Collective. Whatever has failed by then, the result is not kept from the caller's callback. */
static bool answer_questions(struct solve_call *run, bool ok, struct error *error) {
    struct comm *comm = run->session.comm;
    bool asks = ok && run->has_questions_left;
    comm_broadcast(comm, &asks, sizeof asks);
    run->request.time_limit = run->time_limit;
    if (asks)
        ok = ask_questions(comm, run->session.options, &run->questions, &run->request,
                           last_progress(run->result), run->result ? &run->result->what_ifs : NULL,
                           error);
    if (run->has_questions_left && ok)
        ok = take_better_base(run->result, &run->instance->input, error) && announce(run, error);
    else if (run->has_questions_left)
        announce(run, &(struct error){0});
    return comm_agree(comm, ok, error);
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
    ok = answer_questions(&run, ok, &fault);
    if (ok && run.result)
        update_lost_ranks(run.result, session->comm);
    warn_of_lost_ranks(session->comm, &session->options.warnings);
    free(run.questions.sweep.rows);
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

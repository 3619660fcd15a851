/* The methods are for linear models, so one with pair values is solved in its linear form. */
#include "core/check.h"
#include "master/conflict.h"
#include "master/solve.h"
#include "presolve/linear_form.h"
#include "presolve/pair_start.h"

static const double CONFLICT_SECONDS = 1;

struct pairs_run {
    const struct request *request; /* the caller's, as is the function */
    deliver_function *deliver;
    struct linear_form form;
    struct request linear;
    struct selection incumbent;
    int64_t bound;
};

/* The new rows rest on the old, so a conflict among them all may not name the user's rules. */
static bool deliver_conflict(const struct pairs_run *run, struct result result,
                             struct error *error) {
    struct brake brake = {.deadline = clock_seconds() + CONFLICT_SECONDS};
    bool ok = conflict_find(&result.conflict, run->form.source, brake, error) &&
              run->deliver(&result, run->request->context, error);
    selection_free(&result.conflict.rows);
    return ok;
}

/* The linear form may have given it less than its true value, and never more. */
static bool restore(const struct pairs_run *run, struct selection *selection, int64_t *value,
                    int64_t bound, struct error *error) {
    int64_t linear = *value;
    linear_to_source(&run->form, selection);
    return selection_value(&run->form.source->objectives[0], selection, value, error) &&
           ((*value >= linear && *value <= bound) ||
            FAIL(error, ERROR_RUN, "internal error: the pair values fail their check"));
}

static bool deliver_restored(const struct result *linear, void *context, struct error *error) {
    const struct pairs_run *run = context;
    struct result result = *linear;
    if (result.status == STATUS_INFEASIBLE && !run->request->skips_conflict)
        return deliver_conflict(run, result, error);
    bool ok = NEW_ARRAY(result.best.entries, result.best.count) || out_of_memory(error);
    for (size_t i = 0; ok && i < result.best.count; i++) {
        struct solution *listed = &result.best.entries[i].solution;
        *listed = linear->best.entries[i].solution;
        ok = restore(run, &listed->selection, &listed->value, result.bound, error);
    }
    if (ok && has_solution(&result)) {
        ok = restore(run, &result.selection, &result.value, result.bound, error);
        result.status = result.value == result.bound ? STATUS_OPTIMAL : STATUS_FEASIBLE;
    }
    ok = ok && run->deliver(&result, run->request->context, error);
    free(result.best.entries);
    return ok;
}

/* The caller's incumbent, or else a greedy one if that keeps the rules. It stays empty with none.
 */
static bool choose_incumbent(struct pairs_run *run, struct error *error) {
    const struct linear_form *form = &run->form;
    if (run->request->incumbent)
        return linear_from_source(form, run->request->incumbent, &run->incumbent, error);
    struct selection greedy = {0};
    bool ok = drop_to_fit(&form->resources, &greedy, error);
    if (ok && !has_crossing(form->source) &&
        check_rules(&(struct input){.model = *form->source}, &greedy, NULL, &(struct error){0}))
        ok = linear_from_source(form, &greedy, &run->incumbent, error);
    selection_free(&greedy);
    return ok;
}

static bool make_linear_request(struct pairs_run *run, const struct model *model,
                                struct error *error) {
    if (!linear_form_make(&run->form, model, run->request->best > 1, error) ||
        !choose_incumbent(run, error))
        return false;
    run->bound = linear_form_bound(&run->form);
    run->linear = *run->request;
    run->linear.form = GENERAL_FORM;
    run->linear.incumbent = run->incumbent.items ? &run->incumbent : NULL;
    run->linear.bound = &run->bound;
    run->linear.linear_form = &run->form;
    run->linear.context = run;
    return true;
}

bool solve(struct session *session, const struct model *model, const struct request *request,
           deliver_function *deliver, struct error *error) {
    struct pairs_run run = {request, .deliver = deliver};
    bool is_paired = is_master(session) && has_pairs(model);
    bool ok =
        comm_agree(session->comm, !is_paired || make_linear_request(&run, model, error), error) &&
        (is_paired ? solve_linear(session, &run.form.model, &run.linear, deliver_restored, error)
                   : solve_linear(session, model, request, deliver, error));
    selection_free(&run.incumbent);
    linear_form_free(&run.form);
    return ok;
}

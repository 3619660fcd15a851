#include "master/listing.h"

#include "core/check.h"
#include "methods/nearby/nearby.h"

/* What filling a list may take after a limit has passed, or a signal has come. */
static const double LEAST_LISTING_SECONDS = 0.1;

/* Of the time that was kept for the list; the rest is for checking it. */
static const double FILLING_SHARE = 0.7;

/* The list is sorted with some more in it, and a program that calls the library gets a copy. */
static const double LIST_MEMORY_SHARE = 0.35, SOLUTION_BYTES = 100;

static void fit_list_to_memory(struct master *master) {
    struct shortlist *list = &master->ledger.list;
    double each = SOLUTION_BYTES +
                  (double)master->answer.selection.count * (sizeof(uint32_t) + sizeof(int64_t));
    double room = fmax(LIST_MEMORY_SHARE * session_memory(master->session) / each, 1);
    if (room >= list->wanted)
        return;
    list->wanted = (uint32_t)room;
    warn_user(&master->session->options.warnings,
              "--best: there is memory for only %u solutions; see --memory-limit", list->wanted);
}

/* It goes first among its equals, so that asking for a list does not change the answer. */
static bool list_answer(struct master *master, struct error *error) {
    const struct shape as_it_is = {.model = master->shape.model};
    struct solution copy;
    struct shortlist *list = &master->ledger.list;
    for (size_t i = 0; i < list->count; i++)
        list->entries[i].precedence = 1;
    list->settled = 0;
    bool ok = shape_to_model(&as_it_is, &master->answer, true, &copy, error) &&
              (shortlist_offer(list, copy, 0) || out_of_memory(error));
    shortlist_settle(list);
    return ok;
}

static struct brake listing_brake(const struct master *master) {
    const struct mochila_canceller *canceller = master->session->options.canceller;
    double soon = clock_seconds() + LEAST_LISTING_SECONDS;
    if (master->stop == STOP_SIGNAL)
        return (struct brake){.deadline = soon};
    return (struct brake){
        fmax(master->policy.deadline + FILLING_SHARE * master->policy.listing_seconds, soon),
        .pulled = canceller ? &canceller->requested : NULL};
}

static bool fill_list(struct master *master, struct error *error) {
    struct shortlist *list = &master->ledger.list;
    if (list->wanted > 1)
        fit_list_to_memory(master);
    return list_answer(master, error) &&
           (list->wanted == 1 || list_nearby(master->shape.model, list, listing_brake(master)) ||
            out_of_memory(error)) &&
           list_answer(master, error);
}

static bool check_list(const struct model *model, const struct shortlist *list, int64_t bound,
                       int64_t *totals, struct error *error) {
    struct error fault;
    for (size_t i = list->count; i-- > 0;) { /* the totals that stay are the first one's */
        const struct solution *solution = &list->entries[i].solution;
        if (solution->value > bound)
            return FAIL(error, ERROR_RUN, "internal error: a listed solution is above the bound");
        if (!check_selection(model, &solution->selection, solution->value, totals, &fault))
            return FAIL(error, ERROR_RUN, "internal error: a listed solution fails its check: %s",
                        fault.message);
    }
    return true;
}

bool master_list_best(struct master *master, struct result *result, struct error *error) {
    struct shortlist *list = &master->ledger.list;
    if (!master->request->best)
        return true;
    result->best.wanted = list->wanted;
    result->best_proved = master->ledger.proved || result->status == STATUS_INFEASIBLE;
    if (!has_solution(result))
        return true;
    bool is_final = master->ledger.proved && list->count > 0;
    if (!is_final && !fill_list(master, error))
        return false;
    const struct solution *first = &list->entries[0].solution;
    if (first->value > result->value || is_final)
        result->best_iteration = NO_ITERATION;
    result->value = first->value;
    result->selection = first->selection;
    result->status = result->value == result->bound ? STATUS_OPTIMAL : STATUS_FEASIBLE;
    result->best = *list;
    result->best_proved |= master->request->best == 1 && result->status == STATUS_OPTIMAL;
    return check_list(master->shape.model, list, result->bound, master->totals, error);
}

/* What a caller asks of a search for a front, and what it gets. */
#pragma once

#include "core/names.h"
#include "core/points.h"
#include "pareto/history.h"
#include "pareto/settings.h"
#include "pareto/solution.h"
#include "session/session.h"

/** Only the master's has a front and ranks. */
struct pareto_result {
    struct pareto_settings settings; /* with the defaults filled in */
    enum pareto_stop stop;
    struct front front;
    struct names conflict; /* if it is proved empty, a few rules that cannot hold together */
    struct points values;  /* the front's, in the problem's own units */
    struct points scores;  /* of the vectors that were evaluated, in their order, up to a stop */
    struct front_history history;
    uint64_t generations; /* of the master's island */
    double read_seconds, prepare_seconds, search_seconds, total_seconds;
    struct brake brake; /* the run's, for what is still to be done with the front */
    uint32_t rank_count;
    struct rank_summary *ranks; /* whose iterations are generations, or if spread evaluations */
};

static inline bool is_infeasible(const struct pareto_result *result) {
    return result->stop == PARETO_PROOF && result->front.count == 0;
}

/** Collective. Every rank needs the problem and the settings, and is an island unless they spread
 * one. A time limit counts from `start`. Call pareto_result_free either way. The front is checked:
 * its solutions are feasible, and no point covers another. */
bool pareto_solve(struct session *session, const struct pareto_problem *problem,
                  struct pareto_settings settings, double start, struct pareto_result *result,
                  struct error *error);
void pareto_result_free(struct pareto_result *result);

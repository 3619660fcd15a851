/* What a caller asks of a search for a front, and what it gets. */
#pragma once

#include "core/points.h"
#include "pareto/front.h"
#include "pareto/settings.h"
#include "pareto/solution.h"
#include "session/session.h"

/** Raised when a seed's result changes. */
enum { PARETO_REVISION = 1 };

struct pareto_progress {
    uint64_t generations;
    size_t points;                /* in the archive or the population */
    double seconds, seconds_left; /* the last is INFINITY if it is not known */
};

/** The same on every rank. */
struct pareto_request {
    struct pareto_settings settings;
    double start; /* on clock_seconds */
    /** Called on the master, many times a second; may be NULL. */
    void (*observe)(const struct pareto_progress *progress, void *context);
    void *context;
};

/** Only the master's has a front and ranks. */
struct pareto_result {
    struct pareto_settings settings; /* with the defaults filled in */
    enum pareto_stop stop;
    struct front front;
    struct points values; /* the front's, in the problem's own units */
    uint64_t generations; /* of the master's island */
    double prepare_seconds, search_seconds;
    struct brake brake; /* the run's, for what is still to be done with the front */
    uint32_t rank_count;
    struct rank_summary *ranks; /* whose iterations are generations */
};

/** Collective. Every rank is an island, and needs the problem. Call pareto_result_free either way.
 * The front is checked: its solutions are feasible, and no point covers another. */
bool pareto_solve(struct session *session, const struct pareto_problem *problem,
                  const struct pareto_request *request, struct pareto_result *result,
                  struct error *error);
void pareto_result_free(struct pareto_result *result);

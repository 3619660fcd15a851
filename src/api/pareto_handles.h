/* What the handles of mochila_pareto.h hold. */
#pragma once

#include "api/handles.h"
#include "api/pareto_options.h"
#include "io/options.h"
#include "io/read_vectors.h"
#include "mochila/mochila_pareto.h"
#include "pareto/report/report.h"

struct mochila_pareto {
    struct pareto_problem problem; /* with no objectives while it is empty */
    mochila_options *options;
    struct option_value own[PARETO_OPTION_COUNT];
    struct objective_columns senses; /* in the order in which they were set */
    struct input input;
    struct pareto_report report;  /* as much of it as is known before a search */
    struct recorded_run recorded; /* in the result that is evaluated */
    uint32_t batch;
    bool evaluates; /* its given vectors, in place of starting from them */
    mochila_pareto_progress_callback *on_progress;
    void *progress_context;
    float bounds[];
};

struct mochila_front {
    struct pareto_result result;
    struct pareto_problem shape;  /* whose pointers need not last */
    bool negated[MAX_OBJECTIVES]; /* as a knapsack's minimised objectives and a robot's are */
    bool measured;
    struct front_measures measures;
    char *name_cell;
    float objectives[];
};

/** What this measures and allocates stays with the front, so a second time it cannot fail. */
bool make_report(mochila_front *front, const mochila_pareto *problem, struct pareto_report *report,
                 struct error *error);

/** Reads the file of "start" or "evaluate", if there is one, for a problem that has its shape. */
bool load_vectors(mochila_pareto *problem, struct error *error);

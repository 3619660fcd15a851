/* The options of a search for a front, beside the shared ones. */
#pragma once

#include "api/option_table.h"
#include "pareto/pareto.h"

enum pareto_option {
    PARETO_OPTION_METHOD,
    PARETO_OPTION_POPULATION,
    PARETO_OPTION_GENERATIONS,
    PARETO_OPTION_NEIGHBOURS,
    PARETO_OPTION_SAMPLES,
    /* The command line's alone. */
    PARETO_OPTION_MAXIMIZE,
    PARETO_OPTION_MINIMIZE,
    PARETO_OPTION_PROBLEM,
    PARETO_OPTION_OBJECTIVES,
    PARETO_OPTION_VARIABLES,
    PARETO_OPTION_REFERENCE,
    PARETO_OPTION_REFERENCE_MARK,
    PARETO_OPTION_REFERENCE_ENCODING,
    PARETO_OPTION_HYPERVOLUME_FROM,
    PARETO_OPTION_CSV,
    PARETO_OPTION_FRONT_ONLY,
    PARETO_OPTION_PLOT,
    PARETO_OPTION_COUNT,
    PARETO_LIBRARY_OPTION_COUNT = PARETO_OPTION_MAXIMIZE
};

extern const struct option_spec pareto_option_specs[PARETO_OPTION_COUNT];

/** Leaves the start, the interruption, the warnings and the observer to the caller. */
bool pareto_request_from(const struct option_value *shared, const struct option_value *own,
                         enum problem_kind kind, struct pareto_request *request,
                         struct session_options *session, struct error *error);

#pragma once

#include "pareto/pareto.h"

/** Checks the settings against the problem, and fills in the defaults. */
bool settle(const struct pareto_problem *problem, struct pareto_settings *settings,
            struct error *error);

/** Whether a card would repay the time that it takes to start. */
bool worth_a_gpu(const struct pareto_problem *problem, const struct pareto_settings *settings);

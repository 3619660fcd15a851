/* One iteration of the GRASP for any model: a pure function of the guide, of what has been learnt,
 * and of its random numbers. */
#pragma once

#include "methods/grasp/experience.h"
#include "methods/grasp/guide.h"
#include "methods/grasp/point.h"

struct attempt {
    enum tactic tactic;
    uint32_t elite;     /* that it started from, or NO_ELITE */
    bool solved;        /* its neighbourhood, to the end */
    struct point point; /* where it ended: a solution unless it breaks rows */
};

/** About the most that one takes. */
int64_t iteration_work(const struct program *program, uint64_t effort);

/** Close the attempt's point either way. False if memory runs out. */
bool grasp_iterate(const struct guide *guide, const struct experience *experience, uint64_t seed,
                   uint64_t iteration, struct attempt *attempt, struct budget *budget);

/* One exact pass over the solutions in which some items range near the optimum. */
#pragma once

#include "methods/dp/best/beam.h"
#include "methods/dp/problem.h"

/** An item whose count may be any from `low` to `high`. */
struct ranging_item {
    int64_t value, weight;
    int64_t low, high, optimal;
    uint32_t item;
};

struct listing_pass {
    struct beam *beam;
    struct ranging_item *items; /* whose order is the pass's to change */
    uint32_t count;
    int64_t room, value; /* with each at its low count, and the others as in the optimum */
    double ratio;        /* of the break item */
    /** Called between steps. False ends the pass. */
    bool (*may_go_on)(void *context);
    void *context;
};

/** Leaves in the beam the best solutions that are worth `least` or more. False if memory runs out,
 * or it may not go on. */
bool run_pass(const struct listing_pass *pass, int64_t least);

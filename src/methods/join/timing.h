/* What a pass would take, and the split and the hardware that make it shortest. */
#pragma once

#include "methods/join/census.h"
#include "methods/proof.h"

enum hardware_pool { ON_THREADS, ON_CARDS, ON_BOTH, POOLS };

/** The seconds that queries have taken, beside those that were foretold for them. */
struct track_record {
    double measured, foretold;
};

struct timing {
    struct proof_hardware hardware;
    double longest_build; /* in seconds */
    struct track_record threads, cards;
};

struct pass_estimate {
    uint32_t tabled;
    enum hardware_pool pool;
    double build_seconds, seconds; /* the second includes the first */
};

/** `query_work` is in probes, and `width` is the plan's. */
struct pass_estimate estimate_split(const struct timing *timing, const struct census *census,
                                    uint32_t tabled, double query_work, uint32_t width);

/** The best of all splits. It takes INFINITY if the flips are too many to list. */
struct pass_estimate estimate_pass(const struct timing *timing, const struct census *census,
                                   double query_work, uint32_t width);

/** What so much work is expected to take. */
double seconds_for(const struct timing *timing, enum hardware_pool pool, double work);

void record_time(struct timing *timing, enum hardware_pool pool, double work, double seconds);

/** Lets the round run on the pool. */
void set_guesses(struct round *round, enum hardware_pool pool, double query_work);

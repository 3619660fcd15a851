/* Splits iterations into ranges for the lanes of all ranks. It only counts, and sends nothing.
 * Lane number rank x LANES_PER_RANK + kind belongs to that rank. */
#pragma once

#include "core/error.h"
#include "worker/protocol.h"

enum schedule { SCHEDULE_DYNAMIC, SCHEDULE_STATIC };

struct dealt_lane {
    struct lane_pace pace;
    uint32_t ranges_out;
    uint64_t next_stripe; /* static schedule: the next that is this lane's */
    struct span stripe;   /* and what is left of the current one */
};

struct dealer {
    enum schedule schedule;
    uint32_t lane_count, working_lanes;
    struct dealt_lane *lanes;
    double total_rate;
    uint64_t next, end; /* dynamic schedule: what is still to deal */
    uint64_t cutoff;    /* nothing from here on is wanted */
    uint64_t stripes;
    uint32_t first_deals_left;
    uint64_t ranges_out;
};

/** `paces` has an entry for each lane. Iterations 0 to end - 1 are to be run. */
bool dealer_open(struct dealer *dealer, enum schedule schedule, const struct lane_pace *paces,
                 uint32_t lane_count, uint64_t end, struct error *error);

/** The lane's next range, or an empty one if it should have none now. `elapsed` is the search's
 * age in seconds: ranges start short, while rates are guesses and a target may be near. */
struct span dealer_deal(struct dealer *dealer, uint32_t lane, double elapsed);

void dealer_set_pace(struct dealer *dealer, uint32_t lane, struct lane_pace pace);

/** Notes that one of the lane's ranges has been reported. */
void dealer_take_back(struct dealer *dealer, uint32_t lane);

void dealer_close(struct dealer *dealer);

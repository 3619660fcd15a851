/* Splits iterations or pieces into ranges for the lanes of all ranks. It only counts, and sends
 * nothing. Lane number rank x LANES_PER_RANK + kind belongs to that rank. Ranges come from open
 * spans: the whole run, a learning method's open epochs, or a proof's round. */
#pragma once

#include "core/error.h"
#include "master/span_set.h"
#include "worker/protocol.h"

enum schedule { SCHEDULE_DYNAMIC, SCHEDULE_STATIC };

/* The shortest outlasts a round trip to the master. The longest is what a crash can lose; it grows
 * once there are so many lanes that their reports would keep the master busy. */
static const double SHORTEST_RANGE_SECONDS = 0.004, LONGEST_RANGE_SECONDS = 0.05;
static const double MOST_REPORTS_PER_SECOND = 20000;

struct open_span {
    struct span span;
    struct span rest; /* dynamic schedule: what is still to deal */
    uint64_t stripes; /* static schedule: equal parts, which go to the lanes in turn */
};

struct dealt_lane {
    struct lane_pace pace;
    uint32_t ranges_out;
    struct {
        uint64_t next;    /* the lane's next stripe of the span */
        struct span rest; /* of its current one */
    } stripes[OPEN_EPOCHS];
};

struct dealer {
    enum schedule schedule;
    const struct span_set *done; /* never dealt again */
    uint32_t lane_count, working_lanes;
    struct dealt_lane *lanes;
    double total_rate, rate_of_cores;
    uint64_t total_width, width_of_cores;
    bool is_round;
    uint64_t end;    /* MaxIter */
    uint64_t cutoff; /* nothing from here on is wanted */
    uint64_t span_count;
    struct open_span spans[OPEN_EPOCHS];
    uint32_t first_deals_left;
    uint64_t ranges_out;
    /* The caller may set these two before the first deal. */
    uint64_t fixed_size; /* of every range, if not 0 */
    bool seeks_target;
};

/** `paces` has an entry for each lane, or is NULL while none wants work. */
bool dealer_open(struct dealer *dealer, enum schedule schedule, const struct lane_pace *paces,
                 uint32_t lane_count, uint64_t end, const struct span_set *done,
                 struct error *error);

/** Follows the last span, and replaces the oldest, which must be finished. */
void dealer_open_span(struct dealer *dealer, struct span span);

/** The only span, once the paces are set. Everything waits for its end, so that is dealt finely. */
void dealer_open_round(struct dealer *dealer, struct span span);

/** Whether ranges of a round are out, and so little is left that lanes may soon wait for more. */
bool dealer_is_closing(const struct dealer *dealer);

/** The lane's next range, or an empty one if it should have none now. `elapsed` is the search's
 * age in seconds: ranges start short, while rates are guesses and a target may be near. */
struct span dealer_deal(struct dealer *dealer, uint32_t lane, double elapsed);

void dealer_set_pace(struct dealer *dealer, uint32_t lane, struct lane_pace pace);

/** Notes that one of the lane's ranges has been reported. */
void dealer_take_back(struct dealer *dealer, uint32_t lane);

void dealer_close(struct dealer *dealer);

/* Splits iterations or pieces into ranges, and leases them to the lanes of all ranks. It only
 * counts, and sends nothing. Lane number rank x LANES_PER_RANK + kind belongs to that rank. Ranges
 * come from open spans: the whole run, a learning method's open epochs, or a proof's round. */
#pragma once

#include "core/error.h"
#include "master/leases.h"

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
    struct lane_pace stated, pace; /* the second is zeros while its rank is absent */
    bool is_absent;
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
    struct leases leases;
    double next_review;
    bool are_cores_late; /* all of them, so that a card should leave them nothing */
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

/** Forgets the open spans, and makes every lease void. */
void dealer_restart(struct dealer *dealer);

/** The only span, of a dealer that is new or restarted, once the paces are set. Everything waits
 * for its end, so that is dealt finely. */
void dealer_open_round(struct dealer *dealer, struct span span, const struct span_set *done);

/** Whether ranges of a round are out, and so little is left that lanes may soon wait for more. */
bool dealer_is_closing(const struct dealer *dealer);

/* `now` is the age of the work in seconds: ranges start short, while rates are guesses and a target
 * may be near. */

/** The lane's next range, or an empty one if it should have none now. A rank gets none while it
 * holds one from before the open spans, as that needs the epoch or the orders which it has. */
struct lease dealer_deal(struct dealer *dealer, uint32_t lane, double now);

static inline enum verdict dealer_hear(struct dealer *dealer, uint32_t lane, struct lease finished,
                                       double now) {
    return leases_end(&dealer->leases, lane, finished, dealer->done, now);
}

/** Looks for late ranges, if that is due. True if there is work to offer to other lanes. */
bool dealer_review(struct dealer *dealer, double now);

void dealer_set_pace(struct dealer *dealer, uint32_t lane, struct lane_pace pace);

/** The ranges of an absent rank go to others, and it gets no more until it returns. */
void dealer_set_absent(struct dealer *dealer, uint32_t rank, bool is_absent);

/** Whether all below the cutoff is done. */
static inline bool dealer_is_done(const struct dealer *dealer) {
    return span_size(span_set_gap(dealer->done, (struct span){0, dealer->cutoff})) == 0;
}

void dealer_close(struct dealer *dealer);

#include "master/dealer.h"

#include <math.h>
#include <stdlib.h>

/* A range lasts at most this share of the search's age. A hit must wait for the ranges below it,
 * which adds about half a range to the time to a target. */
static const double AGE_SHARE = 1.0 / 8, AGE_SHARE_FOR_TARGET = 1.0 / 32;

/* A round is closing when it has so long to go, and its ranges then shrink to the second length. */
static const double CLOSING_SECONDS = 0.02, LAST_RANGE_SECONDS = 0.001;

/* No range is late before it has had so many times the length that ranges are given. */
static const double SLACK_IN_RANGES = 3, REVIEWS_PER_RANGE = 2;

static const double STATIC_SLACK = 20, UNMEASURED_LATENCY = 5; /* in seconds */

static uint64_t to_count(double iterations) {
    return (uint64_t)fmin(iterations + 1, 0x1p60);
}

bool dealer_open(struct dealer *dealer, enum schedule schedule, const struct lane_pace *paces,
                 uint32_t lane_count, uint64_t end, const struct span_set *done,
                 struct error *error) {
    *dealer = (struct dealer){.schedule = schedule,
                              .done = done,
                              .lane_count = lane_count,
                              .lanes = calloc(lane_count, sizeof *dealer->lanes),
                              .end = end,
                              .cutoff = end};
    if (!leases_open(&dealer->leases, lane_count) || !dealer->lanes)
        return out_of_memory(error);
    for (uint32_t lane = 0; paces && lane < lane_count; lane++)
        dealer_set_pace(dealer, lane, paces[lane]);
    dealer->first_deals_left = dealer->working_lanes;
    return true;
}

/* The stripes of a lane that stops would never be dealt. Ranges that are out may now come twice. */
static void give_up_stripes(struct dealer *dealer) {
    for (size_t slot = 0; dealer->schedule == SCHEDULE_STATIC && slot < OPEN_EPOCHS; slot++)
        dealer->spans[slot].rest = dealer->spans[slot].span;
    dealer->schedule = SCHEDULE_DYNAMIC;
}

void dealer_set_pace(struct dealer *dealer, uint32_t lane, struct lane_pace pace) {
    struct lane_pace *known = &dealer->lanes[lane].pace;
    dealer->lanes[lane].stated = pace;
    if (dealer->lanes[lane].is_absent)
        pace = (struct lane_pace){0};
    if (dealer->span_count > 0 && (pace.width == 0) != (known->width == 0))
        give_up_stripes(dealer);
    dealer->total_rate += pace.rate - known->rate;
    if (lane % LANES_PER_RANK == CPU_LANE) {
        dealer->rate_of_cores += pace.rate - known->rate;
        dealer->width_of_cores += pace.width - known->width;
    }
    dealer->total_width += pace.width - known->width;
    dealer->working_lanes += (uint32_t)((pace.width > 0) - (known->width > 0));
    *known = pace;
}

void dealer_set_absent(struct dealer *dealer, uint32_t rank, bool is_absent) {
    for (uint32_t lane = rank * LANES_PER_RANK; lane < (rank + 1) * LANES_PER_RANK; lane++) {
        dealer->lanes[lane].is_absent = is_absent;
        dealer_set_pace(dealer, lane, dealer->lanes[lane].stated);
        if (is_absent)
            leases_relieve(&dealer->leases, lane);
    }
}

/* A multiple of the lanes in number, each about a range's worth for the fastest lane. */
static void draw_stripes(struct dealer *dealer, size_t slot) {
    struct open_span *open = &dealer->spans[slot];
    double fastest = 0;
    for (uint32_t lane = 0; lane < dealer->lane_count; lane++)
        fastest = fmax(fastest, dealer->lanes[lane].pace.rate);
    uint64_t lanes = max_u32(dealer->working_lanes, 1), place = 0;
    open->span.first = span_set_gap(dealer->done, open->span).first;
    open->stripes = span_size(open->span) / to_count(fastest * LONGEST_RANGE_SECONDS);
    open->stripes = max_u64(open->stripes / lanes, 1) * lanes;
    for (struct dealt_lane *lane = dealer->lanes; lane < dealer->lanes + dealer->lane_count;
         lane++) {
        lane->stripes[slot].next = lane->pace.width ? place++ : open->stripes;
        lane->stripes[slot].rest = (struct span){0, 0};
    }
}

void dealer_open_span(struct dealer *dealer, struct span span) {
    size_t slot = dealer->span_count++ % OPEN_EPOCHS;
    span = (struct span){min_u64(span.first, dealer->end), min_u64(span.end, dealer->end)};
    dealer->spans[slot] = (struct open_span){span, span, 0};
    if (dealer->schedule == SCHEDULE_STATIC)
        draw_stripes(dealer, slot);
}

void dealer_restart(struct dealer *dealer) {
    leases_void_all(&dealer->leases);
    dealer->span_count = 0;
}

void dealer_open_round(struct dealer *dealer, struct span span, const struct span_set *done) {
    dealer->done = done;
    dealer->end = dealer->cutoff = span.end;
    dealer->is_round = true;
    dealer->first_deals_left = dealer->working_lanes;
    dealer_open_span(dealer, span);
}

bool dealer_is_closing(const struct dealer *dealer) {
    double little = fmax(dealer->total_rate * CLOSING_SECONDS, 2 * (double)dealer->total_width);
    return dealer->leases.live > 0 && (double)span_size(dealer->spans[0].rest) <= little;
}

/* Cuts up to `size` unfinished iterations off the front of `rest`. */
static struct span cut_from(const struct dealer *dealer, struct span *rest, uint64_t size) {
    struct span span = span_set_gap(dealer->done, *rest);
    span.end = span.first + min_u64(size, span_size(span));
    rest->first = span.end;
    return span;
}

/* A remainder goes to the first stripes, and so iteration 0 to the master. */
static uint64_t stripe_start(const struct open_span *open, uint64_t stripe) {
    uint64_t total = span_size(open->span);
    return open->span.first + stripe * (total / open->stripes) +
           min_u64(stripe, total % open->stripes);
}

static struct span deal_from_stripes(struct dealer *dealer, struct dealt_lane *lane, size_t slot,
                                     uint64_t size) {
    const struct open_span *open = &dealer->spans[slot];
    struct span *rest = &lane->stripes[slot].rest;
    for (uint64_t *next = &lane->stripes[slot].next;; *next += dealer->working_lanes) {
        uint64_t timely = span_size(*rest) > 2 * size ? size : 2 * size;
        struct span span = cut_from(dealer, rest, dealer->fixed_size ? dealer->fixed_size : timely);
        if (span_size(span) > 0 || *next >= open->stripes)
            return span;
        *rest = (struct span){stripe_start(open, *next), stripe_start(open, *next + 1)};
    }
}

/* A card takes many times a core's time for one iteration, so a small epoch would wait for it. */
static bool cores_end_sooner(const struct dealer *dealer, const struct dealt_lane *lane,
                             uint64_t left) {
    return (lane - dealer->lanes) % LANES_PER_RANK == GPU_LANE && dealer->width_of_cores > 0 &&
           !dealer->are_cores_late && (double)left < dealer->rate_of_cores * lane->pace.latency;
}

/* No lane takes more than its share of a span. Towards the end of the run ranges shrink, so that
 * all lanes finish together. */
static struct span deal_by_pace(struct dealer *dealer, const struct dealt_lane *lane,
                                struct open_span *open, uint64_t size, double shortest_seconds) {
    if (dealer->fixed_size)
        return cut_from(dealer, &open->rest, dealer->fixed_size);
    uint64_t left = span_size(open->rest);
    double share = lane->pace.rate / fmax(dealer->total_rate, lane->pace.rate);
    double parts = RANGES_AHEAD + 1;
    if (dealer->is_round) {
        /* Pieces differ in length, so the last ones go to lanes that have run dry. */
        if (dealer->leases.lanes[lane - dealer->lanes].count > 0 &&
            left <= dealer->total_width - lane->pace.width)
            return (struct span){0, 0};
        parts -= RANGES_AHEAD * share; /* a lane evens out the work of its own threads */
        shortest_seconds *= LAST_RANGE_SECONDS / SHORTEST_RANGE_SECONDS;
    } else if (cores_end_sooner(dealer, lane, left)) {
        return (struct span){0, 0};
    }
    double closing = (double)(dealer->end - open->rest.first) * share / parts;
    size = min_u64(size, to_count(fmax(closing, lane->pace.rate * shortest_seconds)));
    size = min_u64(size, to_count((double)span_size(open->span) * share));
    size = divide_up(size, lane->pace.width) * lane->pace.width;
    if (dealer->first_deals_left > 0 && left > 0) /* even a short run has work for every rank */
        size = min_u64(size, divide_up(left, dealer->first_deals_left--));
    return cut_from(dealer, &open->rest, size);
}

static double shortest_range(const struct dealer *dealer) {
    return fmax(SHORTEST_RANGE_SECONDS, dealer->working_lanes / MOST_REPORTS_PER_SECOND);
}

static double longest_range(const struct dealer *dealer) {
    return fmax(LONGEST_RANGE_SECONDS, shortest_range(dealer));
}

/* The static schedule is there to show what uneven lanes cost, so it yields only to one that hangs.
 */
static double slack_of(const struct dealer *dealer) {
    return dealer->schedule == SCHEDULE_STATIC ? STATIC_SLACK
                                               : SLACK_IN_RANGES * longest_range(dealer);
}

/* By which a lane judges others late. One that has run nothing can only guess, and not at all for a
 * search on cores, whose iterations may be a caller's own. */
static struct lane_pace pace_as_judge(const struct dealer *dealer, uint32_t lane) {
    struct lane_pace pace = dealer->lanes[lane].pace;
    bool guesses = pace.width > 0 && (dealer->is_round || lane % LANES_PER_RANK == GPU_LANE);
    pace.latency = pace.latency == 0 && guesses ? UNMEASURED_LATENCY : pace.latency;
    return pace;
}

static struct span before_cutoff(const struct dealer *dealer, struct span span) {
    return (struct span){span.first, max_u64(min_u64(span.end, dealer->cutoff), span.first)};
}

/* What others have left comes first, as an epoch or a round may be waiting for it. */
static struct span next_range(struct dealer *dealer, uint32_t number, double now) {
    struct dealt_lane *lane = &dealer->lanes[number];
    double shortest = shortest_range(dealer);
    double aged = now * (dealer->seeks_target ? AGE_SHARE_FOR_TARGET : AGE_SHARE);
    double seconds = fmax(fmin(aged, LONGEST_RANGE_SECONDS), shortest);
    uint64_t size = max_u64(to_count(lane->pace.rate * seconds), lane->pace.width);
    struct span *returned = leases_returned(&dealer->leases, dealer->done);
    if (returned && span_set_gap(dealer->done, *returned).first < dealer->cutoff)
        return before_cutoff(dealer, cut_from(dealer, returned, size));
    struct span span = {0, 0};
    uint64_t open = dealer->span_count - min_u64(dealer->span_count, OPEN_EPOCHS);
    for (; open < dealer->span_count && span_size(span) == 0; open++) {
        size_t slot = open % OPEN_EPOCHS;
        span = before_cutoff(
            dealer, dealer->schedule == SCHEDULE_STATIC
                        ? deal_from_stripes(dealer, lane, slot, size)
                        : deal_by_pace(dealer, lane, &dealer->spans[slot], size, shortest));
    }
    return span;
}

struct lease dealer_deal(struct dealer *dealer, uint32_t lane, double now) {
    size_t oldest = dealer->span_count < OPEN_EPOCHS ? 0 : dealer->span_count % OPEN_EPOCHS;
    if (dealer->cutoff == 0 || dealer->lanes[lane].pace.width == 0 ||
        dealer->leases.lanes[lane].count == RANGES_AHEAD ||
        holds_outdated(&dealer->leases, lane / LANES_PER_RANK, dealer->spans[oldest].span.first))
        return (struct lease){0};
    struct lease late = leases_take_over(&dealer->leases, lane, pace_as_judge(dealer, lane),
                                         dealer->done, slack_of(dealer), now);
    if (span_size(late.span) > 0)
        return late;
    struct span span = next_range(dealer, lane, now);
    return span_size(span) > 0 ? leases_grant(&dealer->leases, lane, span, now) : (struct lease){0};
}

static bool has_late_range(const struct lane_leases *holder, const struct lane_pace *fastest,
                           double slack, double now) {
    for (uint32_t slot = 0; slot < holder->count; slot++)
        for (int kind = 0; kind < LANES_PER_RANK; kind++)
            if (is_late(holder, &holder->held[slot], fastest[kind], slack, now))
                return true;
    return false;
}

static bool has_timely_cores(const struct dealer *dealer) {
    for (uint32_t lane = CPU_LANE; lane < dealer->lane_count; lane += LANES_PER_RANK) {
        const struct lane_leases *holder = &dealer->leases.lanes[lane];
        bool is_timely = dealer->lanes[lane].pace.width > 0;
        for (uint32_t slot = 0; slot < holder->count; slot++)
            is_timely &= !holder->held[slot].is_relieved;
        if (is_timely)
            return true;
    }
    return false;
}

bool dealer_review(struct dealer *dealer, double now) {
    struct leases *leases = &dealer->leases;
    struct lane_pace fastest[LANES_PER_RANK] = {{0}};
    if (now < dealer->next_review)
        return false;
    double slack = slack_of(dealer);
    dealer->next_review = now + longest_range(dealer) / REVIEWS_PER_RANGE;
    for (uint32_t lane = 0; lane < dealer->lane_count; lane++) {
        struct lane_pace pace = pace_as_judge(dealer, lane),
                         *best = &fastest[lane % LANES_PER_RANK];
        if (pace.latency > 0)
            *best = (struct lane_pace){fmax(best->rate, pace.rate),
                                       .latency = best->rate > 0 ? fmin(best->latency, pace.latency)
                                                                 : pace.latency};
    }
    dealer->are_cores_late = dealer->width_of_cores > 0 && !has_timely_cores(dealer);
    leases->late_count = 0;
    for (uint32_t lane = 0; lane < dealer->lane_count; lane++)
        if (has_late_range(&leases->lanes[lane], fastest, slack, now))
            leases->late_lanes[leases->late_count++] = lane;
    if (leases->late_count > 0)
        give_up_stripes(dealer);
    return leases->late_count > 0 || leases->returned_count > 0 || dealer->are_cores_late;
}

void dealer_close(struct dealer *dealer) {
    leases_close(&dealer->leases);
    free(dealer->lanes);
    dealer->lanes = NULL;
}

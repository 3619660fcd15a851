#include "master/dealer.h"

#include <math.h>
#include <stdlib.h>

/* A range lasts at most this share of the search's age. A hit must wait for the ranges below it,
 * which adds about half a range to the time to a target. */
static const double AGE_SHARE = 1.0 / 8, AGE_SHARE_FOR_TARGET = 1.0 / 32;

/* A round is closing when it has so long to go, and its ranges then shrink to the second length. */
static const double CLOSING_SECONDS = 0.02, LAST_RANGE_SECONDS = 0.001;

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
    if (!dealer->lanes)
        return out_of_memory(error);
    for (uint32_t lane = 0; paces && lane < lane_count; lane++)
        dealer_set_pace(dealer, lane, paces[lane]);
    dealer->first_deals_left = dealer->working_lanes;
    return true;
}

void dealer_set_pace(struct dealer *dealer, uint32_t lane, struct lane_pace pace) {
    struct lane_pace *known = &dealer->lanes[lane].pace;
    dealer->total_rate += pace.rate - known->rate;
    if (lane % LANES_PER_RANK == CPU_LANE) {
        dealer->rate_of_cores += pace.rate - known->rate;
        dealer->width_of_cores += pace.width - known->width;
    }
    dealer->total_width += pace.width - known->width;
    dealer->working_lanes += (uint32_t)((pace.width > 0) - (known->width > 0));
    *known = pace;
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

void dealer_open_round(struct dealer *dealer, struct span span) {
    dealer->is_round = true;
    dealer->first_deals_left = dealer->working_lanes;
    dealer_open_span(dealer, span);
}

bool dealer_is_closing(const struct dealer *dealer) {
    double little = fmax(dealer->total_rate * CLOSING_SECONDS, 2 * (double)dealer->total_width);
    return dealer->ranges_out > 0 && (double)span_size(dealer->spans[0].rest) <= little;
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
           (double)left < dealer->rate_of_cores * lane->pace.latency;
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
        if (lane->ranges_out > 0 && left <= dealer->total_width - lane->pace.width)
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

struct span dealer_deal(struct dealer *dealer, uint32_t lane_number, double elapsed) {
    struct dealt_lane *lane = &dealer->lanes[lane_number];
    double shortest = fmax(SHORTEST_RANGE_SECONDS, dealer->working_lanes / MOST_REPORTS_PER_SECOND);
    double aged = elapsed * (dealer->seeks_target ? AGE_SHARE_FOR_TARGET : AGE_SHARE);
    double seconds = fmax(fmin(aged, LONGEST_RANGE_SECONDS), shortest);
    uint64_t size = max_u64(to_count(lane->pace.rate * seconds), lane->pace.width);
    uint64_t open = dealer->span_count - min_u64(dealer->span_count, OPEN_EPOCHS);
    for (; open < dealer->span_count && lane->pace.width && lane->ranges_out < RANGES_AHEAD;
         open++) {
        size_t slot = open % OPEN_EPOCHS;
        struct span span = dealer->schedule == SCHEDULE_STATIC
                               ? deal_from_stripes(dealer, lane, slot, size)
                               : deal_by_pace(dealer, lane, &dealer->spans[slot], size, shortest);
        span.end = min_u64(span.end, dealer->cutoff);
        if (span.first < span.end) {
            lane->ranges_out++;
            dealer->ranges_out++;
            return span;
        }
    }
    return (struct span){0, 0};
}

void dealer_take_back(struct dealer *dealer, uint32_t lane) {
    dealer->lanes[lane].ranges_out--;
    dealer->ranges_out--;
}

void dealer_close(struct dealer *dealer) {
    free(dealer->lanes);
    dealer->lanes = NULL;
}

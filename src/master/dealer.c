#include "master/dealer.h"

#include <math.h>
#include <stdlib.h>

/* The shortest outlasts a round trip to the master. The longest is what a crash can lose. */
static const double SHORTEST_RANGE_SECONDS = 0.004, LONGEST_RANGE_SECONDS = 0.05;

static uint64_t to_count(double iterations) {
    return (uint64_t)fmin(iterations + 1, 0x1p60);
}

/* Equal stripes, a multiple of the lanes in number, each a range's worth for the fastest lane. */
static void draw_stripes(struct dealer *dealer) {
    double fastest = 0;
    uint64_t place = 0;
    for (uint32_t lane = 0; lane < dealer->lane_count; lane++) {
        fastest = fmax(fastest, dealer->lanes[lane].pace.rate);
        if (dealer->lanes[lane].pace.width)
            dealer->lanes[lane].next_stripe = place++;
    }
    uint64_t stripes = divide_up(dealer->end, to_count(fastest * LONGEST_RANGE_SECONDS));
    place = max_u64(place, 1);
    dealer->stripes = max_u64(stripes / place, 1) * place;
}

bool dealer_open(struct dealer *dealer, enum schedule schedule, const struct lane_pace *paces,
                 uint32_t lane_count, uint64_t end, struct error *error) {
    *dealer = (struct dealer){.schedule = schedule,
                              .lane_count = lane_count,
                              .lanes = calloc(lane_count, sizeof *dealer->lanes),
                              .end = end,
                              .cutoff = end};
    if (!dealer->lanes)
        return out_of_memory(error);
    for (uint32_t lane = 0; lane < lane_count; lane++)
        dealer_set_pace(dealer, lane, paces[lane]);
    dealer->first_deals_left = dealer->working_lanes;
    if (schedule == SCHEDULE_STATIC)
        draw_stripes(dealer);
    return true;
}

void dealer_set_pace(struct dealer *dealer, uint32_t lane, struct lane_pace pace) {
    struct lane_pace *known = &dealer->lanes[lane].pace;
    dealer->total_rate += pace.rate - known->rate;
    dealer->working_lanes += (uint32_t)((pace.width > 0) - (known->width > 0));
    *known = pace;
}

/* Rounding up gives a remainder to the first stripes, and so iteration 0 to the master. */
static uint64_t stripe_start(const struct dealer *dealer, uint64_t stripe) {
    uint64_t size = dealer->end / dealer->stripes, remainder = dealer->end % dealer->stripes;
    return stripe * size + min_u64(stripe, remainder);
}

static struct span deal_from_stripe(struct dealer *dealer, struct dealt_lane *lane, uint64_t size) {
    if (span_size(lane->stripe) == 0 && lane->next_stripe < dealer->stripes) {
        lane->stripe = (struct span){stripe_start(dealer, lane->next_stripe),
                                     stripe_start(dealer, lane->next_stripe + 1)};
        lane->next_stripe += dealer->working_lanes;
    }
    struct span span = lane->stripe;
    if (span_size(span) > 2 * size)
        span.end = span.first + size;
    lane->stripe.first = span.end;
    return span;
}

/* Towards the end ranges shrink, so that all lanes finish together. */
static struct span deal_from_the_rest(struct dealer *dealer, const struct dealt_lane *lane,
                                      uint64_t size) {
    uint64_t left = dealer->end - dealer->next;
    double share = (double)left * lane->pace.rate / fmax(dealer->total_rate, lane->pace.rate);
    double shortest = lane->pace.rate * SHORTEST_RANGE_SECONDS;
    size = min_u64(size, to_count(fmax(share / (RANGES_AHEAD + 1), shortest)));
    size = divide_up(size, lane->pace.width) * lane->pace.width;
    if (dealer->first_deals_left > 0) /* even a short run has work for every rank */
        size = min_u64(size, divide_up(left, dealer->first_deals_left--));
    struct span span = {dealer->next, dealer->next + min_u64(size, left)};
    dealer->next = span.end;
    return span;
}

struct span dealer_deal(struct dealer *dealer, uint32_t lane_number, double elapsed) {
    struct dealt_lane *lane = &dealer->lanes[lane_number];
    struct span none = {0, 0};
    if (lane->pace.width == 0 || lane->ranges_out == RANGES_AHEAD)
        return none;
    double seconds = fmin(fmax(elapsed / 8, SHORTEST_RANGE_SECONDS), LONGEST_RANGE_SECONDS);
    uint64_t size = max_u64(to_count(lane->pace.rate * seconds), lane->pace.width);
    struct span span = dealer->schedule == SCHEDULE_STATIC ? deal_from_stripe(dealer, lane, size)
                                                           : deal_from_the_rest(dealer, lane, size);
    span.end = min_u64(span.end, dealer->cutoff);
    if (span.first >= span.end)
        return none;
    lane->ranges_out++;
    dealer->ranges_out++;
    return span;
}

void dealer_take_back(struct dealer *dealer, uint32_t lane) {
    dealer->lanes[lane].ranges_out--;
    dealer->ranges_out--;
}

void dealer_close(struct dealer *dealer) {
    free(dealer->lanes);
}

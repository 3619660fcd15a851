/* What `assign`, `swap` and `flip` have in common, for the CPU and the GPU alike. A solution is a
 * choice for each decision. An epoch holds some elites, and each iteration tries to improve one.
 * docs/structured.md defines the methods. */
#pragma once

#include "backends/lanes.h"
#include "core/random.h"
#include "methods/job.h"

/** The value of an elite or a finding that holds nothing. One that breaks a rule has a value from
 * there up to the second, so that it is better than nothing and worse than any solution. */
#define NO_SOLUTION INT64_MIN
#define NEARLY_A_SOLUTION (INT64_MIN + ((int64_t)1 << 40))

SHARED_INLINE bool holds_solution(int64_t value) {
    return value > NEARLY_A_SOLUTION;
}

enum { MOST_ELITES_KEPT = 64, SETTINGS = 8, CARRIED_PRICES = 4 };

/** It heads a method's plan. */
struct population_plan {
    uint64_t size, seed;
    uint32_t decisions;
    uint32_t scratch_size; /* of the memory that an iteration works in */
};

/** Also what an iteration finds. Its choices follow. */
struct elite {
    int64_t value;
    uint64_t iteration;           /* that found it */
    uint64_t epoch;               /* in which its place last gained */
    uint64_t settings;            /* of that iteration: a byte each */
    float prices[CARRIED_PRICES]; /* where that iteration left them, or 0 */
};

SHARED_INLINE size_t elite_size(uint32_t decisions) {
    return sizeof(struct elite) + divide_up(decisions, 4) * sizeof(uint64_t);
}

SHARED_INLINE uint16_t *choices_of(const struct elite *elite) {
    return (uint16_t *)(elite + 1);
}

SHARED_INLINE struct elite *nth_elite(const void *elites, uint32_t decisions, size_t place) {
    return (struct elite *)((const char *)elites + place * elite_size(decisions));
}

/** Its elites follow. The words of its outcome are the best finding for each of them. */
struct population_epoch {
    struct epoch head;
    uint32_t count, decisions;
};

SHARED_INLINE const struct elite *epoch_elite(const struct population_epoch *epoch,
                                              uint32_t place) {
    return nth_elite(epoch + 1, epoch->decisions, place);
}

SHARED_INLINE uint32_t place_of(const struct population_epoch *epoch, uint64_t iteration) {
    return (uint32_t)(iteration - epoch->head.span.first) % epoch->count;
}

/** Solutions within this many choices of each other compete for one place. */
SHARED_INLINE uint32_t niche_of(const uint16_t *choices, uint32_t decisions) {
    enum { PART = 6, WIDEST = 12 };
    uint32_t made = 0;
    FOR_LANES (decision, 0, decisions)
        made += choices[decision] != 0;
    return min_u32((uint32_t)sum_of_lanes(made) / PART, WIDEST);
}

SHARED_INLINE uint32_t distance(const uint16_t *a, const uint16_t *b, uint32_t decisions) {
    uint32_t differences = 0;
    FOR_LANES (decision, 0, decisions)
        differences += a[decision] != b[decision];
    return (uint32_t)sum_of_lanes(differences);
}

/** Whether a finding should take that place among the elites. It must be as good as the one there
 * and not the same, and better than any other in its niche. */
SHARED_INLINE bool deserves_place(const struct elite *finding, uint32_t place, const void *elites,
                                  uint32_t count, uint32_t decisions) {
    if (finding->value == NO_SOLUTION ||
        finding->value < nth_elite(elites, decisions, place)->value)
        return false;
    uint32_t niche = niche_of(choices_of(finding), decisions);
    for (uint32_t other = 0; other < count; other++) {
        const struct elite *elite = nth_elite(elites, decisions, other);
        if (elite->value >= finding->value && distance(choices_of(elite), choices_of(finding),
                                                       decisions) <= (other == place ? 0 : niche))
            return false;
    }
    return true;
}

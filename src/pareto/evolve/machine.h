/* What a generation needs of CPU threads or of a GPU. Both give the same bits.
 *
 * Work is queued and may not have run when a call returns. A failure is kept, makes later work
 * void, and is reported by the next `copy` or `repeat`. */
#pragma once

#include "pareto/evolve/hype.h"
#include "pareto/evolve/moead.h"
#include "pareto/evolve/nsga3.h"
#include "pareto/evolve/packing.h"
#include "pareto/evolve/random_search.h"
#include "pareto/evolve/rvea.h"

// clang-format off
#define FOR_EACH_STEP(X)                                                                      \
    X(mate) X(draw_child) X(pack) X(export_child) X(score) X(admit)                           \
    X(find_extremes) X(find_intercepts) X(normalise) X(count_niches) X(queue_in_niches)       \
    X(queue_by_level)                                                                         \
    X(score_holders) X(challenge) X(adopt)                                                    \
    X(enclose) X(draw_samples) X(weigh_samples) X(queue_by_share)                             \
    X(find_units) X(penalise) X(keep_best) X(adapt)                                         \
    X(queue_by_lot)
// clang-format on

#define STEP_NAME(name) STEP_##name,
enum step { FOR_EACH_STEP(STEP_NAME) };

struct cutoff;
struct machine;
struct team;

typedef void generation_function(struct machine *machine, const struct population *p);

struct machine {
    bool on_device;
    uint32_t lanes;
    double memory; /* bytes that are free on a card */

    /** Once: zeroed memory that lasts until `close`, or NULL. */
    void *(*allocate)(struct machine *machine, const struct population *p, size_t size,
                      struct error *error);
    /** Waits for all work, then copies to or from the machine's memory. */
    bool (*copy)(struct machine *machine, void *to, const void *from, size_t size,
                 struct error *error);
    /** Runs `generation` `count` times. The function and `p` must be the same at every call. */
    bool (*repeat)(struct machine *machine, generation_function *generation,
                   const struct population *p, uint32_t count, struct error *error);
    void (*close)(struct machine *machine);

    void (*for_each)(struct machine *machine, const struct population *p, enum step step,
                     uint32_t count);
    /** Makes children's real genes, unless they have been drawn or given, and for a benchmark sums
     * their segments. */
    void (*breed)(struct machine *machine, const struct population *p);
    /** Peels fronts off the candidates until they fill the population, and sets `rank`, `ranked`,
     * the shortlist and the contenders. Within a front, `ranked` is in no fixed order. */
    void (*sort_fronts)(struct machine *machine, const struct population *p);
    /** Lowers each point's `nearest` to scored(squared distance, direction). */
    void (*find_nearest)(struct machine *machine, const struct population *p,
                         struct point_set points, bool skip_self, uint64_t *nearest);
    /** Adds to each target's sum the weight of every source that is nowhere above it, or with
     * `weights` nowhere below it. With none, each weighs 1. */
    void (*sum_covers)(struct machine *machine, const struct population *p,
                       struct point_set targets, struct point_set sources, const uint32_t *weights,
                       uint32_t *sums);
    /** Adds to each contender's place the count of lower keys that share the `group` bits. */
    void (*count_ahead)(struct machine *machine, const struct population *p, uint64_t group);
    /** Lists the kept rows, rising, then the others, and ends the generation. */
    void (*partition)(struct machine *machine, const struct population *p);
};

/** It borrows the cutoff, and does no more work once that has passed. */
struct machine *cpu_machine_open(struct team *team, struct cutoff *cutoff, struct error *error);

/** Only for a device that gpu_list has given. */
C_LINKAGE struct machine *gpu_machine_open(int device, struct error *error);

SHARED_INLINE struct point_set point_set_of(const float *coordinates, uint32_t stride,
                                            const uint32_t *index,
                                            const struct index_range *range) {
    struct point_set set = {coordinates, stride, index, range};
    return set;
}

SHARED_INLINE struct point_set all_candidates(const struct population *p) {
    return point_set_of(p->points, p->rows, NULL, &p->state->candidates);
}

SHARED_INLINE struct point_set all_directions(const struct population *p) {
    return point_set_of(p->directions, p->direction_count, NULL, &p->state->directions);
}

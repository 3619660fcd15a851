/* The step of both dynamic programmes, in one source for CPU and GPU: merge a list of states with a
 * copy of itself that has one more item, and keep those that are undominated and still promising.
 *
 * Weights and values both rise along a list. So the best value before any point of the merge is
 * that of the last state of either copy, and parts of a merge need nothing from each other. */
#pragma once

#include "core/portable.h"

struct state {
    int64_t weight, value;
};

/** A state is promising if value + slope x (pivot - weight) reaches the threshold. Whoever sets the
 * threshold lowers it by what rounding could cost. */
struct promise {
    int64_t pivot;
    double slope_under, slope_over, threshold;
};

struct extension {
    struct state item; /* negative to take an item out */
    int64_t heaviest;  /* heavier states are dropped */
    struct promise promise;
};

/* A fused multiply-add would round differently, and the lists must be the same everywhere. */
SHARED_INLINE double prospect_at(int64_t pivot, double slope, struct state state) {
#ifdef __CUDA_ARCH__
    return __dadd_rn((double)state.value, __dmul_rn((double)(pivot - state.weight), slope));
#else
    return (double)state.value + (double)(pivot - state.weight) * slope;
#endif
}

SHARED_INLINE double prospect(const struct promise *promise, struct state state) {
    return prospect_at(promise->pivot,
                       state.weight > promise->pivot ? promise->slope_over : promise->slope_under,
                       state);
}

/** limit - weight, or INT64_MAX if it is more. */
SHARED_INLINE int64_t less_by(int64_t limit, int64_t weight) {
    return weight < 0 && limit > INT64_MAX + weight ? INT64_MAX : limit - weight;
}

/** How many of the states weigh at most `weight`. */
SHARED_INLINE size_t count_within(const struct state *states, size_t count, int64_t weight) {
    size_t low = 0;
    while (count > 0) {
        size_t half = count / 2;
        bool within = states[low + half].weight <= weight;
        low += within ? count - half : 0;
        count = half;
    }
    return low;
}

/** A point of the merge: how many states of the list and of its copy lie before it. */
struct cut {
    size_t kept, moved;
};

SHARED_INLINE struct cut merge_end(const struct state *states, size_t count,
                                   const struct extension *extension) {
    struct cut end = {
        count_within(states, count, extension->heaviest),
        count_within(states, count, less_by(extension->heaviest, extension->item.weight))};
    return end;
}

SHARED_INLINE struct state moved_by(struct state state, struct state item) {
    struct state moved = {state.weight + item.weight, state.value + item.value};
    return moved;
}

/* On equal weights the more valuable goes first, which leaves the other dominated. */
SHARED_INLINE bool goes_first(struct state kept, struct state moved) {
    return kept.weight - (kept.value >= moved.value) < moved.weight;
}

/** The point with `before` states before it. */
SHARED_INLINE struct cut cut_merge(const struct state *states, struct state item, struct cut end,
                                   size_t before) {
    size_t low = before - min_u64(before, end.moved), high = min_u64(before, end.kept);
    while (low < high) {
        size_t kept = (low + high) / 2;
        if (goes_first(states[kept], moved_by(states[before - 1 - kept], item)))
            low = kept + 1;
        else
            high = kept;
    }
    struct cut cut = {low, before - low};
    return cut;
}

/* What a merge carries from one state to the next. */
struct sieve {
    int64_t pivot, best;
    double slope, threshold;
    size_t count;
};

SHARED_INLINE void sift(struct sieve *sieve, struct state state, struct state *out) {
    if (out)
        out[sieve->count] = state;
    double promised = prospect_at(sieve->pivot, sieve->slope, state);
    sieve->count += (size_t)(state.value > sieve->best) & (size_t)(promised >= sieve->threshold);
    sieve->best = max_i64(sieve->best, state.value);
}

/* Which copy comes next is a coin toss, so nothing here may branch on it. */
SHARED_INLINE void merge_run(const struct state *states, struct state item, struct cut from,
                             struct cut to, struct sieve *sieve, struct state *out, size_t most) {
    const struct state *kept = states + from.kept, *moved = states + from.moved;
    const struct state *kept_end = states + to.kept, *moved_end = states + to.moved;
    for (size_t sure;
         (sure = min_u64(min_u64((size_t)(kept_end - kept), (size_t)(moved_end - moved)),
                         most - sieve->count)) > 0;) {
        for (; sure > 0; sure--) {
            struct state a = *kept, b = moved_by(*moved, item);
            size_t takes_kept = a.weight <= b.weight, takes_moved = b.weight <= a.weight;
            struct state next = {
                min_i64(a.weight, b.weight),
                max_i64(a.value & -(int64_t)takes_kept, b.value & -(int64_t)takes_moved)};
            kept += takes_kept;
            moved += takes_moved;
            sift(sieve, next, out);
        }
    }
    for (; kept < kept_end && sieve->count < most; kept++)
        sift(sieve, *kept, out);
    for (; moved < moved_end && sieve->count < most; moved++)
        sift(sieve, moved_by(*moved, item), out);
}

/** Merges from one point to another, and returns how many states survive. With `out` it writes
 * them, and stops after `most`. */
SHARED_INLINE size_t merge_part(const struct state *states, struct extension extension,
                                struct cut from, struct cut to, struct state *out, size_t most) {
    struct state item = extension.item;
    struct promise promise = extension.promise;
    struct sieve sieve = {promise.pivot,
                          max_i64(from.kept ? states[from.kept - 1].value : -1,
                                  from.moved ? states[from.moved - 1].value + item.value : -1),
                          promise.slope_under, promise.threshold, 0};
    struct cut turn = {from.kept +
                           count_within(states + from.kept, to.kept - from.kept, promise.pivot),
                       from.moved + count_within(states + from.moved, to.moved - from.moved,
                                                 less_by(promise.pivot, item.weight))};
    merge_run(states, item, from, turn, &sieve, out, most);
    sieve.slope = promise.slope_over;
    merge_run(states, item, turn, to, &sieve, out, most);
    return sieve.count;
}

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
SHARED_INLINE double prospect(const struct promise *promise, struct state state) {
    double room = (double)(promise->pivot - state.weight);
#ifdef __CUDA_ARCH__
    return __dadd_rn((double)state.value, __dmul_rn(room, room < 0 ? promise->slope_over : promise->slope_under));
#else
    return (double)state.value + room * (room < 0 ? promise->slope_over : promise->slope_under);
#endif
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
    int128 limit = (int128)extension->heaviest - extension->item.weight;
    struct cut end = {count_within(states, count, extension->heaviest),
                      limit > INT64_MAX ? count : count_within(states, count, (int64_t)limit)};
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

/** Merges from one point to another, and returns how many states survive. With `out` it writes
 * them, and stops after `most`. */
SHARED_INLINE size_t merge_part(const struct state *states, struct extension extension,
                                struct cut from, struct cut to, struct state *out, size_t most) {
    struct state item = extension.item;
    int64_t best = max_i64(from.kept ? states[from.kept - 1].value : -1,
                           from.moved ? states[from.moved - 1].value + item.value : -1);
    size_t count = 0;
#define EMIT(state) \
    if (out) \
        out[count] = (state); \
    count += ((state).value > best) & (prospect(&extension.promise, state) >= extension.promise.threshold); \
    best = max_i64(best, (state).value)
    while (from.kept < to.kept && from.moved < to.moved && count < most) {
        struct state kept = states[from.kept], moved = moved_by(states[from.moved], item);
        int64_t first = -(int64_t)goes_first(kept, moved);
        struct state next = {min_i64(kept.weight, moved.weight), moved.value ^ ((kept.value ^ moved.value) & first)};
        from.kept -= (size_t)first;
        from.moved += (size_t)(first + 1);
        EMIT(next);
    }
    for (; from.kept < to.kept && count < most; from.kept++) {
        struct state next = states[from.kept];
        EMIT(next);
    }
    for (; from.moved < to.moved && count < most; from.moved++) {
        struct state next = moved_by(states[from.moved], item);
        EMIT(next);
    }
#undef EMIT
    return count;
}

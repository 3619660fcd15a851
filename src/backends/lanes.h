/* One iteration belongs to the 32 lanes of a warp on a GPU, and to a single lane on a CPU, whose
 * compiler turns that lane's loops into vector instructions. All lanes must make each call. */
#pragma once

#include "core/portable.h"

#ifdef __CUDA_ARCH__
enum { LANES = 32 };

SHARED_INLINE uint32_t this_lane(void) {
    return threadIdx.x % LANES;
}

/** Separates a lane's writes from the other lanes' reads. */
SHARED_INLINE void sync_lanes(void) {
    __syncwarp();
}

/** A bit for each lane. */
SHARED_INLINE uint32_t lanes_where(bool condition) {
    return __ballot_sync(UINT32_MAX, condition);
}

SHARED_INLINE uint32_t lowest_bit(uint32_t bits) {
    return (uint32_t)__ffs((int)bits) - 1;
}

/** Where each lane has no bit set but its own. */
SHARED_INLINE uint32_t bits_of_lanes(uint32_t bits) {
    return lanes_where(bits != 0);
}

SHARED_INLINE bool in_all_lanes(bool condition) {
    return __all_sync(UINT32_MAX, condition);
}

SHARED_INLINE int32_t max_of_lanes(int32_t number) {
#if __CUDA_ARCH__ >= 800
    return __reduce_max_sync(UINT32_MAX, number);
#else
    for (int distance = 1; distance < LANES; distance *= 2)
        number = max_i32(number, __shfl_xor_sync(UINT32_MAX, number, distance));
    return number;
#endif
}

SHARED_INLINE int64_t sum_of_lanes(int64_t number) {
    for (int distance = 1; distance < LANES; distance *= 2)
        number += __shfl_xor_sync(UINT32_MAX, number, distance);
    return number;
}

/** For one lane or many, which may meet at the same place. */
SHARED_INLINE void add_from_lane(int32_t *place, int32_t amount) {
    atomicAdd(place, amount);
}

#else
enum { LANES = 1 };

SHARED_INLINE uint32_t this_lane(void) {
    return 0;
}

SHARED_INLINE void sync_lanes(void) {}

SHARED_INLINE uint32_t lanes_where(bool condition) {
    return condition;
}

SHARED_INLINE uint32_t lowest_bit(uint32_t bits) {
    return (uint32_t)__builtin_ctz(bits);
}

SHARED_INLINE uint32_t bits_of_lanes(uint32_t bits) {
    return bits;
}

SHARED_INLINE bool in_all_lanes(bool condition) {
    return condition;
}

SHARED_INLINE int32_t max_of_lanes(int32_t number) {
    return number;
}

SHARED_INLINE int64_t sum_of_lanes(int64_t number) {
    return number;
}

SHARED_INLINE void add_from_lane(int32_t *place, int32_t amount) {
    *place += amount;
}
#endif

/** The lanes share out the numbers from `first` to `end` - 1. */
#define FOR_LANES(name, first, end) \
    for (uint32_t name = (first) + this_lane(); (name) < (end); (name) += LANES)

/** One lane writes, after all have read and before any reads again. */
#define ON_ONE_LANE(...)      \
    do {                      \
        sync_lanes();         \
        if (this_lane() == 0) \
            __VA_ARGS__;      \
        sync_lanes();         \
    } while (0)

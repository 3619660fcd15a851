/* Updates that many threads make to one place. All are on integers and commute, so their order
 * cannot change a result. */
#pragma once

#include "core/portable.h"

#ifdef __CUDACC__
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#endif

SHARED_INLINE uint64_t peek(const uint64_t *place) {
#ifdef __CUDA_ARCH__
    return *place; /* at worst stale, and so too high */
#else
    return __atomic_load_n(place, __ATOMIC_RELAXED);
#endif
}

SHARED_INLINE void keep_least(uint64_t *place, uint64_t value) {
    uint64_t seen = peek(place);
#ifdef __CUDA_ARCH__
    if (value < seen)
        atomicMin((unsigned long long *)place, value);
#else
    while (value < seen && !__atomic_compare_exchange_n(place, &seen, value, true, __ATOMIC_RELAXED,
                                                        __ATOMIC_RELAXED))
        continue;
#endif
}

/** The same for a place that every thread wants: a warp first finds its own least value. */
SHARED_INLINE void keep_least_of_all(uint64_t *place, uint64_t value) {
#ifdef __CUDA_ARCH__
    namespace groups = cooperative_groups;
    auto peers = groups::labeled_partition(groups::coalesced_threads(), (int)(uintptr_t)place);
    value = groups::reduce(peers, value, groups::less<uint64_t>());
    if (peers.thread_rank() != 0)
        return;
#endif
    keep_least(place, value);
}

/** Gives the count before. */
SHARED_INLINE uint32_t count_one(uint32_t *place) {
#ifdef __CUDA_ARCH__
    return atomicAdd(place, 1);
#else
    return __atomic_fetch_add(place, 1, __ATOMIC_RELAXED);
#endif
}

SHARED_INLINE void raise_flag(uint8_t *place) {
#ifdef __CUDA_ARCH__
    *place = 1;
#else
    __atomic_store_n(place, 1, __ATOMIC_RELAXED);
#endif
}

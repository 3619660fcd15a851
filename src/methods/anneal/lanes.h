/* One iteration belongs to the 32 lanes of a warp on a GPU, and to a single lane on a CPU, whose
 * compiler turns that lane's loops into vector instructions. */
#pragma once

#include "core/portable.h"

#ifdef __CUDA_ARCH__
enum { LANES = 32 };
#else
enum { LANES = 1 };
#endif

SHARED_INLINE uint32_t this_lane(void) {
#ifdef __CUDA_ARCH__
    return threadIdx.x % LANES;
#else
    return 0;
#endif
}

/** Separates a lane's writes from the other lanes' reads. */
SHARED_INLINE void sync_lanes(void) {
#ifdef __CUDA_ARCH__
    __syncwarp();
#endif
}

SHARED_INLINE bool in_all_lanes(bool condition) {
#ifdef __CUDA_ARCH__
    return __all_sync(UINT32_MAX, condition);
#else
    return condition;
#endif
}

SHARED_INLINE int32_t max_i32(int32_t a, int32_t b) {
    return a > b ? a : b;
}

SHARED_INLINE int32_t max_of_lanes(int32_t number) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
    number = __reduce_max_sync(UINT32_MAX, number);
#elif defined(__CUDA_ARCH__)
    for (int distance = 1; distance < LANES; distance *= 2)
        number = max_i32(number, __shfl_xor_sync(UINT32_MAX, number, distance));
#endif
    return number;
}

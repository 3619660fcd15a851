/* What code shared by the C compiler and nvcc needs from each. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __CUDACC__
#define SHARED_INLINE static __host__ __device__ __forceinline__
#else
#define SHARED_INLINE static inline __attribute__((always_inline))
#endif

#if defined(__CUDA_ARCH__)
#define UNROLLED _Pragma("unroll")
#define ROLLED _Pragma("unroll 1")
#elif defined(__CUDACC__)
#define UNROLLED
#define ROLLED
#else
#define UNROLLED _Pragma("GCC unroll 16")
#define ROLLED _Pragma("GCC unroll 1")
#endif

#ifdef __cplusplus
#define C_LINKAGE extern "C"
#else
#define C_LINKAGE extern
#endif

#define COUNT_OF(array) (sizeof(array) / sizeof(array)[0])

__extension__ typedef __int128 int128;
__extension__ typedef unsigned __int128 uint128;

SHARED_INLINE int32_t min_i32(int32_t a, int32_t b) {
    return a < b ? a : b;
}
SHARED_INLINE int32_t max_i32(int32_t a, int32_t b) {
    return a > b ? a : b;
}
SHARED_INLINE uint32_t min_u32(uint32_t a, uint32_t b) {
    return a < b ? a : b;
}
SHARED_INLINE uint32_t max_u32(uint32_t a, uint32_t b) {
    return a > b ? a : b;
}
SHARED_INLINE uint64_t min_u64(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}
SHARED_INLINE uint64_t max_u64(uint64_t a, uint64_t b) {
    return a > b ? a : b;
}
SHARED_INLINE int64_t min_i64(int64_t a, int64_t b) {
    return a < b ? a : b;
}
SHARED_INLINE int64_t max_i64(int64_t a, int64_t b) {
    return a > b ? a : b;
}

SHARED_INLINE uint64_t divide_up(uint64_t a, uint64_t b) {
    return a / b + (a % b != 0);
}

SHARED_INLINE int64_t common_divisor(int64_t a, int64_t b) {
    while (a != 1 && b != 0) {
        int64_t rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

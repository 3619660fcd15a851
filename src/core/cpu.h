#pragma once

#include <stdbool.h>

#ifdef __x86_64__
/** Whether this processor runs the code that the build compiles for AVX2. */
static inline bool cpu_has_avx2(void) {
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
           __builtin_cpu_supports("bmi2");
}

/** Of a function that src/CMakeLists.txt compiles twice, the form for this processor. */
#define FASTEST(name) (cpu_has_avx2() ? name##_avx2 : name##_portable)
#else
#define FASTEST(name) name##_portable
#endif

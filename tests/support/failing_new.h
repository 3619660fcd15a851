/* Replaces C++'s operator new in the whole program, Clp included. */
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

/** Each allocation counts it down, and the one that finds it at 0 throws. Negative: none does. */
extern long allocations_left;

#ifdef __cplusplus
}
#endif

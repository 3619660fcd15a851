/* The GPU's form of `assign`, `swap` and `flip`, on an emulated warp. */
#include "core/random.h"
#include "methods/job.h"
#include "support/warp.h"

#include <stdio.h>

/* The little of CUDA that they use, as its programming guide defines it. */
// NOLINTBEGIN(bugprone-reserved-identifier)
#define __CUDA_ARCH__ 750
#define threadIdx ((struct { uint32_t x; }){warp_lane()})
#define __syncwarp() warp_exchange(0, __LINE__)
#define __shfl_xor_sync(mask, number, distance) \
    ((__typeof__(number))warp_exchange(number, __LINE__)[warp_lane() ^ (distance)])
#define __ballot_sync(mask, condition) ballot(warp_exchange(condition, __LINE__))
#define __all_sync(mask, condition) (__ballot_sync(mask, condition) == UINT32_MAX)
#define __ffs __builtin_ffs
#define __byte_perm(word, other, selector) ((uint16_t)(word)*0x10001U)
#define __viaddmax_s16x2(a, b, c) \
    (add_max(a, b, c) | add_max((a) >> 16, (b) >> 16, (c) >> 16) << 16)
#define atomicAdd(place, amount) (*(place) += (amount))
// NOLINTEND(bugprone-reserved-identifier)

typedef struct __attribute__((may_alias)) {
    uint32_t x, y, z, w;
} uint4;

static uint32_t ballot(const int64_t *conditions) {
    uint32_t bits = 0;
    for (uint32_t lane = 0; lane < WARP_LANES; lane++)
        bits |= (uint32_t)(conditions[lane] != 0) << lane;
    return bits;
}

static uint32_t add_max(uint32_t a, uint32_t b, uint32_t c) {
    return (uint16_t)max_i32((int16_t)(a + b), (int16_t)c);
}

#include "methods/assign/search.h"
#include "methods/flip/search.h"
#include "methods/swap/search.h"
#include "support/structured_case.h"

static enum structure structure;

struct warp_trial {
    const struct population_plan *plan;
    const struct population_epoch *epoch;
    uint64_t iteration;
    void *scratch;
    struct elite *finding;
    struct trial_result result;
};

static void run_lane(void *context) {
    struct warp_trial *run = context;
    struct trial trial =
        begin_trial(run->plan, run->epoch, run->iteration, run->scratch, run->finding);
    if (structure == STRUCTURE_ASSIGN)
        assign_search(&trial);
    else if (structure == STRUCTURE_SWAP)
        swap_search(&trial);
    else
        flip_search(&trial);
    run->result = end_trial(&trial, run->epoch, run->iteration, run->finding);
}

static struct trial_result on_warp(const struct population_plan *plan,
                                   const struct population_epoch *epoch, uint64_t iteration,
                                   void *scratch, struct elite *finding) {
    struct warp_trial run = {plan, epoch, iteration, scratch, finding};
    run_warp(run_lane, &run, iteration % 2);
    return run.result;
}

/* The emulation is a thousand times slower. */
static void shorten_iterations(void *plan) {
    if (structure == STRUCTURE_ASSIGN)
        ((struct assign_plan *)plan)->turns = 200;
    else if (structure == STRUCTURE_SWAP)
        ((struct swap_plan *)plan)->moves = 60;
    else
        ((struct flip_plan *)plan)->moves = 60;
}

static void a_warp_gives_the_cpus_findings(void **state) {
    static const uint32_t sizes[] = {40, 70, 50}, cases[] = {5, 8, 12};
    for (structure = 0; structure < STRUCTURES; structure++) {
        unsigned solutions = 0;
        for (uint64_t number = 0; number < cases[structure]; number++) {
            struct structured_case *sample =
                structured_case_open(structure, number, sizes[structure]);
            if (!sample)
                continue;
            if (number % 2)
                run_case_epoch(sample);
            shorten_iterations(((struct population_state *)sample->search.state)->plan);
            solutions += assert_same_findings(sample, on_warp, 2);
            structured_case_close(sample);
        }
        assert_in_range(solutions, 2, 2 * cases[structure]);
    }
}

int main(void) {
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
    puts("skipped: the sanitisers cannot follow a switch of stacks");
    return ALL_SKIPPED;
#endif
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_warp_gives_the_cpus_findings)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

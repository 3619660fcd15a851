/* Populations and knapsacks for the tests of several objectives. */
#pragma once

#include "core/input.h"
#include "pareto/evolve/cutoff.h"
#include "pareto/evolve/generation.h"
#include "pareto/evolve/setup.h"
#include "pareto/pareto.h"
#include "support/testing.h"

/** Fails the test with the error's message. */
static inline void assert_ok(bool ok, const struct error *error) {
    if (!ok) {
        fail_msg("%s", error->message);
        abort();
    }
}

/** A population on a machine, to be driven a step at a time. It must not move once open. */
struct rig {
    struct pareto_problem problem;
    struct island island;
    struct cutoff cutoff;
    struct machine *machine;
    struct population population;
};

/** `device` is NO_DEVICE for `threads` of the CPU. */
void rig_open(struct rig *rig, struct pareto_problem problem, struct pareto_settings settings,
              int device, uint32_t threads);
void rig_close(struct rig *rig);

struct pareto_settings settings_for(enum pareto_method method, uint32_t population, uint64_t seed);

struct pareto_problem benchmark_problem(enum benchmark benchmark, uint32_t objectives,
                                        uint32_t variables);

/** One whose objectives the test supplies, with deal_objectives. */
struct pareto_problem dealt_problem(uint32_t objectives);

/** Gives the children random objectives of `levels` different values: few make many ties. */
void deal_objectives(struct rig *rig, struct dice *dice, int64_t levels);

/** A whole generation. `dice` and `levels` are for a dealt problem. */
void rig_generation(struct rig *rig, struct dice *dice, int64_t levels);

/** Asserts that two rigs hold the same bits, wherever threads are not free to differ. */
void assert_rigs_agree(struct rig *first, struct rig *second);

/** With values that may be negative, and items that weigh nothing or too much. */
struct input random_knapsack(struct dice *dice, uint32_t items, uint32_t objectives, uint32_t rows,
                             int64_t largest);

/** Runs one island to its end, and asserts that it succeeds. */
struct pareto_result solve_alone(const struct pareto_problem *problem,
                                 struct pareto_settings settings, struct hardware_options hardware);

void assert_fronts_equal(const struct front *first, const struct front *second);

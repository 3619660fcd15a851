/* What the files of the CPU machine share. */
#pragma once

#include "backends/team.h"
#include "core/cpu.h"
#include "pareto/evolve/cutoff.h"
#include "pareto/evolve/machine.h"
#include "pareto/keyed.h"

struct cpu_machine {
    struct machine machine;
    struct team *team;
    struct cutoff *cutoff;
    void *memory;
    float *sources; /* one set's coordinates, packed */
    struct keyed *queue;
    float *spare_rows; /* for each thread: where a mating of one child puts the other */
};

static inline struct cpu_machine *as_cpu(struct machine *machine) {
    return (struct cpu_machine *)machine;
}

/** Elements in a piece that is worth handing to a thread, if each takes `cost` operations. */
static inline size_t grain_for(size_t cost) {
    return 1 + 60000 / (cost + 1);
}

/** team_for, less the pieces that come after the cutoff. */
void cpu_for(struct cpu_machine *cpu, size_t count, size_t grain, team_work *work, void *context);

/** Defines `name`, a team_work that runs the inline `body` in the widest vectors at hand. */
#ifdef __x86_64__
#define VECTOR_WORK(name, body)                                                            \
    __attribute__((target("avx2"))) static void name##_avx2(void *context, size_t begin,   \
                                                            size_t end, uint32_t member) { \
        body(context, begin, end, member);                                                 \
    }                                                                                      \
    static void name(void *context, size_t begin, size_t end, uint32_t member) {           \
        if (cpu_has_avx2())                                                                \
            name##_avx2(context, begin, end, member);                                      \
        else                                                                               \
            body(context, begin, end, member);                                             \
    }
#else
#define VECTOR_WORK(name, body)                                                  \
    static void name(void *context, size_t begin, size_t end, uint32_t member) { \
        body(context, begin, end, member);                                       \
    }
#endif

void cpu_breed(struct machine *machine, const struct population *p);

/** Floats that `sources` needs. */
size_t cpu_sources_size(const struct population *p);
void cpu_sort_fronts(struct machine *machine, const struct population *p);
void cpu_find_nearest(struct machine *machine, const struct population *p, struct point_set points,
                      bool skip_self, uint64_t *nearest);
void cpu_sum_covers(struct machine *machine, const struct population *p, struct point_set targets,
                    struct point_set sources, const uint32_t *weights, uint32_t *sums);

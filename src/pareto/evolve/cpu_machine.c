#include "pareto/evolve/cpu.h"

#include <stdlib.h>

struct shared_work {
    struct cutoff *cutoff;
    team_work *work;
    void *context;
};

static void work_until_cutoff(void *context, size_t begin, size_t end, uint32_t member) {
    const struct shared_work *shared = context;
    if (!is_cut_off(shared->cutoff))
        shared->work(shared->context, begin, end, member);
}

void cpu_for(struct cpu_machine *cpu, size_t count, size_t grain, team_work *work, void *context) {
    if (!cpu->cutoff->passed)
        team_for(cpu->team, count, grain, work_until_cutoff,
                 &(struct shared_work){cpu->cutoff, work, context});
}

#define STEP_LOOP(name)                                                                 \
    static void loop_##name(void *context, size_t begin, size_t end, uint32_t member) { \
        const struct population p = *(const struct population *)context;                \
        (void)member;                                                                   \
        for (size_t i = begin; i < end; i++)                                            \
            step_##name(&p, (uint32_t)i);                                               \
    }
FOR_EACH_STEP(STEP_LOOP)

#define LOOP_NAME(name) loop_##name,

static void for_each(struct machine *machine, const struct population *p, enum step step,
                     uint32_t count) {
    static team_work *const loops[] = {FOR_EACH_STEP(LOOP_NAME)};
    size_t turns = step == STEP_draw_child || step == STEP_pack || step == STEP_export_child
                       ? p->variables
                   : step == STEP_challenge ? p->neighbour_count
                                            : 2;
    cpu_for(as_cpu(machine), count, grain_for(turns * p->objectives * 10), loops[step], (void *)p);
}

static void count_ahead(struct machine *machine, const struct population *p, uint64_t group) {
    struct keyed *queue = as_cpu(machine)->queue;
    uint32_t count = 0;
    if (as_cpu(machine)->cutoff->passed)
        return;
    for (uint32_t entry = p->state->contenders.begin; entry < p->state->contenders.end; entry++)
        queue[count++] = (struct keyed){p->keys[p->ranked[entry]], p->ranked[entry]};
    keyed_sort(queue, count);
    for (uint32_t at = 0, first = 0; at < count; at++) {
        if ((queue[at].key ^ queue[first].key) & group)
            first = at;
        p->places[queue[at].index] += at - first;
    }
}

static void partition(struct machine *machine, const struct population *p) {
    uint32_t members = 0;
    if (as_cpu(machine)->cutoff->passed)
        return;
    for (uint32_t row = 0; row < p->rows; row++)
        members += p->kept[row];
    for (uint32_t row = 0, before = 0; row < p->rows; before += p->kept[row++])
        p->order[p->kept[row] ? before : members + row - before] = row;
    p->state->members.end = members;
    p->state->generation++;
}

static void *allocate(struct machine *machine, const struct population *p, size_t size,
                      struct error *error) {
    struct cpu_machine *cpu = as_cpu(machine);
    cpu->memory = calloc(size, 1);
    cpu->sources = calloc(cpu_sources_size(p), sizeof *cpu->sources);
    cpu->queue = calloc(p->rows, sizeof *cpu->queue);
    cpu->spare_rows = calloc((size_t)team_size(cpu->team) * p->row_words, sizeof(float));
    bool ok =
        (cpu->memory && cpu->sources && cpu->queue && cpu->spare_rows) || out_of_memory(error);
    return ok ? cpu->memory : NULL;
}

static bool copy(struct machine *machine, void *to, const void *from, size_t size,
                 struct error *error) {
    (void)machine, (void)error;
    memcpy(to, from, size);
    return true;
}

static bool repeat(struct machine *machine, generation_function *generation,
                   const struct population *p, uint32_t count, struct error *error) {
    (void)error;
    for (uint32_t i = 0; i < count && !as_cpu(machine)->cutoff->passed; i++)
        generation(machine, p);
    return true;
}

static void close_machine(struct machine *machine) {
    struct cpu_machine *cpu = as_cpu(machine);
    free(cpu->memory);
    free(cpu->sources);
    free(cpu->queue);
    free(cpu->spare_rows);
    free(cpu);
}

struct machine *cpu_machine_open(struct team *team, struct cutoff *cutoff, struct error *error) {
    struct cpu_machine *cpu = calloc(1, sizeof *cpu);
    if (!cpu) {
        out_of_memory(error);
        return NULL;
    }
    cpu->team = team;
    cpu->cutoff = cutoff;
    cpu->machine = (struct machine){.lanes = 1,
                                    .allocate = allocate,
                                    .copy = copy,
                                    .repeat = repeat,
                                    .close = close_machine,
                                    .for_each = for_each,
                                    .breed = cpu_breed,
                                    .sort_fronts = cpu_sort_fronts,
                                    .find_nearest = cpu_find_nearest,
                                    .sum_covers = cpu_sum_covers,
                                    .count_ahead = count_ahead,
                                    .partition = partition};
    return &cpu->machine;
}

#ifndef MOCHILA_CUDA
struct machine *gpu_machine_open(int device, struct error *error) {
    (void)device;
    error_set(error, ERROR_INPUT, "this mochila was built without CUDA");
    return NULL;
}
#endif

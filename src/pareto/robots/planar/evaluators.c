#include "pareto/robots/planar/evaluators.h"

#include "backends/team.h"
#include "core/cpu.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum { WIDEST_VECTOR = 8 };

struct planar_cpu {
    struct evaluator evaluator;
    struct planar_job job;
    struct team *team;
    uint32_t next;
    double until;
    atomic_bool is_under_way;
    struct episode_room rooms[];
};

struct planar_job planar_job_for(const struct robot *robot, const struct starting_state *start) {
    struct planar_job job = {robot->task, robot->paper_inputs, robot->steps,
                             .model = robot->planar};
    for (int i = 0; i < MAX_JOINTS; i++) {
        job.start_q[i] = (float)start->positions[i];
        job.start_v[i] = (float)start->velocities[i];
    }
    return job;
}

static bool begin_episodes(struct evaluator *evaluator, struct error *error) {
    struct planar_cpu *cpu = (struct planar_cpu *)evaluator;
    (void)error;
    cpu->job.count = evaluator->batch.count;
    cpu->job.policies = evaluator->batch.variables;
    cpu->job.costs = evaluator->batch.costs;
    cpu->job.next = &cpu->next;
    cpu->next = 0;
    memset(cpu->rooms, 0, team_size(cpu->team) * sizeof *cpu->rooms);
    return true;
}

static void run_room(void *context, size_t room, size_t end, uint32_t member) {
    struct planar_cpu *cpu = context;
    (void)member;
    for (; room < end; room++)
        if (FASTEST(planar_episodes)(&cpu->job, &cpu->rooms[room], cpu->until))
            cpu->is_under_way = true;
}

static enum batch_state run_episodes(struct evaluator *evaluator, double until,
                                     struct error *error) {
    struct planar_cpu *cpu = (struct planar_cpu *)evaluator;
    (void)error;
    cpu->until = until;
    cpu->is_under_way = false;
    team_for(cpu->team, team_size(cpu->team), 1, run_room, cpu);
    return cpu->is_under_way ? BATCH_UNDER_WAY : BATCH_DONE;
}

static void close_episodes(struct evaluator *evaluator) {
    free(evaluator);
}

struct evaluator *planar_cpu_open(const struct planar_job *job, struct team *team,
                                  struct error *error) {
    struct planar_cpu *cpu = aligned_alloc(_Alignof(struct planar_cpu),
                                           sizeof *cpu + team_size(team) * sizeof *cpu->rooms);
    if (!cpu) {
        out_of_memory(error);
        return NULL;
    }
    *cpu = (struct planar_cpu){{begin_episodes, run_episodes, close_episodes,
                                .width = team_size(team) * WIDEST_VECTOR * EPISODES_PER_PLACE},
                               *job,
                               .team = team};
    return &cpu->evaluator;
}

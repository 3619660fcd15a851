/* The choice of a simulator, and the planar one on threads. */
#include "pareto/robots/simulators.h"

#include "core/cpu.h"
#include "pareto/search.h"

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

static struct evaluator *planar_cpu_open(const struct planar_job *job, struct team *team,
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

#ifndef MOCHILA_MUJOCO
const char *mujoco_version(void) {
    return NULL;
}
#endif

struct evaluator *simulator_open(const struct island *island, struct error *error) {
    const struct robot *robot = island->problem->robot;
    struct starting_state start =
        draw_starting_state(robot->task, robot->noisy, island->problem->robot_seed);
    if (robot->simulator == SIMULATOR_MUJOCO) {
#ifdef MOCHILA_MUJOCO
        return mujoco_open(robot, &start, island->team, error);
#else
        error_set(error, ERROR_INPUT, "this mochila was built without MuJoCo");
        return NULL;
#endif
    }
    struct planar_job job = planar_job_for(robot, &start);
#ifdef MOCHILA_CUDA
    if (island->device != NO_DEVICE)
        return planar_gpu_open(&job, island->device, error);
#endif
    return planar_cpu_open(&job, island->team, error);
}

/* A CPU thread's episodes, in vectors. It is compiled once for each instruction set. */
#include "pareto/robots/planar/episodes.h"

#include "core/clock.h"

enum { STEPS_BETWEEN_LOOKS = 64 };

struct held_episodes {
    struct episodes episodes;
    real weights[MAX_PLANAR_POLICY];
} __attribute__((may_alias));

_Static_assert(sizeof(struct held_episodes) <= sizeof(struct episode_room),
               "the room is too small");

#define STEP_FUNCTION(task)                                                                \
    static bool advance_##task(const struct planar_job *job, struct held_episodes *held) { \
        return advance_episodes(task, job, &held->episodes, held->weights);                \
    }
FOR_EACH_PLANAR_TASK(STEP_FUNCTION)

#define STEP_FUNCTION_NAME(task) advance_##task,

bool VARIANT(const struct planar_job *job, struct episode_room *room, double until) {
    static bool (*const steps[])(const struct planar_job *, struct held_episodes *) = {
        FOR_EACH_PLANAR_TASK(STEP_FUNCTION_NAME)};
    for (uint32_t step = 1; steps[job->task](job, (struct held_episodes *)room); step++)
        if (step % STEPS_BETWEEN_LOOKS == 0 && clock_seconds() >= until)
            return true;
    return false;
}

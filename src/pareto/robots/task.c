#include "pareto/robots/task.h"

#include "core/random.h"
#include "pareto/evolve/arithmetic.h"
#include "pareto/robots/real.h"

const struct task_names task_names[TASK_COUNT] = {
    {"mo-halfcheetah", "half_cheetah.xml", {"speed", "energy"}, {0, -291}},
    {"mo-hopper", "hopper.xml", {"speed", "height", "energy"}, {0, 0, -881}},
    {"mo-walker2d", "walker2d.xml", {"speed", "energy"}, {0, 0}},
    {"mo-swimmer", "swimmer.xml", {"speed", "energy"}, {0, -0.1}},
    {"mo-idp", "inverted_double_pendulum.xml", {"distance", "speed"}, {0, 0}},
    {"mo-reacher", "reacher.xml", {"distance", "energy"}, {-410, -2000}},
    {"mo-pusher", "pusher.xml", {"reach", "distance", "energy"}, {-2000, -1000, -7000}},
    {"mo-humanoid", "humanoid.xml", {"speed", "energy"}, {0, 0}},
    {"mo-standup", "humanoidstandup.xml", {"height", "energy"}, {0, -200}},
};

static double uniform(struct generator *generator, double low, double high) {
    return low + (high - low) * draw_fraction(generator);
}

static void add_uniform(struct generator *generator, double *numbers, int count, double limit) {
    for (int i = 0; i < count; i++)
        numbers[i] += uniform(generator, -limit, limit);
}

static void add_normal(struct generator *generator, double *numbers, int count, double deviation) {
    for (int i = 0; i < count; i++) {
        uint64_t bits = draw_word(generator);
        numbers[i] += deviation * normal_draw((uint32_t)bits, (uint32_t)(bits >> 32));
    }
}

static void place_target(struct generator *generator, double *target) {
    double distance = uniform(generator, 0, 0.2);
    struct turn bearing = turn_by((float)uniform(generator, 0, 2 * M_PI));
    target[0] = distance * bearing.cos;
    target[1] = distance * bearing.sin;
}

/* Not too near to the goal. */
static void place_object(struct generator *generator, double *object) {
    double y = uniform(generator, -0.3, -1e-6), x = uniform(generator, -0.2, 0.2);
    double stretch = fmax(1, 0.17 / sqrt(x * x + y * y));
    object[0] = stretch * y;
    object[1] = stretch * x;
}

struct starting_state draw_starting_state(enum robot_task task, bool noisy, uint64_t seed) {
    static const double noises[TASK_COUNT] = {0.1, 0.005, 0.005, 0.1, 0.01, 0.1, 0, 0.01, 0.01};
    struct starting_state start = {{0}, {0}};
    struct generator generator = generator_for(seed, UINT64_MAX);
    struct task_sizes sizes = sizes_of(task);
    double *q = start.positions, *v = start.velocities;
    if (task == REACHER)
        q[2] = 0.1, q[3] = -0.1;
    if (task == PUSHER)
        q[7] = -0.2, q[8] = 0.1;
    if (!noisy)
        return start;
    if (task == REACHER || task == PUSHER) {
        add_uniform(&generator, q, sizes.actions, noises[task]);
        add_uniform(&generator, v, sizes.actions, 0.005);
        (task == REACHER ? place_target : place_object)(&generator, q + sizes.actions);
    } else {
        add_uniform(&generator, q, sizes.positions, noises[task]);
        (task == CHEETAH || task == PENDULUM ? add_normal : add_uniform)(
            &generator, v, sizes.velocities, noises[task]);
    }
    return start;
}

#include "pareto/robots/robot.h"

#include "io/load.h"
#include "pareto/robots/brax_wheel.h"
#include "pareto/robots/mujoco_version.h"
#include "pareto/robots/planar/compile.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <zlib.h>

const char *const simulator_names[] = {"planar", "mujoco", NULL};
const char *const input_names[] = {"raw", "paper", NULL};

enum robot_setting { SET_INPUTS, SET_STEPS, SET_NOISE, SET_SIMULATOR, SET_MODEL, SETTING_COUNT };

/* Messages call each by what the user typed. */
static const char SET[] = "set ";
static const struct option_spec setting_specs[SETTING_COUNT] = {
    {"set inputs", .type = TYPE_CHOICE, .initial = "raw", .choices = input_names},
    {"set steps", .type = TYPE_WHOLE, .initial = "1000", .least = 1, .most = 1000000},
    {"set noise", .type = TYPE_WHOLE, .initial = "1", .most = 1},
    {"set simulator", .type = TYPE_CHOICE, .choices = simulator_names},
    {"set model", .type = TYPE_FILE},
};

enum robot_task find_task(const char *name) {
    enum robot_task task = 0;
    while (task < TASK_COUNT && strcasecmp(name, task_names[task].name) != 0)
        task++;
    return task;
}

static bool apply_setting(const char *text, struct option_value *values, struct error *error) {
    size_t length = strcspn(text, "=");
    for (enum robot_setting setting = 0; text[length] && setting < SETTING_COUNT; setting++) {
        const char *name = setting_specs[setting].name + strlen(SET);
        if (strlen(name) == length && strncmp(text, name, length) == 0)
            return option_set(&setting_specs[setting], text + length + 1, &values[setting], error);
    }
    return FAIL(error, ERROR_INPUT,
                "--set takes inputs=raw|paper, steps=N, noise=0|1, simulator=planar|mujoco or "
                "model=FILE, not \"%.60s\"",
                text);
}

static bool check_simulator(const struct robot *robot, struct error *error) {
    const char *name = task_names[robot->task].name;
    if (robot->simulator == SIMULATOR_PLANAR)
        return is_planar(robot->task) ||
               FAIL(error, ERROR_INPUT, "%s moves in three dimensions, and needs simulator=mujoco",
                    name);
    return mujoco_version() ||
           FAIL(error, ERROR_INPUT,
                "%s: this mochila was built without MuJoCo; install libmujoco-dev and build it "
                "again%s",
                name, is_planar(robot->task) ? ", or use simulator=planar" : "");
}

static bool read_own_model(struct robot *robot, const char *path, struct error *error) {
    struct source source;
    if (!source_load(&source, path, error))
        return false;
    snprintf(robot->model_name, sizeof robot->model_name, "%s", source.name);
    bool ok = source.size < sizeof robot->model ||
              FAIL(error, ERROR_INPUT, "%s: a model may have at most %d KiB", source.name,
                   MAX_MODEL_BYTES >> 10);
    if (ok)
        memcpy(robot->model, source.text, source.size);
    source_free(&source);
    return ok;
}

static bool read_model(struct robot *robot, const char *path, struct error *error) {
    snprintf(robot->model_name, sizeof robot->model_name, "%s", task_names[robot->task].file);
    if (path ? !read_own_model(robot, path, error)
             : !read_brax_model(robot->model_name, robot->model, sizeof robot->model, error))
        return false;
    struct source source = {robot->model_name, robot->model, .size = strlen(robot->model)};
    robot->model_checksum = (uint32_t)crc32_z(0, (const void *)source.text, source.size);
    return robot->simulator != SIMULATOR_PLANAR ||
           planar_model_read(&robot->planar, robot->task, &source, error);
}

struct robot *robot_load(enum robot_task task, struct option_value settings, struct error *error) {
    struct option_value values[SETTING_COUNT];
    struct robot *robot = calloc(1, sizeof *robot);
    bool ok = robot || out_of_memory(error);
    options_reset(setting_specs, SETTING_COUNT, values);
    for (uint32_t use = 0; ok && use < settings.use_count; use++)
        ok = apply_setting(settings.uses[use], values, error);
    if (ok) {
        robot->task = task;
        robot->simulator = values[SET_SIMULATOR].given
                               ? (enum simulator)values[SET_SIMULATOR].number
                           : is_planar(task) ? SIMULATOR_PLANAR
                                             : SIMULATOR_MUJOCO;
        robot->paper_inputs = values[SET_INPUTS].number;
        robot->noisy = values[SET_NOISE].number;
        robot->steps = (uint32_t)values[SET_STEPS].number;
        ok = check_simulator(robot, error) && read_model(robot, values[SET_MODEL].text, error);
    }
    options_free(values, SETTING_COUNT);
    if (!ok)
        free(robot);
    return ok ? robot : NULL;
}

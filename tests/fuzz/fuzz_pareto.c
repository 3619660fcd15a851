/* Knapsacks with several objectives, lists of points and of vectors, and robots' models.
 * tests/data/pareto has seeds. A small knapsack is also solved, since the search trusts whatever
 * its reader accepts. */
#include "core/clock.h"
#include "io/read.h"
#include "io/read_points.h"
#include "io/read_vectors.h"
#include "memory_file.h"
#include "pareto/pareto.h"
#include "pareto/robots/planar/compile.h"
#include "pareto/selections.h"
#include "reading.h"

#include <math.h>

static void solve_briefly(const struct input *knapsack, enum pareto_method method) {
    struct pareto_problem problem = knapsack_problem(knapsack);
    struct pareto_settings settings = {method,           1,
                                       MAX_OBJECTIVES,   .samples = method == PARETO_HYPE ? 10 : 0,
                                       .generations = 2, .time_limit = INFINITY};
    struct comm comm = comm_alone();
    struct session session;
    session_open(&session, &comm, (struct session_options){.hardware.backend = BACKEND_SERIAL});
    struct pareto_result result;
    struct error error;
    if (!pareto_solve(&session, &problem, settings, clock_seconds(), &result, &error) ||
        result.front.count == 0)
        abort();
    session_close(&session);
    pareto_result_free(&result);
}

static bool take_any(const void *context, uint32_t variable, double value, struct error *error) {
    (void)context, (void)variable, (void)value, (void)error;
    return true;
}

static void read_robot_files(const struct source *source, const char *path) {
    struct vectors vectors;
    struct planar_model model;
    struct error error;
    if (!read_vectors((struct vector_file){{.path = path}, 3, .check = take_any}, NULL, &vectors,
                      &error) &&
        error.kind != ERROR_INPUT)
        abort();
    free(vectors.at);
    for (enum robot_task task = 0; is_planar(task); task++)
        if (!planar_model_read(&model, task, source, &error) && error.kind != ERROR_INPUT)
            abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    struct source source = source_from(data, size);
    struct input_options options = {.decimals = AUTOMATIC_DECIMALS,
                                    .objectives = &(struct objective_columns){0}};
    struct input input;
    struct points points;
    struct error error;
    if (!read_points((struct sheet_file){.path = memory_file(data, size)}, 2,
                     (const char *[]){"f1", "f2"}, NULL, &points, &error) &&
        error.kind != ERROR_INPUT)
        abort();
    free(points.at);
    read_robot_files(&source, memory_file(data, size));
    bool ok = read_source(&source, &options, &(struct warnings){0}, &input, &error);
    if (!ok && error.kind != ERROR_INPUT)
        abort();
    if (ok && input.model.items <= 10)
        solve_briefly(&input, (enum pareto_method)(size % (PARETO_RVEA + 1)));
    input_free(&input);
    source_free(&source);
    return 0;
}

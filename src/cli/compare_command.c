/* The experiment of the robots' paper. Each run keeps a checkpoint in the folder, so the same
 * command goes on where it stopped. */
#include "api/pareto_options.h"
#include "api/ranks.h"
#include "cli/commands.h"
#include "cli/outputs.h"
#include "cli/signals.h"
#include "core/arrays.h"
#include "core/text.h"
#include "io/output.h"
#include "pareto/report/comparison.h"
#include "pareto/robots/robot.h"
#include "pareto/settings.h"

#include <inttypes.h>
#include <limits.h>

enum compare_option {
    /* These go to each run as they are. */
    COMPARE_PROBLEM,
    COMPARE_SET,
    COMPARE_OBJECTIVES,
    COMPARE_VARIABLES,
    COMPARE_HYPERVOLUME_FROM,
    COMPARE_POPULATION,
    COMPARE_GENERATIONS,
    /* The experiment's own. */
    COMPARE_METHODS,
    COMPARE_REPEATS,
    COMPARE_OUT,
    COMPARE_OPTION_COUNT
};

static const struct option_spec specs[COMPARE_OPTION_COUNT] = {
    {"problem", "NAME", TYPE_TEXT, .help = "such as mo-hopper or dtlz2"},
    {"set", "NAME=VALUE", TYPE_TEXT, .help = "a robot's inputs, steps, noise, simulator or model",
     .repeats = true},
    {"objectives", "M", TYPE_WHOLE, .help = "of DTLZ or LSMOP", .least = 1, .most = MAX_OBJECTIVES},
    {"variables", "D", TYPE_WHOLE, .help = "of DTLZ or LSMOP", .least = 1, .most = MAX_VARIABLES},
    {"hypervolume-from", "POINT", TYPE_TEXT, .help = "the corner, such as 0,-300"},
    {"population", "N", TYPE_WHOLE, .help = "of each run", .initial = "256", .least = 1,
     .most = UINT32_MAX},
    {"generations", "G", TYPE_WHOLE, .help = "of each run", .initial = "40", .least = 1,
     .most = 1000000},
    {"methods", "LIST", TYPE_TEXT, .help = "to compare", .initial = "nsga3,moead,hype,rvea,random"},
    {"repeats", "R", TYPE_WHOLE, .help = "runs of each method, each with the next seed",
     .initial = "3", .least = 1, .most = 1000},
    {"out", "DIR", TYPE_FILE, .help = "for the runs' results, the table and the plots"},
};

struct experiment {
    const struct arguments *arguments;
    struct comm *comm;
    const char *folder;
    struct front_comparison comparison;
};

struct compared_run {
    uint32_t method, seed;
    char stem[PATH_MAX - 32], label[48]; /* of its files, and of its progress */
    mochila_pareto *problem;
    mochila_front *front;
    struct display display;
};

static bool add_method(struct front_comparison *comparison, const char *name, size_t length,
                       struct error *error) {
    enum pareto_method method = 0;
    while (pareto_method_names[method] && (strlen(pareto_method_names[method]) != length ||
                                           strncmp(pareto_method_names[method], name, length) != 0))
        method++;
    bool ok = pareto_method_names[method] && is_evolutionary(method);
    for (uint32_t i = 0; i < comparison->method_count; i++)
        ok &= comparison->methods[i].method != method;
    if (!ok)
        return FAIL(error, ERROR_INPUT,
                    "--methods takes nsga3, moead, hype, rvea and random, once each, not \"%.*s\"",
                    (int)min_u64(length, 40), name);
    struct compared_method *added = &comparison->methods[comparison->method_count++];
    added->method = method;
    return NEW_ARRAY(added->rows, comparison->seeds * (comparison->generations + (size_t)1)) ||
           out_of_memory(error);
}

static bool plan(struct experiment *experiment, struct error *error) {
    const struct option_value *own = experiment->arguments->own;
    const char *problem = own[COMPARE_PROBLEM].text;
    if (!problem || !(experiment->folder = own[COMPARE_OUT].text) || !*experiment->folder)
        return FAIL(error, ERROR_INPUT, "give --problem NAME and --out DIR");
    enum robot_task task = find_task(problem);
    if (task == TASK_COUNT && experiment->comm->size > 1)
        return FAIL(error, ERROR_INPUT, "only a robot is compared on several ranks, not \"%.40s\"",
                    problem);
    experiment->comparison = (struct front_comparison){
        problem, task < TASK_COUNT ? task_names[task].objectives : NULL,
        experiment->arguments->options[OPTION_SEED].number, (uint32_t)own[COMPARE_REPEATS].number,
        .generations = (uint32_t)own[COMPARE_GENERATIONS].number};
    for (const char *name = own[COMPARE_METHODS].text;; name++) {
        size_t length = strcspn(name, ",");
        if (!add_method(&experiment->comparison, name, length, error))
            return false;
        if (!*(name += length))
            return true;
    }
}

/* A robot's one population is spread over the ranks, so their number changes no result. */
static bool set_up(const struct experiment *experiment, struct compared_run *run,
                   struct error *error) {
    const struct arguments *arguments = experiment->arguments;
    const struct front_comparison *comparison = &experiment->comparison;
    const char *method = pareto_method_names[comparison->methods[run->method].method];
    char seed[24], checkpoint[PATH_MAX];
    snprintf(seed, sizeof seed, "%" PRIu64, comparison->first_seed + run->seed);
    snprintf(run->stem, sizeof run->stem, "%s/%s-%s", experiment->folder, method, seed);
    snprintf(run->label, sizeof run->label, "%s, seed %s: ", method, seed);
    snprintf(checkpoint, sizeof checkpoint, "%s", run->stem);
    if (comparison->methods[run->method].method == PARETO_RVEA) /* which cannot be extended */
        text_append(checkpoint, sizeof checkpoint, "-of-%u", comparison->generations);
    text_append(checkpoint, sizeof checkpoint, ".checkpoint");
    const char *settings[][2] = {{"method", method},
                                 {"seed", seed},
                                 {"checkpoint", checkpoint},
                                 {"history", "yes"},
                                 {"spread", comparison->objective_names ? "yes" : "no"}};
    mochila_error *fault = &error->as_public;
    bool ok = mochila_pareto_create_empty(&run->problem, fault) == MOCHILA_OK &&
              pass_options(arguments, mochila_pareto_options(run->problem), error);
    for (size_t i = 0; ok && i < COUNT_OF(settings); i++)
        ok = mochila_pareto_set(run->problem, settings[i][0], settings[i][1], fault) == MOCHILA_OK;
    for (size_t i = 0; i < COMPARE_METHODS; i++) {
        const struct option_value *value = &arguments->own[i];
        for (uint32_t use = 0; ok && value->text && use < max_u32(value->use_count, 1); use++)
            ok = mochila_pareto_set(run->problem, specs[i].name,
                                    value->given ? value->uses[use] : value->text,
                                    fault) == MOCHILA_OK;
    }
    return ok && (experiment->comm->rank != MASTER ||
                  (mochila_pareto_load(run->problem, NULL, fault) == MOCHILA_OK &&
                   output_make_folder(experiment->folder, error)));
}

static void write_result(FILE *file, const void *content) {
    const struct compared_run *run = content;
    mochila_front_write(run->front, run->problem, MOCHILA_FORMAT_JSON, file, NULL);
}

static bool copy_front(const struct compared_run *run, struct points *points, struct error *error) {
    if (!points_create(points, mochila_front_size(run->front),
                       (uint32_t)mochila_pareto_objectives(run->problem), error))
        return false;
    for (size_t i = 0; i < points->count; i++)
        for (uint32_t k = 0; k < points->objectives; k++)
            point_at(points, i)[k] = mochila_front_objectives(run->front, i)[k];
    return true;
}

static bool record(struct experiment *experiment, const struct compared_run *run,
                   struct error *error) {
    struct front_comparison *comparison = &experiment->comparison;
    size_t count;
    const mochila_generation *rows = mochila_front_history(run->front, &count);
    if (mochila_front_stop(run->front) == MOCHILA_STOP_CANCELLED)
        return FAIL(error, ERROR_RUN, "interrupted; the same command goes on from here");
    if (count != comparison->generations + (size_t)1)
        return FAIL(
            error, ERROR_INPUT,
            "%.800s.checkpoint has a history of %zu generations, not %u; name another --out",
            run->stem, max_u64(count, 1) - 1, comparison->generations);
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s.json", run->stem);
    memcpy(compared_row(comparison, run->method, run->seed, 0), rows, count * sizeof *rows);
    return output_write(path, write_result, run, error) &&
           (run->seed > 0 || copy_front(run, &comparison->methods[run->method].front, error));
}

static bool run_one(struct experiment *experiment, uint32_t method, uint32_t seed,
                    struct error *error) {
    struct comm *comm = experiment->comm;
    struct compared_run run = {method, seed,
                               .display.quiet = experiment->arguments->options[OPTION_QUIET].given};
    bool ok = comm_agree(comm, set_up(experiment, &run, error), error);
    if (ok) {
        run.display.prefix = run.label;
        run.display.unshown_improvement = true;
        mochila_options_on_progress(mochila_pareto_options(run.problem), display_front_progress,
                                    &run.display);
        ok = mochila_pareto_solve_on(&(mochila_ranks){comm}, run.problem, &run.front,
                                     &error->as_public) == MOCHILA_OK;
        display_clear_bar();
        ok = ok && comm_agree(comm, comm->rank != MASTER || record(experiment, &run, error), error);
    }
    mochila_front_free(run.front);
    mochila_pareto_free(run.problem);
    return ok;
}

static bool deliver(const struct experiment *experiment, struct error *error) {
    bool saved = save_comparison(&experiment->comparison, experiment->folder, error);
    print_comparison(stdout, &experiment->comparison);
    if (saved)
        printf("\nThe plots, history.csv and each run's result are in %s.\n", experiment->folder);
    return saved && finish_output(error);
}

static bool run_compare(const struct arguments *arguments, struct comm *comm, struct error *error) {
    struct experiment experiment = {arguments, .comm = comm};
    struct front_comparison *comparison = &experiment.comparison;
    bool leads = comm->rank == MASTER;
    bool ok = comm_agree(
        comm, plan(&experiment, error) && (!leads || check_gnuplot("compare", error)), error);
    catch_stop_signals();
    for (uint32_t seed = 0; ok && seed < comparison->seeds; seed++)
        for (uint32_t method = 0; ok && method < comparison->method_count; method++)
            ok = run_one(&experiment, method, seed, error);
    ok = ok && comm_agree(comm, !leads || deliver(&experiment, error), error);
    for (uint32_t i = 0; i < comparison->method_count; i++) {
        free(comparison->methods[i].rows);
        free(comparison->methods[i].front.at);
    }
    return ok;
}

const struct command compare_command = {
    "compare",
    "",
    "Run pareto's methods on a problem over several seeds, and plot them",
    .shared =
        SHARED(SEED) | SHARED(BACKEND) | SHARED(THREADS) | SHARED(MEMORY_LIMIT) | SHARED(QUIET),
    .own = specs,
    .own_count = COMPARE_OPTION_COUNT,
    .run_on_all = run_compare,
};

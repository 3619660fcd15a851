#include "study/run/runner.h"

#include "core/clock.h"
#include "core/dictionary.h"
#include "core/random.h"
#include "session/advice.h"
#include "session/losses.h"
#include "study/caveats.h"
#include "study/run/cluster.h"
#include "study/store/folder.h"
#include "study/thesis.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_WARNINGS = 64, MOST_FAILED_CARDS = 3 };

struct study_runner {
    const struct study_plan *plan;
    const struct study_hooks *hooks;
    struct study *study;
    struct cluster cluster;
    struct folder folder;
    double checkpoint_seconds, start, last_answer;
    size_t runs_before; /* from earlier launches */
    bool interrupted;
    struct dictionary warned;
    /* The run in progress. */
    struct request request;
    struct run run;
    bool out_of_memory;
    bool lacks_ranks, lost_card;
};

/* Every repeat would give the same warnings again. */
static void warn_once(const char *message, void *context) {
    struct study_runner *runner = context;
    uint32_t known = runner->warned.count;
    if (known < MOST_WARNINGS && dictionary_add(&runner->warned, message, strlen(message)) >= known)
        warn_user(runner->hooks->warnings, "%s", message);
}

static int note_progress(const mochila_progress *progress, void *context) {
    struct study_runner *runner = context;
    struct run *run = &runner->run;
    if (!progress->improved || run->done)
        return 0;
    if (merit_of(instance_of(runner->study, run->setting), run->value) < runner->request.target)
        run->best_seconds = progress->seconds;
    run->value = progress->value;
    runner->out_of_memory |= !study_add_improvement(
        runner->study, (struct improvement){run->setting, run->repeat, progress->seconds,
                                            progress->best_iteration, progress->value});
    return 0;
}

static bool note_result(const struct result *result, void *context, struct error *error) {
    struct study_runner *runner = context;
    struct run *run = &runner->run;
    double now = clock_seconds(), reports = (double)result->reports;
    run->done = true;
    run->seconds = now - runner->request.start;
    run->overhead_seconds = runner->request.start - runner->last_answer;
    runner->last_answer = now;
    const struct study_instance *instance = instance_of(runner->study, run->setting);
    int64_t target = runner->request.target;
    if (has_solution(result)) {
        if (min_i64(merit_of(instance, run->value), target) < min_i64(result->value, target))
            run->best_seconds = run->seconds;
        run->value = in_own_sign(&instance->data.objectives[0], result->value);
    } else {
        run->best_seconds = NAN;
    }
    run->iterations = result->iterations;
    run->best_iteration = result->best_iteration;
    run->stop = result->stop;
    run->prepare_seconds = result->prepare_seconds;
    run->search_seconds = result->search_seconds;
    run->reports = result->reports;
    run->master_seconds = result->master_seconds;
    run->range_iterations = reports > 0 ? (double)result->iterations / reports : (double)NAN;
    run->range_seconds = reports > 0 ? result->range_seconds / reports : (double)NAN;
    run->checkpoint_seconds = runner->checkpoint_seconds;
    for (uint32_t rank = 0; rank < result->rank_count; rank++)
        runner->lost_card |= result->ranks[rank].gpu_failed;
    return !runner->out_of_memory || out_of_memory(error);
}

/* Leaves the outcome in runner->run, unless it is interrupted or lacks ranks. */
static bool solve_once(struct study_runner *runner, uint32_t index, uint32_t repeat, bool warm_up,
                       struct error *error) {
    const struct study *study = runner->study;
    const struct protocol *protocol = &study->protocol;
    const struct study_instance *instance = instance_of(study, index);
    struct setting *setting = &study->settings[index];
    runner->lost_card = false;
    if ((runner->lacks_ranks = !cluster_can_run(&runner->cluster, setting)))
        return true;
    struct rank_group *group = cluster_group(&runner->cluster, setting, protocol->placement, error);
    if (!group || (runner->interrupted |= atomic_load(&runner->hooks->canceller->requested)))
        return group != NULL;
    setting->oversubscribed |= group->use.oversubscribed;
    struct session_options options = {
        {setting->backend, setting->threads, setting->blocks, setting->block_size},
        protocol->memory_limit,
        runner->hooks->canceller,
        .warnings = {warn_once, runner},
        .on_progress = warm_up ? NULL : note_progress,
        .progress_context = runner};
    struct request *request = &runner->request;
    *request = (struct request){
        .method = setting->method,
        .form = form_of(method_search(setting->search)),
        .seed = protocol->seed + repeat,
        .iterations = setting->iterations,
        .time_limit = isnan(protocol->time_limit) ? (double)INFINITY : protocol->time_limit,
        .target = instance->target == NO_VALUE ? NO_TARGET : merit_of(instance, instance->target),
        .schedule = protocol->schedule,
        .context = runner,
        .range_size = protocol->range_size,
        .search_limit = warm_up ? runner->plan->warm_up : 0};
    memcpy(request->settings, setting->options, sizeof request->settings);
    runner->run = (struct run){.number = (uint32_t)study->runs_done + 1,
                               .setting = index,
                               .repeat = repeat,
                               .nodes = group->use.nodes,
                               .cores = group->use.cores,
                               .oversubscribed = group->use.oversubscribed,
                               .value = NO_VALUE};
    struct error fault;
    bool ok = cluster_solve(&runner->cluster, group, options, &instance->data, request, note_result,
                            &fault);
    runner->interrupted = runner->run.stop == STOP_SIGNAL;
    return ok || FAIL(error, fault.kind, "%s, %s: %.800s", instance->label, setting->label,
                      fault.message);
}

static bool has_runs_left(const struct study *study, uint32_t setting) {
    for (uint32_t repeat = 0; repeat < study->repeats; repeat++)
        if (!study_run(study, setting, repeat)->done)
            return true;
    return false;
}

/* This also finds a setting that cannot run, before anything is written. */
static bool warm_up(struct study_runner *runner, struct error *error) {
    const struct study *study = runner->study;
    for (uint32_t i = 0; i < study->setting_count && !runner->interrupted; i++)
        if (has_runs_left(study, i) && !solve_once(runner, i, study->repeats, true, error))
            return false;
    warn_of_oversubscription(study, runner->hooks->warnings);
    return true;
}

void shuffle_settings(uint64_t seed, uint32_t repeat, uint32_t *order, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        uint32_t draw = random_block(seed, repeat, UINT32_MAX, i).v[0];
        uint32_t place = take_digit(&draw, i + 1);
        order[i] = place < i ? order[place] : i;
        order[place] = i;
    }
}

/* A run in which a rank fell silent, or a card failed, has taken the wrong time. */
static bool solve_undisturbed(struct study_runner *runner, uint32_t setting, uint32_t repeat,
                              struct error *error) {
    struct study *study = runner->study;
    size_t first_improvement = study->improvement_count;
    uint64_t seen = 0;
    for (int failed_cards = 0;; failed_cards += runner->lost_card) {
        if (failed_cards == MOST_FAILED_CARDS)
            return FAIL(error, ERROR_RUN, "%s: a GPU has failed in %d tries of one run",
                        study->settings[setting].label, MOST_FAILED_CARDS);
        comm_presence_changed(runner->cluster.world, &seen);
        bool ok = solve_once(runner, setting, repeat, false, error);
        bool was_hit = comm_presence_changed(runner->cluster.world, &seen) || runner->lost_card;
        if (!ok || runner->interrupted || was_hit)
            study->improvement_count = first_improvement;
        if (!ok || runner->interrupted || runner->lacks_ranks || !was_hit)
            return ok;
    }
}

static bool record_run(struct study_runner *runner, uint32_t setting, uint32_t repeat,
                       struct error *error) {
    struct study *study = runner->study;
    size_t first_improvement = study->improvement_count;
    bool ok = solve_undisturbed(runner, setting, repeat, error);
    study->runs_left_out += runner->lacks_ranks;
    if (!ok || runner->interrupted || runner->lacks_ranks)
        return ok;
    study_add_run(study, runner->run);
    ok = journal_add(&runner->folder.journal, study, &runner->run, first_improvement, error);
    double seconds = runner->last_answer - runner->start;
    double pace = seconds / (double)(study->runs_done - runner->runs_before);
    runner->hooks->observe(study, seconds, pace * (double)(study_size(study) - study->runs_done),
                           runner->hooks->context);
    return ok;
}

static bool run_the_rest(struct study_runner *runner, struct error *error) {
    struct study *study = runner->study;
    uint32_t *order = calloc(study->setting_count, sizeof *order), most_items = 0;
    bool ok = order || out_of_memory(error);
    for (uint32_t i = 0; i < study->instance_count; i++)
        most_items = max_u32(most_items, study->instances[i].items);
    runner->checkpoint_seconds = folder_time_checkpoint(&runner->folder, most_items);
    runner->hooks->observe(study, 0, INFINITY, runner->hooks->context);
    runner->runs_before = study->runs_done;
    runner->start = runner->last_answer = clock_seconds();
    for (uint32_t repeat = 0; ok && repeat < study->repeats && !runner->interrupted; repeat++) {
        shuffle_settings(study->protocol.seed, repeat, order, study->setting_count);
        for (uint32_t i = 0; ok && i < study->setting_count && !runner->interrupted; i++)
            ok = study_run(study, order[i], repeat)->done ||
                 record_run(runner, order[i], repeat, error);
    }
    free(order);
    warn_of_lost_ranks(runner->cluster.world, runner->hooks->warnings);
    return ok;
}

static bool expand_grid(struct study_runner *runner, struct error *error) {
    const struct cluster *cluster = &runner->cluster;
    const char *no_gpu =
        cluster->locations[MASTER].sees_gpu ? NULL : cluster->summaries[MASTER].gpu_trouble;
    struct grid grid = runner->plan->grid;
    if (runner->study->protocol.preset == PRESET_THESIS) {
        thesis_grid(!no_gpu, &grid);
        if (no_gpu)
            warn_user(runner->hooks->warnings, "the thesis's GPU rows are left out: %s", no_gpu);
    }
    if (no_gpu && list_has(&grid.backends, BACKEND_CUDA))
        return FAIL(error, ERROR_INPUT, "--backend cuda: no usable GPU: %s", no_gpu);
    if (list_has(&grid.backends, BACKEND_AUTO))
        advise_on_failed_gpus(cluster->summaries, cluster->world->size,
                              &(struct warnings){warn_once, runner});
    return grid_expand(&grid, cluster->world->size, cluster_rank_cores(cluster), runner->study,
                       error);
}

static bool direct_runs(struct study_runner *runner, struct error *error) {
    struct study *study = runner->study;
    const struct warnings *warnings = runner->hooks->warnings;
    folder_recall_forms(&runner->folder, study);
    bool ok = cluster_describe(&runner->cluster, study->launches, error) &&
              expand_grid(runner, error) && plan_set_targets(runner->plan, study, error) &&
              folder_inspect(&runner->folder, study, warnings, error);
    /* A launch that has nothing to run is not recorded. */
    if (ok && study->runs_done == study_size(study))
        study_launch_free(&study->launches[--study->launch_count]);
    ok = ok && warm_up(runner, error) && folder_open(&runner->folder, study, warnings, error) &&
         run_the_rest(runner, error);
    folder_close(&runner->folder);
    return ok;
}

bool study_execute(struct comm *world, const struct study_plan *plan,
                   const struct study_hooks *hooks, struct study *study, struct error *error) {
    struct study_runner runner = {plan, hooks, study, .folder.path = plan->folder};
    bool wants_gpus = plan->protocol.preset == PRESET_THESIS ||
                      list_has(&plan->grid.backends, BACKEND_CUDA) ||
                      list_has(&plan->grid.backends, BACKEND_AUTO);
    bool ok = cluster_open(&runner.cluster, world, wants_gpus, error);
    if (ok && world->rank == MASTER)
        ok = direct_runs(&runner, error);
    else if (ok)
        cluster_serve(&runner.cluster, hooks->canceller);
    cluster_close(&runner.cluster);
    dictionary_free(&runner.warned);
    return comm_agree(world, ok, error);
}

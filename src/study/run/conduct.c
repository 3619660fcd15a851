#include "study/run/conduct.h"

#include "core/clock.h"
#include "core/dictionary.h"
#include "core/random.h"
#include "session/advice.h"
#include "study/notes.h"
#include "study/run/cluster.h"
#include "study/store/folder.h"
#include "study/thesis.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_WARNINGS = 64 };

struct conductor {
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
};

/* Every repeat would give the same warnings again. */
static void warn_once(const char *message, void *context) {
    struct conductor *conductor = context;
    uint32_t known = conductor->warned.count;
    if (known < MOST_WARNINGS &&
        dictionary_add(&conductor->warned, message, strlen(message)) >= known)
        warn_user(conductor->hooks->warnings, "%s", message);
}

static void note_progress(const struct progress *progress, void *context) {
    struct conductor *conductor = context;
    struct run *run = &conductor->run;
    if (!progress->improved || run->done)
        return;
    if (run->value < conductor->request.target)
        run->best_seconds = progress->seconds;
    run->value = progress->value;
    conductor->out_of_memory |= !study_add_improvement(
        conductor->study, (struct improvement){run->setting, run->repeat, progress->seconds,
                                               progress->best_iteration, progress->value});
}

static bool note_result(const struct result *result, void *context, struct error *error) {
    struct conductor *conductor = context;
    struct run *run = &conductor->run;
    double now = clock_seconds(), reports = (double)result->reports;
    run->done = true;
    run->seconds = now - conductor->request.start;
    run->overhead_seconds = conductor->request.start - conductor->last_answer;
    conductor->last_answer = now;
    if (min_i64(run->value, conductor->request.target) <
        min_i64(result->value, conductor->request.target))
        run->best_seconds = run->seconds;
    run->value = result->value;
    run->iterations = result->iterations;
    run->best_iteration = result->best_iteration;
    run->stop = result->stop;
    run->prepare_seconds = result->prepare_seconds;
    run->search_seconds = result->search_seconds;
    run->reports = result->reports;
    run->master_seconds = result->master_seconds;
    run->range_iterations = reports > 0 ? (double)result->iterations / reports : (double)NAN;
    run->range_seconds = reports > 0 ? result->range_seconds / reports : (double)NAN;
    run->checkpoint_seconds = conductor->checkpoint_seconds;
    return !conductor->out_of_memory || out_of_memory(error);
}

/* Leaves the outcome in conductor->run, unless it is interrupted. */
static bool solve_once(struct conductor *conductor, uint32_t index, uint32_t repeat, bool warm_up,
                       struct error *error) {
    const struct study *study = conductor->study;
    const struct protocol *protocol = &study->protocol;
    const struct setting *setting = &study->settings[index];
    struct crew *crew = cluster_crew(&conductor->cluster, setting, protocol->placement, error);
    if (!crew ||
        (conductor->interrupted |= atomic_load(&conductor->hooks->interruption->requested)))
        return crew != NULL;
    struct session_options options = {
        {setting->backend, setting->threads, setting->blocks, setting->block_size},
        protocol->memory_limit,
        conductor->hooks->interruption,
        .warnings = {warn_once, conductor}};
    struct request *request = &conductor->request;
    *request = (struct request){.method = setting->method,
                                .seed = protocol->seed + repeat,
                                .iterations = setting->iterations,
                                .time_limit = isnan(protocol->time_limit) ? (double)INFINITY
                                                                          : protocol->time_limit,
                                .target = subject_of(study, index)->target,
                                .schedule = protocol->schedule,
                                .observe = warm_up ? NULL : note_progress,
                                .context = conductor,
                                .range_size = protocol->range_size,
                                .search_limit = warm_up ? conductor->plan->warm_up : 0};
    memcpy(request->settings, setting->options, sizeof request->settings);
    conductor->run = (struct run){.number = (uint32_t)study->runs_done + 1,
                                  .setting = index,
                                  .repeat = repeat,
                                  .nodes = crew->seating.nodes,
                                  .cores = crew->seating.cores,
                                  .oversubscribed = crew->seating.oversubscribed,
                                  .value = -1};
    struct error fault;
    bool ok = cluster_solve(&conductor->cluster, crew, options, subject_of(study, index)->data,
                            request, note_result, &fault);
    conductor->interrupted = conductor->run.stop == STOP_SIGNAL || !conductor->cluster.serving;
    return ok || FAIL(error, fault.kind, "%s, %s: %.800s", subject_of(study, index)->label,
                      setting->label, fault.message);
}

static bool has_runs_left(const struct study *study, uint32_t setting) {
    for (uint32_t repeat = 0; repeat < study->repeats; repeat++)
        if (!study_run(study, setting, repeat)->done)
            return true;
    return false;
}

/* It also meets whatever a setting cannot do, before anything is written. */
static bool warm_up(struct conductor *conductor, struct error *error) {
    const struct study *study = conductor->study;
    for (uint32_t i = 0; i < study->setting_count && !conductor->interrupted; i++)
        if (has_runs_left(study, i) && !solve_once(conductor, i, study->repeats, true, error))
            return false;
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

static bool record_run(struct conductor *conductor, uint32_t setting, uint32_t repeat,
                       struct error *error) {
    struct study *study = conductor->study;
    size_t first_improvement = study->improvement_count;
    bool ok = solve_once(conductor, setting, repeat, false, error);
    if (!ok || conductor->interrupted) {
        study->improvement_count = first_improvement;
        return ok;
    }
    study_add_run(study, conductor->run);
    ok = journal_add(&conductor->folder.journal, study, &conductor->run, first_improvement, error);
    double seconds = conductor->last_answer - conductor->start;
    double pace = seconds / (double)(study->runs_done - conductor->runs_before);
    conductor->hooks->observe(study, seconds, pace * (double)(study_size(study) - study->runs_done),
                              conductor->hooks->context);
    return ok;
}

static bool run_the_rest(struct conductor *conductor, struct error *error) {
    struct study *study = conductor->study;
    uint32_t *order = calloc(study->setting_count, sizeof *order), most_items = 0;
    bool ok = order || out_of_memory(error);
    for (uint32_t i = 0; i < study->subject_count; i++)
        most_items = max_u32(most_items, study->subjects[i].items);
    conductor->checkpoint_seconds = folder_time_checkpoint(&conductor->folder, most_items);
    conductor->hooks->observe(study, 0, INFINITY, conductor->hooks->context);
    conductor->runs_before = study->runs_done;
    conductor->start = conductor->last_answer = clock_seconds();
    for (uint32_t repeat = 0; ok && repeat < study->repeats && !conductor->interrupted; repeat++) {
        shuffle_settings(study->protocol.seed, repeat, order, study->setting_count);
        for (uint32_t i = 0; ok && i < study->setting_count && !conductor->interrupted; i++)
            ok = study_run(study, order[i], repeat)->done ||
                 record_run(conductor, order[i], repeat, error);
    }
    free(order);
    return ok;
}

static bool expand_grid(struct conductor *conductor, struct error *error) {
    const struct cluster *cluster = &conductor->cluster;
    const char *no_gpu =
        cluster->seats[MASTER].sees_gpu ? NULL : cluster->summaries[MASTER].gpu_trouble;
    struct grid grid = conductor->plan->grid;
    if (conductor->study->protocol.preset == PRESET_THESIS) {
        thesis_grid(!no_gpu, &grid);
        if (no_gpu)
            warn_user(conductor->hooks->warnings, "the thesis's GPU rows are left out: %s", no_gpu);
    }
    if (no_gpu && list_has(&grid.backends, BACKEND_CUDA))
        return FAIL(error, ERROR_INPUT, "--backend cuda: no usable GPU: %s", no_gpu);
    if (list_has(&grid.backends, BACKEND_AUTO))
        advise_on_failed_gpus(cluster->summaries, cluster->world->size,
                              &(struct warnings){warn_once, conductor});
    return grid_expand(&grid, cluster->world->size, cluster_rank_cores(cluster), conductor->study,
                       error);
}

static bool form_crews(struct conductor *conductor, struct error *error) {
    const struct study *study = conductor->study;
    for (uint32_t i = 0; i < study->setting_count; i++) {
        const struct crew *crew = cluster_crew(&conductor->cluster, &study->settings[i],
                                               study->protocol.placement, error);
        if (!crew)
            return false;
        study->settings[i].oversubscribed |=
            crew->seating.oversubscribed && has_runs_left(study, i);
    }
    note_crowding(study, conductor->hooks->warnings);
    return true;
}

static bool lead(struct conductor *conductor, struct error *error) {
    struct study *study = conductor->study;
    const struct warnings *warnings = conductor->hooks->warnings;
    bool ok = cluster_describe(&conductor->cluster, study->sittings, error) &&
              expand_grid(conductor, error) && plan_aim(conductor->plan, study, error) &&
              folder_inspect(&conductor->folder, study, warnings, error);
    /* A launch that has nothing to run is no part of the record. */
    if (ok && study->runs_done == study_size(study))
        sitting_free(&study->sittings[--study->sitting_count]);
    ok = ok && form_crews(conductor, error) && warm_up(conductor, error) &&
         folder_open(&conductor->folder, study, warnings, error) && run_the_rest(conductor, error);
    folder_close(&conductor->folder);
    return ok;
}

bool study_conduct(struct comm *world, const struct study_plan *plan,
                   const struct study_hooks *hooks, struct study *study, struct error *error) {
    struct conductor conductor = {plan, hooks, study, .folder.path = plan->folder};
    bool wants_gpus = plan->protocol.preset == PRESET_THESIS ||
                      list_has(&plan->grid.backends, BACKEND_CUDA) ||
                      list_has(&plan->grid.backends, BACKEND_AUTO);
    bool ok = cluster_open(&conductor.cluster, world, wants_gpus, error);
    if (ok && world->rank == MASTER)
        ok = lead(&conductor, error);
    else if (ok)
        cluster_serve(&conductor.cluster, hooks->interruption);
    cluster_close(&conductor.cluster);
    dictionary_free(&conductor.warned);
    return comm_agree(world, ok, error);
}

/* A short try of the core settles ordinary instances. The rest are reduced, and then the two
 * programmes take turns, by counts of work, until one of them finishes. */
#include "methods/dp/prove.h"

#include "backends/gpu.h"
#include "methods/dp/cardinality.h"
#include "methods/dp/core.h"
#include "methods/dp/journal.h"
#include "methods/dp/reduction.h"
#include "methods/dp/two_lists.h"
#include "methods/method.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    FIRST_TRY_WORK = 30000, /* and as many states again for each item: */
    FIRST_TRY_ITEM_WORK = 20,
    QUICK_WORK = 2500000,
    QUICK_ITEMS = 100000,    /* the most that a quick proof sorts */
    HEAD_START = 1000000,    /* of the core, which is the better on all but the hardest instances */
    LEAST_SHARE = 12,        /* neither programme gets less than one part in this many */
    FORECAST_WORK = 2000000, /* between two forecasts */
};

struct run_state {
    const struct proof *proof;
    unsigned programmes;
    struct dp_context dp;
    struct dp_reduction reduction;
    struct standing standing; /* without the fixed value */
    int64_t reported;         /* the best whole value that the caller has */
    uint64_t next_report;
    uint64_t timed_work, next_forecast;
    double timed_since; /* when the work was `timed_work`, or 0 */
    struct word_cursor saved;
    struct core core;
    struct two_lists lists;
    int64_t scouting_aim;
    bool core_lives, lists_live;
};

static enum proof_end failure(const struct run_state *run) {
    return must_stop(run->proof->brake) ? PROOF_STOPPED : PROOF_OUT_OF_MEMORY;
}

static bool report_taken(struct run_state *run) {
    struct solution solution;
    if (!dp_reduction_expand(&run->reduction, &solution))
        return false;
    run->reported = solution.value;
    run->proof->found(run->proof->context, solution);
    return true;
}

static bool report_core(struct run_state *run) {
    int64_t fixed = run->reduction.fixed_value, found = run->core.found.value;
    bool ok = !run->core_lives || found < 0 || fixed + found <= run->reported ||
              (core_solution(&run->core, dp_reduction_blank(&run->reduction)) && report_taken(run));
    int64_t bound = max_i64(run->standing.bound, run->standing.best);
    if (bound <= INT64_MAX - fixed)
        run->proof->bounded(run->proof->context, fixed + bound);
    return ok;
}

/* Its best solution is traced first, as the other programme builds on that value. */
static bool retire_core(struct run_state *run) {
    bool ok = report_core(run);
    if (run->core_lives)
        core_close(&run->core);
    run->core_lives = false;
    return ok;
}

static void retire_lists(struct run_state *run) {
    if (run->lists_live)
        two_lists_close(&run->lists);
    run->lists_live = false;
}

/* The turn goes to the programme that looks cheaper in all. */
static bool is_cores_turn(const struct run_state *run) {
    if (!run->core_lives || !run->lists_live)
        return run->core_lives;
    uint64_t core = run->core.work + run->core.list.count, lists = run->lists.work;
    if (core < (run->dp.eager ? 0 : HEAD_START) + lists / LEAST_SHARE)
        return true;
    return lists > core / LEAST_SHARE && (double)core + core_work_left(&run->core) <
                                             (double)lists + two_lists_work_left(&run->lists);
}

/* Where the gap is many times what a typical piece can lose, a first round keeps only states within
 * one such loss of the relaxation. It is cheap, and its join often finds the optimum, against which
 * the full round then prunes far more. Returns the value that it aims at, or -1 for no such round.
 */
static int64_t scouting_aim(struct problem *problem, int64_t best) {
    struct split split = split_pieces(problem, NULL);
    double loss = 0;
    for (uint32_t i = 0; i < problem->count; i++)
        loss += fmax(loss_if_flipped(&split, problem->pieces[i]), 0) / problem->count;
    return (double)split.bound - (double)best > 4 * loss + 4 ? split.bound - (int64_t)loss : -1;
}

static bool step_lists(struct run_state *run) {
    struct standing *standing = &run->standing;
    int64_t improvement = next_value(&run->reduction.problem, standing->best);
    int64_t wanted = max_i64(improvement, run->scouting_aim), value;
    if (!two_lists_are_complete(&run->lists))
        return two_lists_step(&run->lists, wanted);
    if (!(wanted > improvement ? report_core(run) : retire_core(run)) ||
        !two_lists_finish(&run->lists, improvement, dp_reduction_blank(&run->reduction), &value) ||
        (value >= 0 && !report_taken(run)))
        return false;
    standing->best = max_i64(standing->best, run->reported - run->reduction.fixed_value);
    standing->bound = min_i64(standing->bound, max_i64(standing->best, wanted - 1));
    run->scouting_aim = -1;
    uint64_t work = run->lists.work;
    bool ok = two_lists_open(&run->lists, &run->dp, run->lists.problem);
    run->lists.work = work;
    return ok;
}

static void tell_progress(const struct run_state *run, double done, double seconds_left) {
    run->proof->progressed(run->proof->context, (struct proof_progress){"exact", done, seconds_left,
                                                                        .uses_cards = true});
}

/* Only a guess, as it takes the lists to stay as long as they are. */
static void forecast(struct run_state *run) {
    uint64_t work = run->dp.work;
    double now = clock_seconds();
    double left = fmin(run->core_lives ? core_work_left(&run->core) : (double)INFINITY,
                       run->lists_live ? two_lists_work_left(&run->lists) : (double)INFINITY);
    run->next_forecast = work + FORECAST_WORK;
    if (run->timed_since == 0) {
        run->timed_since = now;
        run->timed_work = work;
        return;
    }
    double pace = (now - run->timed_since) / (double)(work - run->timed_work);
    tell_progress(run, (double)work / ((double)work + left), left * pace);
}

/* When memory runs out for one programme, the other gets all of it. */
static enum proof_end take_turns(struct run_state *run, uint64_t budget) {
    struct dp_context *dp = &run->dp;
    while (!is_settled(&run->reduction.problem, run->standing)) {
        if (!run->core_lives && !run->lists_live)
            return failure(run);
        if (dp->work >= budget)
            return PROOF_GAVE_UP;
        if (dp->work >= run->next_forecast && !is_replaying(dp))
            forecast(run);
        bool by_core = is_cores_turn(run);
        if (!(by_core ? core_step(&run->core) : step_lists(run))) {
            if (must_stop(run->proof->brake))
                return PROOF_STOPPED;
            if (!by_core)
                retire_lists(run);
            else if (!retire_core(run))
                return failure(run);
        }
        if (run->core_lives && run->core.work >= run->next_report) {
            run->next_report = 3 * run->core.work;
            if (!report_core(run))
                return failure(run);
        }
    }
    return PROOF_COMPLETE;
}

static enum proof_end run_programmes(struct run_state *run, unsigned programmes, uint64_t budget) {
    struct problem *problem = &run->reduction.problem, copy = *problem;
    size_t size = (size_t)problem->count * sizeof *problem->pieces;
    run->core_lives = programmes & USE_CORE;
    run->next_report = QUICK_WORK;
    if (run->core_lives && !core_open(&run->core, &run->dp, problem, &run->standing))
        retire_core(run);
    copy.pieces = programmes & USE_TWO_LISTS ? malloc(size + 1) : NULL;
    if ((run->lists_live = copy.pieces != NULL)) {
        memcpy(copy.pieces, problem->pieces, size);
        run->scouting_aim = scouting_aim(&copy, run->standing.best);
        if (!two_lists_open(&run->lists, &run->dp, copy))
            retire_lists(run);
    }
    enum proof_end end = take_turns(run, budget);
    retire_lists(run);
    free(copy.pieces);
    if (!retire_core(run) ||
        (end == PROOF_COMPLETE && run->reported < run->reduction.fixed_value + run->standing.best))
        return failure(run);
    return end;
}

static bool reduce(struct run_state *run) {
    struct dp_reduction *reduction = &run->reduction;
    struct standing *standing = &run->standing;
    int64_t fixed = reduction->fixed_value;
    if (!dp_reduction_decide(reduction, run->reported) || must_stop(run->proof->brake))
        return false;
    standing->best = max_i64(run->reported - reduction->fixed_value, -1);
    /* Bundles hide how many items a solution has, so that bound comes first. */
    struct split split = split_pieces(&reduction->problem, NULL);
    standing->bound = min_i64(standing->bound - (reduction->fixed_value - fixed),
                              surplus_bound(&reduction->problem, &split));
    standing->bound = min_i64(
        standing->bound, cardinality_bound(&run->dp, &reduction->problem, &split, standing->best));
    return !must_stop(run->proof->brake) && dp_reduction_bundle(reduction);
}

static enum proof_end run_stages(struct run_state *run) {
    uint64_t count = run->reduction.problem.count;
    bool quick = run->proof->effort == EFFORT_QUICK;
    if (run->programmes & USE_CORE && !run->dp.eager) {
        enum proof_end end =
            run_programmes(run, USE_CORE, FIRST_TRY_WORK + FIRST_TRY_ITEM_WORK * count);
        if (end == PROOF_COMPLETE || end == PROOF_STOPPED || (quick && count > QUICK_ITEMS))
            return end;
    }
    if (run->programmes & USE_REDUCTIONS && !reduce(run))
        return failure(run);
    if (quick)
        return run_programmes(run, run->programmes, run->dp.work + QUICK_WORK);
    journal_begin(&run->dp, run->saved);
    run->next_forecast = run->dp.work + FORECAST_WORK;
    return run_programmes(run, run->programmes, UINT64_MAX);
}

static enum proof_end attempt(struct run_state *run, const struct instance *instance) {
    enum proof_end end = PROOF_OUT_OF_MEMORY;
    if (dp_reduction_open(&run->reduction, instance)) {
        run->standing = (struct standing){max_i64(run->reported - run->reduction.fixed_value, -1),
                                          run->reduction.problem.total_value};
        end = run_stages(run);
    }
    if (run->timed_since > 0 && end == PROOF_COMPLETE)
        tell_progress(run, 1, 0);
    if (run->timed_since > 0 && end == PROOF_OUT_OF_MEMORY)
        tell_progress(run, 0, INFINITY);
    dp_reduction_close(&run->reduction);
    dp_close(&run->dp);
    return end;
}

enum proof_end prove_single(const struct instance *instance, struct solution start,
                            unsigned programmes, const struct device_lists *gpu,
                            const struct proof *proof) {
    struct run_state anew = {
        proof,
        programmes,
        {proof, programmes & USE_EAGERLY, .memory_left = proof->memory_limit, .gpu = gpu},
        .next_forecast = UINT64_MAX,
        .reported = start.found ? start.value : -1}; /* the programmes' values are never negative */
    struct run_state resumed = anew, on_cores = anew;
    on_cores.dp.device_failed = true;
    resumed.saved = proof->saved;
    if (start.found)
        proof->found(proof->context, start);
    enum proof_end end = attempt(&resumed, instance);
    if (resumed.dp.journal.mismatched)
        end = attempt(&anew, instance);
    return resumed.dp.has_lost_list || anew.dp.has_lost_list ? attempt(&on_cores, instance) : end;
}

static enum proof_end prove(const struct search *search, struct solution start,
                            const struct proof *proof) {
    return prove_single(search->instance, start, ALL_PROGRAMMES, IF_CUDA(&lists_on_gpu), proof);
}

const struct prover dp_prover = {
    .revision = 1, .leads = true, .wants_knapsack = true, .prove = prove};

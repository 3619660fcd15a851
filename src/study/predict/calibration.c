#include "study/predict/predict.h"

#include "master/policy.h"

#include <math.h>

/* For a folder where no checkpoint could be timed. */
static const double USUAL_CHECKPOINT_SECONDS = 0.001;

/* The journal does not tell a learning method's planning from its reports, which are taken to cost
 * at most what docs/performance.md measures for a method that does not learn. */
static const double USUAL_REPORT_SECONDS = 11e-6;

struct run_totals {
    double runs, iterations, reports, epochs;
    double search, rank_seconds; /* the second over all ranks */
    double work, service, start;
    double answering; /* the master's time, once for each rank that may wait for it */
    double checkpoints, checkpoint_seconds;
};

static double epochs_planned(const struct learning *learning, uint64_t iterations) {
    uint64_t finished = 0;
    for (uint64_t step = 1U << 30; step > 0; step /= 2)
        finished += learning->span(finished + step).first <= iterations ? step : 0;
    return (double)(finished + OPEN_EPOCHS);
}

static void add_runs(struct run_totals *totals, const struct study *study, uint32_t setting) {
    double ranks = study->settings[setting].ranks;
    const struct learning *learning = setting_learning(&study->settings[setting]);
    for (uint32_t repeat = 0; repeat < study->repeats; repeat++) {
        const struct run *run = study_run(study, setting, repeat);
        if (!run->done || run->reports == 0 || run->iterations == 0 || !(run->range_seconds > 0) ||
            !(run->search_seconds > 0) || !(run->master_seconds >= 0) ||
            !(run->prepare_seconds >= 0))
            continue;
        totals->runs++;
        totals->epochs += learning ? epochs_planned(learning, run->iterations) : 0;
        totals->iterations += (double)run->iterations;
        totals->reports += (double)run->reports;
        totals->search += run->search_seconds;
        totals->rank_seconds += run->search_seconds * ranks;
        totals->work += run->range_seconds * (double)run->reports;
        totals->service += run->master_seconds;
        totals->answering += ranks > 1 ? ranks * run->master_seconds : 0;
        totals->start += run->prepare_seconds;
        totals->checkpoints += run->checkpoint_seconds > 0;
        totals->checkpoint_seconds += run->checkpoint_seconds > 0 ? run->checkpoint_seconds : 0;
    }
}

/* The runs on the most ranks measure waiting best, as rank 0, which sends no messages to
 * itself, has the least weight there. */
struct family_totals {
    struct run_totals all, smallest, largest;
    uint32_t fewest_ranks, most_ranks;
};

static struct family_totals gather(const struct study *study, uint32_t setting, uint32_t below,
                                   bool with_crowded) {
    struct family_totals family = {0};
    for (uint32_t i = setting; i < study->settings[setting].family_end; i++) {
        struct run_totals own = {0};
        uint32_t ranks = study->settings[i].ranks;
        if (ranks < below && (with_crowded || !study->settings[i].oversubscribed))
            add_runs(&own, study, i);
        if (own.runs == 0)
            continue;
        if (family.all.runs == 0) {
            family.fewest_ranks = ranks;
            family.smallest = own;
        }
        family.most_ranks = ranks;
        family.largest = own;
        add_runs(&family.all, study, i);
    }
    return family;
}

/* A rank with a GPU and threads works on two ranges at once, and counts as one twice as fast. */
static double work_per_range(const struct run_totals *totals) {
    return fmin(totals->work, totals->rank_seconds) / totals->reports;
}

/* What the ranks lose for each range, less what the model puts down to the master. */
static double wait_per_range(const struct run_totals *totals) {
    return fmax((totals->rank_seconds - totals->work - totals->answering) / totals->reports, 0);
}

bool calibrate(const struct study *study, uint32_t setting, uint32_t below,
               const struct warnings *warnings, struct calibration *calibration) {
    struct family_totals family = {0};
    bool crowded = false;
    for (int attempt = 0; attempt < 4 && family.all.runs == 0; attempt++) {
        crowded = attempt >= 2;
        family = gather(study, setting, attempt % 2 ? UINT32_MAX : below, crowded);
    }
    const struct run_totals *all = &family.all, *largest = &family.largest;
    if (all->runs == 0)
        return false;
    *calibration = (struct calibration){
        .setting = setting,
        .fewest_ranks = family.fewest_ranks,
        .most_ranks = family.most_ranks,
        .crowded = crowded,
        .rate = all->iterations / all->reports / work_per_range(all),
        .wait = wait_per_range(largest),
        .wait_alone = wait_per_range(&family.smallest),
        .service = fmax(largest->service / largest->reports, 1e-9),
        .checkpoint = all->checkpoints > 0 ? all->checkpoint_seconds / all->checkpoints
                                           : USUAL_CHECKPOINT_SECONDS,
        .start = fmax(all->start / all->runs, 1e-6)};
    calibration->interval = policy_checkpoint_interval(0, calibration->checkpoint, false);
    if (largest->epochs > 0) {
        calibration->service = fmin(calibration->service, USUAL_REPORT_SECONDS);
        calibration->planning =
            fmax(largest->service - calibration->service * largest->reports, 0) / largest->epochs;
    }
    const char *instance = instance_of(study, setting)->label;
    if (crowded)
        warn_user(warnings, "%s: the prediction rests on oversubscribed runs, and will be too low",
                  instance);
    if (family.most_ranks == 1)
        warn_user(warnings,
                  "%s: the prediction rests on runs of one rank, which send no messages; a study "
                  "with --ranks 1,2,4 measures their cost",
                  instance);
    if (all->checkpoints == 0)
        warn_user(warnings, "%s: no checkpoint was timed, so the prediction takes one as %g s",
                  instance, USUAL_CHECKPOINT_SECONDS);
    return true;
}

double measured_throughput(const struct study *study, uint32_t setting, uint32_t ranks,
                           bool with_crowded) {
    struct run_totals totals = {0};
    for (uint32_t i = setting; i < study->settings[setting].family_end; i++)
        if (study->settings[i].ranks == ranks &&
            (with_crowded || !study->settings[i].oversubscribed))
            add_runs(&totals, study, i);
    return totals.runs > 0 ? totals.iterations / totals.search : (double)NAN;
}

#include "study/analysis.h"

#include "study/statistics/estimates.h"

enum { SAMPLES = 5 };

static void observe(struct sample *sample, const struct run *run, double value, bool censored,
                    double work) {
    sample->at[sample->count++] = (struct observation){value, censored, run->repeat, work};
}

static void add_run(const struct study *study, const struct run *run, struct summary *summary) {
    const struct study_instance *instance = instance_of(study, run->setting);
    bool has_target = instance->target != NO_VALUE;
    int64_t merit = merit_of(instance, run->value);
    bool hit = goal_of(instance) != NO_VALUE && merit >= merit_of(instance, goal_of(instance));
    double done = (double)run->iterations;
    summary->runs++;
    summary->nodes = max_u32(summary->nodes, run->nodes);
    summary->ran_out_time |= run->stop == STOP_TIME;
    summary->counts_work &=
        !has_target && done > 0 && (run->stop == STOP_ITERATIONS || run->stop == STOP_TIME);
    summary->best = merit > merit_of(instance, summary->best) ? run->value : summary->best;
    observe(&summary->times, run, run->seconds, (has_target && !hit) || missed_proof(study, run),
            done);
    if (run->value != NO_VALUE)
        observe(&summary->values, run, in_user_units(instance, (double)run->value), false, done);
    if (done > 0)
        observe(&summary->paces, run, run->seconds / done, false, 1);
    if (goal_of(instance) == NO_VALUE)
        return;
    /* A run with no target goes on after it has met the optimum. */
    bool went_on = hit && !has_target && run->best_seconds > 0;
    observe(&summary->to_goal, run, went_on ? run->best_seconds : run->seconds, !hit,
            hit && run->best_iteration != NO_ITERATION ? (double)run->best_iteration + 1 : done);
}

static double deviation(const struct study_instance *instance, double value) {
    double optimum = in_user_units(instance, (double)instance->optimum);
    if (instance->optimum == NO_VALUE || isnan(value))
        return NAN;
    return value == optimum
               ? 0
               : 100 * (instance->minimised ? value - optimum : optimum - value) / fabs(optimum);
}

/* A run that used up its iterations needed more of them than any hit, however early it stopped. So
 * it counts as censored after the last hit. Otherwise Kaplan and Meier's curve would pass its
 * weight to the slower hits, and overstate the share of runs that hit. */
static void trace_curve(struct summary *summary) {
    double last_hit = 0;
    for (size_t i = 0; i < summary->to_goal.count; i++)
        if (!summary->to_goal.at[i].censored)
            last_hit = fmax(last_hit, summary->to_goal.at[i].value);
    for (size_t i = 0; i < summary->to_goal.count; i++) {
        struct observation run = summary->to_goal.at[i];
        run.value = run.censored ? fmax(run.value, last_hit) : run.value;
        summary->curve.at[summary->curve.count++] = run;
    }
}

static void summarise(struct analysis *analysis, uint32_t setting) {
    const struct study *study = analysis->study;
    const struct study_instance *instance = instance_of(study, setting);
    struct summary *summary = &analysis->summaries[setting];
    *summary =
        (struct summary){.counts_work = true, .best = NO_VALUE, .p_time = NAN, .p_value = NAN};
    struct sample *samples[SAMPLES] = {&summary->times, &summary->paces, &summary->values,
                                       &summary->to_goal, &summary->curve};
    for (size_t i = 0; i < SAMPLES; i++)
        samples[i]->at = analysis->observations + ((size_t)setting * SAMPLES + i) * study->repeats;
    for (uint32_t repeat = 0; repeat < study->repeats; repeat++)
        if (study_run(study, setting, repeat)->done)
            add_run(study, study_run(study, setting, repeat), summary);
    trace_curve(summary);
    for (size_t i = 0; i < SAMPLES; i++)
        sample_sort(*samples[i]);
    summary->median =
        median_estimate(instance->target != NO_VALUE ? summary->curve : summary->times,
                        &summary->median_confidence);
    summary->mean = mean_estimate(summary->times);
    summary->mean.low = summary->mean.low < 0 ? 0 : summary->mean.low;
    summary->rate = 1 / sample_median(summary->paces);
    summary->mean_value = mean_estimate(summary->values);
    summary->mean_deviation = deviation(instance, summary->mean_value.value);
    summary->best_deviation =
        summary->values.count ? deviation(instance, in_user_units(instance, (double)summary->best))
                              : (double)NAN;
    summary->success = share_estimate(sample_events(summary->to_goal), summary->to_goal.count);
    summary->fit = exponential_fit(summary->to_goal);
    summary->fit_distance = exponential_distance(summary->fit, summary->curve);
}

static bool is_plainer(const struct setting *a, const struct setting *b) {
    if ((a->backend == BACKEND_CUDA) != (b->backend == BACKEND_CUDA))
        return b->backend == BACKEND_CUDA;
    if (setting_workers(a) != setting_workers(b))
        return setting_workers(a) < setting_workers(b);
    static const int order[] = {
        [BACKEND_SERIAL] = 0, [BACKEND_THREADS] = 1, [BACKEND_AUTO] = 2, [BACKEND_CUDA] = 3};
    return order[a->backend] < order[b->backend];
}

static void choose_references(const struct study *study, uint32_t index, struct summary *summary) {
    const struct study_instance *instance = instance_of(study, index);
    const struct setting *settings = study->settings, *setting = &settings[index];
    summary->baseline = index;
    for (uint32_t other = instance->first_setting + instance->setting_count;
         other-- > instance->first_setting;) {
        if (same_search(&settings[other], setting) &&
            !is_plainer(&settings[summary->baseline], &settings[other]))
            summary->baseline = other;
    }
    bool cpu_only = setting->backend == BACKEND_SERIAL || setting->backend == BACKEND_THREADS;
    summary->peer = cpu_only ? summary->baseline : setting->family;
}

static void ratio_of_centres(struct sample first, struct sample second, const void *by_mean,
                             double *ratio) {
    *ratio = *(const bool *)by_mean ? sample_mean(first) / sample_mean(second)
                                    : sample_median(first) / sample_median(second);
}

/* Comparing times per iteration is right for strong scaling, weak scaling and time limits alike. */
static bool speedup_over(const struct analysis *analysis, uint32_t base, uint32_t setting,
                         struct interval *speedup, struct error *error) {
    const struct summary *theirs = &analysis->summaries[base],
                         *ours = &analysis->summaries[setting];
    if (base == setting) {
        *speedup = (struct interval){isfinite(ours->mean.value) ? 1 : (double)NAN, NAN, NAN};
        return true;
    }
    bool by_mean = instance_of(analysis->study, setting)->target != NO_VALUE;
    bool by_pace = theirs->counts_work && ours->counts_work;
    return bootstrap((struct statistics){ratio_of_centres, &by_mean, 1},
                     by_pace ? theirs->paces : theirs->times, by_pace ? ours->paces : ours->times,
                     speedup, error);
}

static bool scale(struct analysis *analysis, uint32_t setting, struct error *error) {
    const struct study *study = analysis->study;
    struct summary *summary = &analysis->summaries[setting];
    choose_references(study, setting, summary);
    if (!speedup_over(analysis, summary->baseline, setting, &summary->speedup, error))
        return false;
    struct interval own = summary->speedup;
    if (summary->peer != summary->baseline &&
        !speedup_over(analysis, summary->peer, setting, &own, error))
        return false;
    double workers = setting_workers(&study->settings[setting]) /
                     setting_workers(&study->settings[summary->peer]);
    bool stands_alone = summary->peer == setting && summary->baseline != setting;
    summary->efficiency = stands_alone ? no_estimate()
                                       : (struct interval){own.value / workers, own.low / workers,
                                                           own.high / workers};
    summary->serial_fraction =
        study->protocol.weak
            ? no_estimate()
            : (struct interval){karp_flatt(own.value, workers), karp_flatt(own.high, workers),
                                karp_flatt(own.low, workers)};
    return true;
}

static struct comparison compare(const struct analysis *analysis, uint32_t first, uint32_t second,
                                 bool values) {
    const struct summary *a = &analysis->summaries[first], *b = &analysis->summaries[second];
    struct comparison comparison = {first, second, .measure = MEASURE_SECONDS};
    if (values) {
        comparison.measure = MEASURE_VALUE;
        comparison.test = mann_whitney(a->values, b->values);
    } else if (sample_events(a->times) + sample_events(b->times) < a->runs + b->runs) {
        comparison.test = log_rank(a->times, b->times);
    } else if (a->counts_work && b->counts_work && (a->ran_out_time || b->ran_out_time)) {
        comparison.measure = MEASURE_PACE;
        comparison.test = mann_whitney(a->paces, b->paces);
    } else {
        comparison.test = mann_whitney(a->times, b->times);
    }
    return comparison;
}

static void note_p(struct summary *summary, uint32_t other, const struct comparison *pair) {
    if (summary->baseline == other)
        *(pair->measure == MEASURE_VALUE ? &summary->p_value : &summary->p_time) = pair->corrected;
}

static size_t pairs_of(const struct study_instance *instance) {
    return (size_t)instance->setting_count * (instance->setting_count - 1) / 2;
}

static bool compare_all(struct analysis *analysis, const struct study_instance *instance,
                        bool values, struct error *error) {
    struct comparison *family = analysis->comparisons + analysis->comparison_count;
    double **p;
    if (!NEW_IN(&analysis->arena, p, pairs_of(instance)))
        return out_of_memory(error);
    size_t count = 0;
    uint32_t end = instance->first_setting + instance->setting_count;
    for (uint32_t first = instance->first_setting; first < end; first++) {
        for (uint32_t second = first + 1; second < end; second++, count++) {
            family[count] = compare(analysis, first, second, values);
            family[count].corrected = family[count].test.p;
            p[count] = &family[count].corrected;
        }
    }
    holm_adjust(p, count);
    for (size_t i = 0; i < count; i++) {
        note_p(&analysis->summaries[family[i].first], family[i].second, &family[i]);
        note_p(&analysis->summaries[family[i].second], family[i].first, &family[i]);
    }
    analysis->comparison_count += count;
    return true;
}

static double mean_overhead(const struct study *study) {
    double sum = 0, count = 0;
    for (const struct run *run = study->runs; run < study->runs + study_size(study); run++) {
        if (run->done && !isnan(run->overhead_seconds)) {
            sum += run->overhead_seconds;
            count++;
        }
    }
    return sum / count;
}

bool analyse(const struct study *study, struct analysis *analysis, struct error *error) {
    size_t pairs = 0;
    for (uint32_t i = 0; i < study->instance_count; i++)
        pairs += pairs_of(&study->instances[i]);
    *analysis = (struct analysis){study, .mean_overhead = mean_overhead(study)};
    bool ok = (NEW_IN(&analysis->arena, analysis->summaries, study->setting_count) &&
               NEW_IN(&analysis->arena, analysis->comparisons, 2 * pairs) &&
               NEW_IN(&analysis->arena, analysis->observations, SAMPLES * study_size(study))) ||
              out_of_memory(error);
    for (uint32_t i = 0; ok && i < study->setting_count; i++)
        summarise(analysis, i);
    for (uint32_t i = 0; ok && i < study->setting_count; i++)
        ok = scale(analysis, i, error);
    for (uint32_t i = 0; ok && i < study->instance_count; i++)
        ok = compare_all(analysis, &study->instances[i], false, error) &&
             compare_all(analysis, &study->instances[i], true, error);
    return ok;
}

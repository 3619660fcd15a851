/* The sections on how soon runs find good values: measured, then predicted. */
#include "study/labels.h"
#include "study/report/plot.h"
#include "study/report/sections.h"
#include "study/report/tables.h"
#include "study/statistics/estimates.h"

#include <stdlib.h>

enum { CURVE_POINTS = 64 };

static const double SHORTEST_LINE = 1.2; /* its ends' ratio, on an axis of times */

static uint32_t plotted_instances(const struct study *study) {
    return min_u32(study->instance_count, MOST_PLOTTED_INSTANCES);
}

static const char *goal_name(const struct study_instance *instance) {
    return instance->target != NO_VALUE ? "target" : "optimum";
}

/* Evenly spaced on a logarithmic axis. */
static double point_between(double first, double last, int index) {
    return index == CURVE_POINTS - 1 ? last
                                     : first * pow(last / first, index / (CURVE_POINTS - 1.0));
}

static void add_distribution(struct plot *plot, const struct summary *summary, uint32_t colour,
                             const char *title) {
    struct sample sample = summary->curve;
    if (sample.count == 0)
        return;
    double last = sample.at[sample.count - 1].value;
    struct survival point = survival_start();
    plot_series(plot, MARK_STEPS, colour, title);
    plot_point(plot, sample.at->value, 0);
    while (survival_step(sample, &point))
        plot_point(plot, point.time, 1 - point.share);
    plot_point(plot, last, 1 - point.share);
    plot_series(plot, MARK_CROSSES, colour, "");
    point = survival_start();
    for (size_t i = 0; i < sample.count; i++) {
        if (sample.at[i].censored)
            plot_point(plot, sample.at[i].value, 1 - point.share);
        else if (i >= point.passed)
            survival_step(sample, &point);
    }
    plot_series(plot, MARK_DASHES, colour, "");
    for (int i = 0; i < CURVE_POINTS; i++) {
        double time = point_between(summary->fit.shift, last, i);
        plot_point(plot, time, exponential_chance(summary->fit, time));
    }
}

static struct text_table fit_table(const struct analysis *analysis) {
    const struct study *study = analysis->study;
    bool ms = in_milliseconds(analysis);
    double factor = ms ? 1000 : 1;
    struct text_table table = {
        .titles = {"Setting", "Hits", "Censored", ms ? "Shift, ms" : "Shift, s",
                   ms ? "Scale, ms" : "Scale, s", ms ? "Mean, ms" : "Mean, s", "Distance"}};
    const struct study_instance *headed = NULL;
    for (uint32_t i = 0; i < study->setting_count; i++) {
        const struct summary *summary = &analysis->summaries[i];
        if (!has_times_to_goal(analysis, i))
            continue;
        if (headed != instance_of(study, i))
            head_instance(&table, headed = instance_of(study, i));
        table_cell(&table, "%s", study->settings[i].label);
        table_cell(&table, "%zu", sample_events(summary->to_goal));
        table_cell(&table, "%zu", summary->to_goal.count - sample_events(summary->to_goal));
        table_number(&table, summary->fit.shift * factor);
        table_number(&table, summary->fit.scale * factor);
        table_number(&table, exponential_mean(summary->fit, 1) * factor);
        table_number(&table, summary->fit_distance);
    }
    return table;
}

void write_times_to_target(struct page *page, const struct analysis *analysis) {
    const struct study *study = analysis->study;
    struct text_table table = fit_table(analysis);
    if (table.cell_count == 0 && !table.failed)
        return;
    page_section(
        page, "Time to target",
        study->instances->target != NO_VALUE
            ? NULL
            : "The target is the known optimum, and the time is that at which rank 0 first "
              "heard of it, which is at the end of a range of iterations, 4 ms or more. "
              "<code>--target optimum</code> times it more closely.");
    for (uint32_t i = 0; i < plotted_instances(study); i++) {
        const struct study_instance *instance = &study->instances[i];
        struct plot plot;
        plot_open(&plot, page, "time-to-target", i + 1, (struct axis){"Time, s", AXIS_LOG},
                  (struct axis){"Share of runs at the target", AXIS_SHARE});
        for (uint32_t k = 0; k < instance->setting_count; k++)
            add_distribution(&plot, &analysis->summaries[instance->first_setting + k], k,
                             study->settings[instance->first_setting + k].label);
        plot_close(&plot,
                   "Time to the %s on %s. Steps are measured, dashes are the fitted shifted "
                   "exponentials, and crosses are runs that were stopped without a hit, none drawn "
                   "before the last hit.",
                   goal_name(instance), instance->label);
    }
    page_table(
        page,
        "The shifted exponentials, by maximum likelihood with censoring. The distance is the "
        "largest gap between the fitted and the measured curve; chance alone seldom brings "
        "it above 1.1 over the root of the number of runs.",
        table);
}

/* Each run's best merit at each time; INT64_MIN if it has no record. False if none has. */
static bool trace_runs(const struct study *study, uint32_t setting, double times[CURVE_POINTS],
                       int64_t (*values)[CURVE_POINTS], double *starts) {
    const struct improvement *at, *end = study->improvements + study->improvement_count;
    double first = 0, last = 0;
    for (uint32_t repeat = 0; repeat < study->repeats; repeat++)
        starts[repeat] = INFINITY;
    for (at = study->improvements; at < end; at++)
        if (at->setting == setting)
            starts[at->repeat] = fmin(starts[at->repeat], at->seconds);
    for (uint32_t repeat = 0; repeat < study->repeats; repeat++) {
        if (isfinite(starts[repeat])) {
            first = fmax(first, starts[repeat]);
            last = fmax(last, study_run(study, setting, repeat)->seconds);
        }
    }
    for (int i = 0; i < CURVE_POINTS; i++) {
        times[i] = point_between(first, fmax(first, last), i);
        for (uint32_t repeat = 0; repeat < study->repeats; repeat++)
            values[repeat][i] = INT64_MIN;
    }
    for (at = study->improvements; at < end; at++)
        for (int i = 0; at->setting == setting && i < CURVE_POINTS; i++)
            if (at->seconds <= times[i])
                values[at->repeat][i] = max_i64(values[at->repeat][i],
                                                merit_of(instance_of(study, setting), at->value));
    return first > 0;
}

static void add_convergence(struct plot *plot, const struct study *study, uint32_t setting,
                            uint32_t colour, double reference) {
    double times[CURVE_POINTS], *starts = calloc(study->repeats, sizeof *starts);
    int64_t(*values)[CURVE_POINTS] = calloc(study->repeats, sizeof *values);
    if (!starts || !values)
        out_of_memory(&plot->page->error);
    bool traced = starts && values && trace_runs(study, setting, times, values, starts);
    /* Runs of a single range report one value, whose line would be too short to see. */
    bool brief = traced && times[CURVE_POINTS - 1] < SHORTEST_LINE * times[0];
    plot_series(plot, brief ? MARK_POINTS : MARK_LINE, colour, study->settings[setting].label);
    for (int i = brief ? CURVE_POINTS - 1 : 0; traced && i < CURVE_POINTS; i++) {
        double shortfall = 0, count = 0;
        for (uint32_t repeat = 0; repeat < study->repeats; repeat++) {
            shortfall += values[repeat][i] != INT64_MIN ? reference - (double)values[repeat][i] : 0;
            count += values[repeat][i] != INT64_MIN;
        }
        plot_point(plot, times[i], reference != 0 ? 100 * shortfall / count / fabs(reference) : 0);
    }
    free(starts);
    free(values);
}

void write_convergence(struct page *page, const struct analysis *analysis) {
    const struct study *study = analysis->study;
    if (study->improvement_count == 0 || study->protocol.preset != PRESET_NONE)
        return;
    page_section(page, "Convergence", NULL);
    for (uint32_t i = 0; i < plotted_instances(study); i++) {
        const struct study_instance *instance = &study->instances[i];
        const struct summary *summaries = &analysis->summaries[instance->first_setting];
        bool known = instance->optimum != NO_VALUE;
        int64_t reference = merit_of(instance, instance->optimum);
        for (uint32_t k = 0; !known && k < instance->setting_count; k++)
            reference = max_i64(reference, merit_of(instance, summaries[k].best));
        if (reference == INT64_MIN)
            continue;
        struct plot plot;
        plot_open(&plot, page, "convergence", i + 1, (struct axis){"Time, s", AXIS_LOG},
                  (struct axis){known ? "Short of the optimum, %" : "Short of the best found, %",
                                AXIS_FROM_ZERO});
        for (uint32_t k = 0; k < instance->setting_count; k++)
            add_convergence(&plot, study, instance->first_setting + k, k, (double)reference);
        plot_close(&plot, "The best value so far on %s, as a mean over the repeats.",
                   instance->label);
    }
}

/* Returns the forecast after those of the first's family. */
static const struct forecast *add_family(struct plot *plot, const struct analysis *analysis,
                                         const struct forecast *first, uint32_t colour) {
    const struct study *study = analysis->study;
    const struct forecast *at, *end = first;
    double base_seconds = sample_mean(analysis->summaries[first->base].to_goal);
    while (end < analysis->forecasts + analysis->forecast_count && end->base == first->base)
        end++;
    char measured[LABEL_SIZE], predicted[LABEL_SIZE];
    label_family(study, &study->settings[first->base], true, measured);
    label_family(study, &study->settings[first->base], true, predicted);
    label_add(measured, "measured");
    label_add(predicted, "predicted");
    plot_series(plot, MARK_POINTS, colour, measured);
    plot_point(plot, study->settings[first->base].ranks, 1);
    for (at = first; at < end; at++)
        plot_point(plot, at->ranks, base_seconds / at->measured_seconds);
    plot_series(plot, MARK_BAND, colour, predicted);
    plot_point(plot, study->settings[first->base].ranks, 1);
    for (at = first; at < end; at++)
        plot_estimate(plot, at->ranks, at->speedup);
    return end;
}

void write_forecasts(struct page *page, const struct analysis *analysis) {
    const struct study *study = analysis->study;
    const struct forecast *next = analysis->forecasts, *end = next + analysis->forecast_count;
    if (next == end)
        return;
    page_section(
        page, "Predictions: time to target on more ranks",
        "<b>These are not measurements.</b> The first hit of <i>k</i> independent searches, each a "
        "shifted exponential, has the same shift and a <i>k</i>th of the scale (Aiex, Resende and "
        "Ribeiro). The shift is here the time of a run with no iterations, from a line through the "
        "runs' iterations and times, and it goes on growing with each doubling of the ranks as it "
        "did in the study. The model takes cores to be as fast together as alone, and trajectories "
        "to be independent, which those of a method that learns are not: read it as the best to "
        "hope for.");
    for (uint32_t i = 0; i < plotted_instances(study) && next < end; i++) {
        struct plot plot;
        double base = study->settings[next->base].ranks;
        plot_open(&plot, page, "predicted-speedup", i + 1, (struct axis){"Ranks", AXIS_COUNTS},
                  (struct axis){"Speed-up of the mean time", AXIS_DOUBLINGS});
        for (uint32_t colour = 0; next < end && study->settings[next->base].instance == i; colour++)
            next = add_family(&plot, analysis, next, colour);
        plot_series(&plot, MARK_GUIDE, 0, "ideal");
        if (plot.series_count > 0) {
            plot_point(&plot, base, 1);
            plot_point(&plot, plot.most[0], plot.most[0] / base);
        }
        plot_close(&plot, "Predicted speed-up to the %s on %s, in its 95%% interval.",
                   goal_name(&study->instances[i]), study->instances[i].label);
    }
    page_table(page,
               "Predictions, with 95% intervals. Where the study also ran on those ranks, the "
               "prediction comes from fewer and the measurement checks it.",
               forecast_table(analysis));
}

#include "study/report/exports.h"

#include "study/store/csv_row.h"

#include <unistd.h>

static void put_summary(struct csv_row *row, const void *content, size_t index) {
    const struct analysis *analysis = content;
    const struct study *study = analysis->study;
    const struct study_instance *instance = instance_of(study, (uint32_t)index);
    const struct summary *summary = &analysis->summaries[index];
    put_setting(row, study, &study->settings[index]);
    put_count(row, "setting", index + 1);
    put_count(row, "nodes", summary->nodes);
    put_count(row, "oversubscribed", study->settings[index].oversubscribed);
    put_count(row, "runs", summary->runs);
    put_count(row, "censored", summary->runs - sample_events(summary->times));
    put_estimate(row, "median_seconds", summary->median);
    put_real(row, "median_confidence", summary->median_confidence);
    put_estimate(row, "mean_seconds", summary->mean);
    put_real(row, "iterations_per_second", summary->rate);
    put_count(row, "baseline", summary->baseline + 1);
    put_estimate(row, "speedup", summary->speedup);
    put_estimate(row, "efficiency", summary->efficiency);
    put_estimate(row, "karp_flatt", summary->serial_fraction);
    put_real(row, "time_p_holm", summary->p_time);
    put_value(row, "best_value", summary->best, instance->places);
    put_estimate(row, "mean_value", summary->mean_value);
    put_real(row, "value_p_holm", summary->p_value);
    put_value(row, "optimum", instance->optimum, instance->places);
    put_real(row, "best_deviation_percent", summary->best_deviation);
    put_real(row, "mean_deviation_percent", summary->mean_deviation);
    put_value(row, "target", instance->target, instance->places);
    put_estimate(row, "success_rate", summary->success);
    put_real(row, "fit_shift_seconds", summary->fit.shift);
    put_real(row, "fit_scale_seconds", summary->fit.scale);
    put_real(row, "fit_distance", summary->fit_distance);
    put_count(row, "solved", summary->values.count);
}

static void put_comparison(struct csv_row *row, const void *content, size_t index) {
    const struct analysis *analysis = content;
    const struct study *study = analysis->study;
    const struct comparison *comparison = &analysis->comparisons[index];
    static const char *const measures[] = {"seconds", "seconds_per_iteration", "value"};
    put_text(row, "instance", instance_of(study, comparison->first)->file);
    put_count(row, "index", instance_of(study, comparison->first)->index);
    put_count(row, "first_setting", comparison->first + 1);
    put_count(row, "second_setting", comparison->second + 1);
    put_text(row, "first", study->settings[comparison->first].label);
    put_text(row, "second", study->settings[comparison->second].label);
    put_text(row, "measure", measures[comparison->measure]);
    put_text(row, "test", comparison->test.name);
    put_real(row, "statistic", comparison->test.statistic);
    put_real(row, "p", comparison->test.p);
    put_real(row, "p_holm", comparison->corrected);
}

static void put_forecast(struct csv_row *row, const void *content, size_t index) {
    const struct analysis *analysis = content;
    const struct study *study = analysis->study;
    const struct forecast *forecast = &analysis->forecasts[index];
    struct setting setting = study->settings[forecast->basis];
    setting.ranks = forecast->ranks;
    put_setting(row, study, &setting);
    put_count(row, "from_setting", forecast->basis + 1);
    put_count(row, "from_ranks", study->settings[forecast->basis].ranks);
    put_real(row, "shift_seconds", forecast->fit.shift);
    put_real(row, "scale_seconds", forecast->fit.scale);
    put_estimate(row, "predicted_seconds", forecast->seconds);
    put_estimate(row, "predicted_speedup", forecast->speedup);
    put_real(row, "measured_seconds", forecast->measured_seconds);
}

bool export_analysis(const char *folder, const struct analysis *analysis, struct error *error) {
    char path[PATH_MAX];
    size_t forecasts = analysis->forecast_count;
    if (forecasts == 0) /* a file from earlier runs or optima would be wrong now */
        unlink(path_in(folder, "predictions.csv", path));
    return csv_save(folder, "summary.csv", put_summary, analysis, analysis->study->setting_count,
                    error) &&
           csv_save(folder, "comparisons.csv", put_comparison, analysis, analysis->comparison_count,
                    error) &&
           (forecasts == 0 ||
            csv_save(folder, "predictions.csv", put_forecast, analysis, forecasts, error));
}

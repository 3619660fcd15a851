#include "study/forecast.h"

#include "study/statistics/distributions.h"
#include "study/statistics/estimates.h"

#include <stdlib.h>

/* Forecasts go by powers of two to FURTHEST_RANKS, or to LEAST_REACH times the ranks that ran. */
enum { FURTHEST_RANKS = 1024, LEAST_REACH = 8, MOST_PER_SETTING = 12, FEWEST_HITS = 2 };

static double forecast_seconds(struct sample base, struct sample basis, const void *copies) {
    (void)base;
    return exponential_mean(exponential_fit_by_work(basis), *(const double *)copies);
}

static double forecast_speedup(struct sample base, struct sample basis, const void *copies) {
    return sample_mean(base) / forecast_seconds(base, basis, copies);
}

static void widen(struct estimate *estimate, double to_hold) {
    estimate->low = fmin(estimate->low, fmin(to_hold, estimate->value));
    estimate->high = fmax(estimate->high, fmax(to_hold, estimate->value));
}

/* Resampling sees the doubt about the shift, but with few runs understates that about the scale. */
static void allow_for_scale(struct forecast *forecast, size_t hits, double copies) {
    struct exponential fit = forecast->fit;
    double gain = exponential_mean(fit, 1) / exponential_mean(fit, copies);
    for (int side = -1; side <= 1; side += 2) {
        fit.scale =
            forecast->fit.scale * (double)hits / gamma_quantile((1 + side * CONFIDENCE) / 2, hits);
        double seconds = exponential_mean(fit, copies);
        widen(&forecast->seconds, seconds);
        widen(&forecast->speedup,
              forecast->speedup.value / gain * exponential_mean(fit, 1) / seconds);
    }
}

static bool add_forecast(struct analysis *analysis, uint32_t base, uint32_t basis, uint32_t ranks,
                         double measured, struct error *error) {
    struct sample first = analysis->summaries[base].to_goal;
    struct sample known = analysis->summaries[basis].to_goal;
    double copies = (double)ranks / analysis->study->settings[basis].ranks;
    struct exponential fit = exponential_fit_by_work(known);
    /* A run that goes on past the optimum tells of it only when a range ends, and so hides an early
     * hit. */
    bool too_coarse =
        subject_of(analysis->study, basis)->target == NO_VALUE && fit.scale < fit.shift;
    if (sample_events(known) < FEWEST_HITS || too_coarse)
        return true;
    struct forecast *forecast = &analysis->forecasts[analysis->forecast_count++];
    *forecast = (struct forecast){basis, base, ranks, fit, .measured_seconds = measured};
    bool ok = bootstrap(forecast_seconds, known, known, &copies, &forecast->seconds, error) &&
              bootstrap(forecast_speedup, first, known, &copies, &forecast->speedup, error);
    allow_for_scale(forecast, sample_events(known), copies);
    return ok;
}

/* The settings that differ only in ranks are neighbours, in rising order. Runs on crowded cores
 * are neither a basis nor a check. */
static bool forecast_family(struct analysis *analysis, uint32_t base, struct error *error) {
    const struct study *study = analysis->study;
    const struct setting *settings = study->settings;
    uint32_t basis = base;
    bool ok = true;
    for (uint32_t next = base + 1;
         ok && next < study->setting_count && same_but_for_ranks(&settings[next], &settings[base]);
         next++) {
        const struct summary *summary = &analysis->summaries[next];
        if (summary->oversubscribed || summary->runs == 0)
            continue;
        ok = add_forecast(analysis, base, basis, settings[next].ranks,
                          sample_mean(summary->to_goal), error);
        basis = next;
    }
    uint64_t ran = settings[basis].ranks, furthest = max_u64(FURTHEST_RANKS, LEAST_REACH * ran);
    for (uint64_t ranks = 2; ok && ranks <= min_u64(furthest, UINT32_MAX); ranks *= 2)
        ok = ranks <= ran || add_forecast(analysis, base, basis, (uint32_t)ranks, NAN, error);
    return ok;
}

bool forecast_all(struct analysis *analysis, struct error *error) {
    const struct study *study = analysis->study;
    analysis->forecasts =
        calloc((size_t)study->setting_count * MOST_PER_SETTING, sizeof *analysis->forecasts);
    bool ok = analysis->forecasts || out_of_memory(error);
    for (uint32_t i = 0; ok && i < study->setting_count; i++) {
        const struct setting *setting = &study->settings[i];
        bool searches = setting->method == METHOD_CLASSIC || setting->method == METHOD_TABU;
        if (searches && has_times_to_goal(analysis, i) && !analysis->summaries[i].oversubscribed &&
            (i == 0 || !same_but_for_ranks(setting, setting - 1)))
            ok = forecast_family(analysis, i, error);
    }
    return ok;
}

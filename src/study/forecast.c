#include "study/forecast.h"

#include "study/statistics/distributions.h"
#include "study/statistics/estimates.h"

/* Forecasts go by powers of two to FURTHEST_RANKS, or to LEAST_REACH times the ranks that ran. */
enum { FURTHEST_RANKS = 1024, LEAST_REACH = 8, MOST_PER_SETTING = 12, FEWEST_HITS = 2 };

/* The rank counts to forecast from one setting's runs. */
struct forecast_plan {
    uint32_t base, basis;
    uint32_t count, ranks[MOST_PER_SETTING];
    double base_ranks, basis_ranks;
    double measured_seconds; /* or NAN */
};

/* Starting and stopping take longer with each doubling of the ranks, as collective calls do. */
static double shift_per_doubling(const struct forecast_plan *plan, struct sample base,
                                 struct exponential fit) {
    double doublings = log2(plan->basis_ranks / plan->base_ranks);
    return doublings > 0 ? fmax(fit.shift - exponential_fit_by_work(base).shift, 0) / doublings : 0;
}

static struct exponential shifted(struct exponential fit, double growth, double copies) {
    return (struct exponential){fit.shift + growth * log2(copies), fit.scale};
}

/* For each rank count, the mean time and then the speed-up. */
static void extrapolate(struct sample base, struct sample basis, const void *context,
                        double *values) {
    const struct forecast_plan *plan = context;
    struct exponential fit = exponential_fit_by_work(basis);
    double base_seconds = sample_mean(base), growth = shift_per_doubling(plan, base, fit);
    for (size_t i = 0; i < plan->count; i++) {
        double copies = plan->ranks[i] / plan->basis_ranks;
        values[2 * i] = exponential_mean(shifted(fit, growth, copies), copies);
        values[2 * i + 1] = base_seconds / values[2 * i];
    }
}

static void widen(struct interval *estimate, double to_hold) {
    estimate->low = fmin(estimate->low, fmin(to_hold, estimate->value));
    estimate->high = fmax(estimate->high, fmax(to_hold, estimate->value));
}

/* With few runs, resampling understates the uncertainty of the scale. So the intervals are widened
 * to hold the scale's own chi-squared interval. */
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

static bool add_forecasts(struct analysis *analysis, struct forecast_plan plan,
                          struct error *error) {
    const struct study *study = analysis->study;
    struct sample known = analysis->summaries[plan.basis].to_goal;
    struct exponential fit = exponential_fit_by_work(known);
    /* Without a target the master hears of the optimum only when a range ends, which is too late
     * to time early hits. */
    bool too_coarse = instance_of(study, plan.basis)->target == NO_VALUE && fit.scale < fit.shift;
    if (sample_events(known) < FEWEST_HITS || too_coarse || plan.count == 0)
        return true;
    struct interval estimates[2 * MOST_PER_SETTING];
    struct sample base = analysis->summaries[plan.base].to_goal;
    plan.base_ranks = study->settings[plan.base].ranks;
    plan.basis_ranks = study->settings[plan.basis].ranks;
    double growth = shift_per_doubling(&plan, base, fit);
    if (!bootstrap((struct statistics){extrapolate, &plan, 2 * (size_t)plan.count}, base, known,
                   estimates, error))
        return false;
    for (size_t i = 0; i < plan.count; i++) {
        double copies = plan.ranks[i] / plan.basis_ranks;
        struct forecast *forecast = &analysis->forecasts[analysis->forecast_count++];
        *forecast = (struct forecast){plan.basis,           plan.base,
                                      plan.ranks[i],        shifted(fit, growth, copies),
                                      estimates[2 * i],     estimates[2 * i + 1],
                                      plan.measured_seconds};
        allow_for_scale(forecast, sample_events(known), copies);
    }
    return true;
}

/* Oversubscribed runs are neither a basis nor a check. */
static bool forecast_family(struct analysis *analysis, uint32_t base, struct error *error) {
    const struct study *study = analysis->study;
    const struct setting *settings = study->settings;
    struct forecast_plan beyond = {base, base, .measured_seconds = NAN};
    for (uint32_t next = base + 1; next < settings[base].family_end; next++) {
        const struct summary *summary = &analysis->summaries[next];
        if (settings[next].oversubscribed || summary->runs == 0)
            continue;
        struct forecast_plan check = {base,
                                      beyond.basis,
                                      1,
                                      {settings[next].ranks},
                                      .measured_seconds = sample_mean(summary->to_goal)};
        if (!add_forecasts(analysis, check, error))
            return false;
        beyond.basis = next;
    }
    uint64_t ran = settings[beyond.basis].ranks,
             furthest = max_u64(FURTHEST_RANKS, LEAST_REACH * ran);
    for (uint64_t ranks = 2; ranks <= min_u64(furthest, UINT32_MAX); ranks *= 2)
        if (ranks > ran)
            beyond.ranks[beyond.count++] = (uint32_t)ranks;
    return add_forecasts(analysis, beyond, error);
}

bool forecast_all(struct analysis *analysis, struct error *error) {
    const struct study *study = analysis->study;
    bool ok = NEW_IN(&analysis->arena, analysis->forecasts,
                     (size_t)study->setting_count * MOST_PER_SETTING) ||
              out_of_memory(error);
    for (uint32_t i = 0; ok && i < study->setting_count; i = study->settings[i].family_end)
        if (method_search(study->settings[i].method) && has_times_to_goal(analysis, i) &&
            !study->settings[i].oversubscribed)
            ok = forecast_family(analysis, i, error);
    return ok;
}

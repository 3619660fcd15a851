#include "study/statistics/survival.h"

bool survival_step(struct sample sample, struct survival *point) {
    size_t next = point->passed;
    while (next < sample.count && sample.at[next].censored)
        next++;
    if (next == sample.count)
        return false;
    double at_risk = (double)(sample.count - next), hits = 0;
    point->time = sample.at[next].value;
    for (; next < sample.count && !sample.at[next].censored && sample.at[next].value == point->time;
         next++)
        hits++;
    point->passed = next;
    point->share *= 1 - hits / at_risk;
    point->greenwood += hits < at_risk ? hits / (at_risk * (at_risk - hits)) : 0;
    return true;
}

double survival_median(struct sample sample, double z) {
    const double rounding = 1e-9;
    for (struct survival point = survival_start(); survival_step(sample, &point);) {
        if (point.share == 0) /* which has no standard error */
            return z > 0 ? (double)NAN : point.time;
        double share = pow(point.share, exp(z * sqrt(point.greenwood) / log(point.share)));
        double time = point.time;
        if (share > 0.5 + rounding)
            continue;
        /* On a level stretch at a half, its middle: the plain median of an even count. */
        return share > 0.5 - rounding && survival_step(sample, &point) ? (time + point.time) / 2
                                                                       : time;
    }
    return NAN;
}

static struct exponential fit_scale(struct sample sample, double shift) {
    double total = 0;
    for (size_t i = 0; i < sample.count; i++)
        total += fmax(sample.at[i].value - shift, 0);
    return (struct exponential){shift, total / (double)sample_events(sample)};
}

struct exponential exponential_fit(struct sample sample) {
    struct survival first = survival_start();
    return survival_step(sample, &first) ? fit_scale(sample, first.time)
                                         : (struct exponential){NAN, NAN};
}

double exponential_chance(struct exponential fit, double time) {
    if (time < fit.shift)
        return 0;
    return fit.scale > 0 ? -expm1((fit.shift - time) / fit.scale) : 1;
}

double exponential_distance(struct exponential fit, struct sample sample) {
    double distance = NAN, before = 0;
    for (struct survival point = survival_start(); survival_step(sample, &point);) {
        double chance = exponential_chance(fit, point.time);
        distance = fmax(distance, fmax(chance - before, 1 - point.share - chance));
        before = 1 - point.share;
    }
    return distance;
}

struct exponential exponential_fit_by_work(struct sample sample) {
    struct exponential likeliest = exponential_fit(sample);
    double weights = 0, work = 0, time = 0, spread = 0, covariance = 0;
    for (const struct observation *run = sample.at; run < sample.at + sample.count; run++) {
        weights += 1 / (run->value * run->value);
        work += run->work / (run->value * run->value);
        time += 1 / run->value;
    }
    work /= weights;
    time /= weights;
    for (const struct observation *run = sample.at; run < sample.at + sample.count; run++) {
        double offset = (run->work - work) / run->value;
        spread += offset * offset;
        covariance += offset * (run->value - time) / run->value;
    }
    bool work_varies = spread > 1e-12 * work * work * weights;
    if (isnan(likeliest.shift) || !work_varies || !(covariance > 0))
        return likeliest;
    return fit_scale(sample, fmin(fmax(time - covariance / spread * work, 0), likeliest.shift));
}

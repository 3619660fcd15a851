#include "study/statistics/estimates.h"

#include "core/random.h"
#include "study/statistics/distributions.h"
#include "study/statistics/survival.h"

#include <stdlib.h>
#include <string.h>

enum { RESAMPLES = 2000, FEWEST_TO_RESAMPLE = 5 };

static const double TAIL = (1 - CONFIDENCE) / 2;

static bool is_censored(struct sample sample) {
    return sample_events(sample) < sample.count;
}

double sample_mean(struct sample sample) {
    struct exponential fit = exponential_fit(sample); /* with nothing censored, the plain mean */
    return fit.shift + fit.scale;
}

double sample_median(struct sample sample) {
    if (sample.count == 0 || is_censored(sample))
        return survival_median(sample, 0);
    return (sample.at[(sample.count - 1) / 2].value + sample.at[sample.count / 2].value) / 2;
}

struct interval mean_estimate(struct sample sample) {
    size_t events = sample_events(sample);
    double mean = sample_mean(sample), squares = 0, count = (double)sample.count;
    if (events == 0 || sample.count < 2)
        return (struct interval){mean, NAN, NAN};
    if (events < sample.count) {
        struct exponential fit = exponential_fit(sample);
        double total = fit.scale * (double)events;
        return (struct interval){mean, fit.shift + total / gamma_quantile(1 - TAIL, events),
                                 fit.shift + total / gamma_quantile(TAIL, events)};
    }
    for (size_t i = 0; i < sample.count; i++)
        squares += (sample.at[i].value - mean) * (sample.at[i].value - mean);
    double margin = student_bound(CONFIDENCE, events - 1) * sqrt(squares / (count - 1) / count);
    return (struct interval){mean, mean - margin, mean + margin};
}

struct interval median_estimate(struct sample sample, double *confidence) {
    double median = sample_median(sample);
    *confidence = sample.count < 2 ? (double)NAN : CONFIDENCE;
    if (sample.count < 2)
        return (struct interval){median, NAN, NAN};
    if (is_censored(sample))
        return (struct interval){median, survival_median(sample, -NORMAL_BOUND),
                                 survival_median(sample, NORMAL_BOUND)};
    size_t left_out = 0; /* at each end */
    double tail = coin_chance(0, sample.count);
    while (tail + coin_chance(left_out + 1, sample.count) <= TAIL)
        tail += coin_chance(++left_out, sample.count);
    *confidence = 1 - 2 * tail;
    return (struct interval){median, sample.at[left_out].value,
                             sample.at[sample.count - 1 - left_out].value};
}

struct interval share_estimate(size_t successes, size_t count) {
    if (count == 0)
        return no_estimate();
    double n = (double)count, share = (double)successes / n, z = NORMAL_BOUND;
    double centre = (n * share + z * z / 2) / (n + z * z);
    double margin = z * sqrt(n * share * (1 - share) + z * z / 4) / (n + z * z);
    return (struct interval){share, successes ? centre - margin : 0,
                             successes < count ? centre + margin : 1};
}

double karp_flatt(double speedup, double workers) {
    return workers > 1 ? (1 / speedup - 1 / workers) / (1 - 1 / workers) : (double)NAN;
}

static uint32_t count_blocks(struct sample sample) {
    uint32_t blocks = 0;
    for (size_t i = 0; i < sample.count; i++)
        blocks = max_u32(blocks, sample.at[i].block + 1);
    return blocks;
}

static void draw_blocks(uint32_t *copies, uint32_t blocks, uint32_t resample) {
    memset(copies, 0, blocks * sizeof *copies);
    for (uint32_t first = 0; first < blocks; first += 4) {
        philox4x32_ctr_t draws = random_block(0, resample, 0, first);
        for (uint32_t i = 0; i < min_u32(4, blocks - first); i++)
            copies[take_digit(&draws.v[i], blocks)]++;
    }
}

/* Copying in order keeps it sorted. A sample has one observation of a block at most. */
static struct sample copy_blocks(struct sample from, const uint32_t *copies,
                                 struct observation *room) {
    struct sample sample = {room, 0};
    for (size_t i = 0; i < from.count; i++)
        for (uint32_t copy = 0; copy < copies[from.at[i].block]; copy++)
            room[sample.count++] = from.at[i];
    return sample;
}

/* Resamples with no hit have no value, and a tail's worth of them leaves no interval. */
static void set_interval(struct interval *estimate, const double *draws, size_t stride) {
    double values[RESAMPLES];
    size_t count = 0;
    for (size_t resample = 0; resample < RESAMPLES; resample++)
        if (isfinite(draws[resample * stride]))
            values[count++] = draws[resample * stride];
    if ((double)count > (1 - TAIL) * RESAMPLES) {
        sort_reals(values, count);
        estimate->low = quantile_of(values, count, TAIL);
        estimate->high = quantile_of(values, count, 1 - TAIL);
    }
}

bool bootstrap(struct statistics statistics, struct sample first, struct sample second,
               struct interval *estimates, struct error *error) {
    uint32_t blocks = max_u32(count_blocks(first), count_blocks(second));
    uint32_t *copies = calloc((size_t)blocks + 1, sizeof *copies);
    struct observation *room = calloc(2 * (size_t)blocks + 1, sizeof *room);
    double *draws = calloc(RESAMPLES * statistics.count, sizeof *draws);
    bool ok = (copies && room && draws) || out_of_memory(error);
    if (ok)
        statistics.compute(first, second, statistics.context, draws);
    for (size_t i = 0; ok && i < statistics.count; i++)
        estimates[i] = (struct interval){draws[i], NAN, NAN};
    if (ok && min_u64(first.count, second.count) >= FEWEST_TO_RESAMPLE) {
        for (uint32_t resample = 0; resample < RESAMPLES; resample++) {
            draw_blocks(copies, blocks, resample);
            statistics.compute(copy_blocks(first, copies, room),
                               copy_blocks(second, copies, room + blocks), statistics.context,
                               draws + resample * statistics.count);
        }
        for (size_t i = 0; i < statistics.count; i++)
            set_interval(&estimates[i], draws + i, statistics.count);
    }
    free(copies);
    free(room);
    free(draws);
    return ok;
}

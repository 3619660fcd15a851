#include "pareto/report/comparison.h"

#include "io/gnuplot.h"
#include "io/output.h"
#include "pareto/settings.h"
#include "report/parts.h"

#include <inttypes.h>
#include <limits.h>
#include <math.h>

/* Okabe and Ito's, which colour-blind readers can tell apart; random search is grey. */
static const char *const COLOURS[] = {[PARETO_NSGA3] = "#0072b2",
                                      [PARETO_MOEAD] = "#e69f00",
                                      [PARETO_HYPE] = "#009e73",
                                      [PARETO_RVEA] = "#d55e00",
                                      [PARETO_RANDOM] = "#777777"};

enum compared_plot { PLOT_HYPERVOLUME, PLOT_UTILITY, PLOT_FRONTS, PLOT_COUNT };

static const char *const PLOT_FILES[] = {"hypervolume.svg", "utility.svg", "fronts.svg"};

struct over_seeds {
    double mean, least, most;
};

static struct over_seeds measure_over_seeds(const struct front_comparison *comparison,
                                            uint32_t method, uint32_t generation,
                                            enum compared_plot measure) {
    struct over_seeds all = {0, INFINITY, -INFINITY};
    for (uint32_t seed = 0; seed < comparison->seeds; seed++) {
        const mochila_generation *row = compared_row(comparison, method, seed, generation);
        double value = measure == PLOT_HYPERVOLUME ? row->hypervolume : row->expected_utility;
        all = (struct over_seeds){all.mean + value / comparison->seeds, fmin(all.least, value),
                                  fmax(all.most, value)};
    }
    return all;
}

static const char *name_of(const struct front_comparison *comparison, uint32_t method) {
    return pareto_method_names[comparison->methods[method].method];
}

void print_comparison(FILE *file, const struct front_comparison *comparison) {
    fprintf(file, "%s after %u generation%s, over %u seed%s\n\n", comparison->problem,
            comparison->generations, plural(comparison->generations), comparison->seeds,
            plural(comparison->seeds));
    fprintf(file, "%-7s %12s %12s %12s %11s %11s %11s\n", "method", "hypervolume", "least", "most",
            "utility", "least", "most");
    for (uint32_t i = 0; i < comparison->method_count; i++) {
        struct over_seeds volume =
            measure_over_seeds(comparison, i, comparison->generations, PLOT_HYPERVOLUME);
        struct over_seeds utility =
            measure_over_seeds(comparison, i, comparison->generations, PLOT_UTILITY);
        fprintf(file, "%-7s %12.6g %12.6g %12.6g %11.5g %11.5g %11.5g\n", name_of(comparison, i),
                volume.mean, volume.least, volume.most, utility.mean, utility.least, utility.most);
    }
}

static void write_history(FILE *file, const void *content) {
    const struct front_comparison *comparison = content;
    fputs("method,seed,generation,points,hypervolume,expected_utility\n", file);
    for (uint32_t i = 0; i < comparison->method_count; i++) {
        for (uint32_t seed = 0; seed < comparison->seeds; seed++) {
            for (uint32_t generation = 0; generation <= comparison->generations; generation++) {
                const mochila_generation *row = compared_row(comparison, i, seed, generation);
                fprintf(file, "%s,%" PRIu64 ",%u,%zu,%.15g,%.15g\n", name_of(comparison, i),
                        comparison->first_seed + seed, generation, row->points, row->hypervolume,
                        row->expected_utility);
            }
        }
    }
}

static void write_curves(FILE *script, const struct front_comparison *comparison,
                         enum compared_plot measure) {
    for (uint32_t i = 0; i < comparison->method_count; i++) {
        fprintf(script, "$%s << END\n", name_of(comparison, i));
        for (uint32_t generation = 0; generation <= comparison->generations; generation++) {
            struct over_seeds all = measure_over_seeds(comparison, i, generation, measure);
            fprintf(script, "%u %.9g %.9g %.9g\n", generation, all.mean, all.least, all.most);
        }
        fputs("END\n", script);
    }
    fprintf(script,
            "set title '%s: the mean of %u seed%s, and their range'\nset xlabel 'generation'\n"
            "set ylabel '%s'\nset style fill transparent solid 0.15 noborder\nplot ",
            comparison->problem, comparison->seeds, plural(comparison->seeds),
            measure == PLOT_HYPERVOLUME ? "hypervolume" : "expected utility");
    for (uint32_t i = 0; i < comparison->method_count; i++) {
        const char *name = name_of(comparison, i), *colour = COLOURS[comparison->methods[i].method];
        fprintf(script,
                "%s$%s using 1:3:4 with filledcurves lc rgb '%s' notitle, "
                "$%s using 1:2 with lines lw 2 lc rgb '%s' title '%s'",
                i ? ", " : "", name, colour, name, colour, name);
    }
}

/* Beyond three objectives it shows the first three. */
static void write_fronts(FILE *script, const struct front_comparison *comparison) {
    uint32_t axes = min_u32(comparison->methods[0].front.objectives, 3);
    for (uint32_t i = 0; i < comparison->method_count; i++) {
        const struct points *front = &comparison->methods[i].front;
        fprintf(script, "$%s << END\n", name_of(comparison, i));
        for (size_t point = 0; point < front->count; point++)
            for (uint32_t k = 0; k < axes; k++)
                fprintf(script, "%.9g%c", point_at(front, point)[k], k + 1 < axes ? ' ' : '\n');
        fputs("END\n", script);
    }
    for (uint32_t k = 0; k < axes; k++) {
        char plain[] = {'f', (char)('1' + k), '\0'};
        fprintf(script, "set %clabel '%s'%s\n", "xyz"[k],
                comparison -> objective_names ? comparison -> objective_names[k] : plain,
                axes == 3 ? " rotate parallel" : "");
    }
    fprintf(script, "set title '%s: the last fronts of seed %" PRIu64 "'\n%s", comparison->problem,
            comparison->first_seed,
            axes == 3 ? "set view 65, 125\nset xyplane 0\nset grid x y z\nsplot " : "plot ");
    for (uint32_t i = 0; i < comparison->method_count; i++)
        fprintf(script, "%s$%s with points pt 7 ps 0.45 lc rgb '%s' title '%s'", i ? ", " : "",
                name_of(comparison, i), COLOURS[comparison->methods[i].method],
                name_of(comparison, i));
}

struct comparison_plot {
    const struct front_comparison *comparison;
    enum compared_plot plot;
};

static void write_plot(FILE *script, const void *content) {
    const struct comparison_plot *wanted = content;
    fputs("set terminal svg size 860,560 noenhanced background 'white'\nset grid\n"
          "set key outside right top\n",
          script);
    if (wanted->plot == PLOT_FRONTS)
        write_fronts(script, wanted->comparison);
    else
        write_curves(script, wanted->comparison, wanted->plot);
    fputc('\n', script);
}

bool save_comparison(const struct front_comparison *comparison, const char *folder,
                     struct error *error) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/history.csv", folder);
    bool ok = output_write(path, write_history, comparison, error);
    for (enum compared_plot plot = 0; ok && plot < PLOT_COUNT; plot++) {
        snprintf(path, sizeof path, "%s/%s", folder, PLOT_FILES[plot]);
        ok = gnuplot_save(path, write_plot, &(struct comparison_plot){comparison, plot}, error);
    }
    return ok;
}

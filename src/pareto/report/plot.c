/* The front as SVG: a scatter for two or three objectives, and parallel coordinates beyond. */
#include "io/gnuplot.h"
#include "pareto/problem_kinds.h"
#include "pareto/report/report.h"

#include <math.h>

/* A viewer slows down on more marks than these, and a reader sees no more. */
enum { MOST_DOTS = 10000, MOST_LINES = 1000 };

static const char FRONT_COLOUR[] = "#1f5fa8", FAINT_COLOUR[] = "#c01f5fa8", GREY[] = "#c8c8c8";

static size_t most_marks(const struct points *points) {
    return min_u64(points->count, points->objectives <= 3 ? MOST_DOTS : MOST_LINES);
}

static const double *mark_at(const struct points *points, size_t mark) {
    size_t marks = most_marks(points);
    return point_at(points, marks > 1 ? mark * (points->count - 1) / (marks - 1) : 0);
}

static void write_title(FILE *script, const struct pareto_report *report) {
    const struct points *front = &report->result->values;
    const char *name = built_in_name(report->problem);
    name = name ? name : report->path ? report->path : "Front";
    const char *slash = strrchr(name, '/');
    char title[400], sample[48] = "";
    if (most_marks(front) < front->count)
        snprintf(sample, sizeof sample, " (%zu drawn)", most_marks(front));
    snprintf(title, sizeof title, "%.255s: %zu point%s by %s%s%s", slash ? slash + 1 : name,
             front->count, front->count == 1 ? "" : "s",
             report->result->settings.evaluates
                 ? "--evaluate"
                 : pareto_method_names[report->result->settings.method],
             sample,
             senses_differ(report)       ? ""
             : less_is_better(report, 0) ? "; less is better"
                                         : "; more is better");
    fputs("set title ", script);
    gnuplot_quote(script, title);
    fputc('\n', script);
}

/* Where the senses differ, the title cannot tell them. */
static void write_label(FILE *script, const struct pareto_report *report, uint32_t k) {
    char text[OBJECTIVE_TEXT_SIZE], label[300];
    const char *sense = less_is_better(report, k) ? " (min)" : " (max)";
    snprintf(label, sizeof label, "%.255s%s", objective_name(report, k, text),
             senses_differ(report) ? sense : "");
    gnuplot_quote(script, label);
}

static void write_dots(FILE *script, const struct pareto_report *report, const char *name,
                       const struct points *points) {
    fprintf(script, "$%s << END\n", name);
    for (size_t i = 0; i < most_marks(points); i++)
        for (uint32_t k = 0; k < points->objectives; k++)
            fprintf(script, "%.15g%c", own_sign(report, k, mark_at(points, i)[k]),
                    k + 1 < points->objectives ? ' ' : '\n');
    fputs("END\n", script);
}

static void find_range(const struct pareto_report *report, const struct points *points, uint32_t k,
                       double *low, double *high) {
    for (size_t i = 0; i < points->count; i++) {
        *low = fmin(*low, own_sign(report, k, point_at(points, i)[k]));
        *high = fmax(*high, own_sign(report, k, point_at(points, i)[k]));
    }
}

static void write_scatter(FILE *script, const struct pareto_report *report) {
    const struct points *front = &report->result->values;
    bool solid = front->objectives == 3;
    for (uint32_t k = 0; k < front->objectives; k++) {
        double low = INFINITY, high = -INFINITY;
        find_range(report, front, k, &low, &high);
        find_range(report, &report->reference, k, &low, &high);
        double margin = fmax(high > low ? (high - low) / 30 : 1, fabs(high) * 1e-6);
        fprintf(script, "set %crange [%.15g:%.15g]\nset %clabel ", "xyz"[k], low - margin,
                high + margin, "xyz"[k]);
        write_label(script, report, k);
        fputs(solid ? " rotate parallel\n" : "\n", script);
    }
    write_dots(script, report, "front", front);
    write_dots(script, report, "reference", &report->reference);
    fputs(solid ? "set view 65, 125\nset xyplane 0\nset grid x y z\nsplot " : "set grid\nplot ",
          script);
    if (report->reference.count)
        fprintf(script, "$reference with points pt 7 ps %g lc rgb '%s' title 'reference', ",
                solid ? 0.2 : 0.7, GREY);
    fprintf(script, "$front with points pt 7 ps %g lc rgb '%s' %s\n",
            front->count > 500 ? 0.25 : 0.5, FRONT_COLOUR,
            report->reference.count ? "title 'found'" : "notitle");
}

/* Each axis runs over its own objective's range, which is written at its ends. */
static void write_parallel_axes(FILE *script, const struct pareto_report *report) {
    const struct points *front = &report->result->values;
    double lows[MAX_OBJECTIVES], highs[MAX_OBJECTIVES];
    fprintf(script,
            "set border 0\nunset ytics\nset xtics scale 0 ()\nset yrange [-0.08:1.08]\n"
            "set xrange [0.7:%u.3]\n",
            front->objectives);
    for (uint32_t k = 0; k < front->objectives; k++) {
        lows[k] = INFINITY, highs[k] = -INFINITY;
        find_range(report, front, k, &lows[k], &highs[k]);
        fprintf(script, "set arrow from %u,0 to %u,1 nohead front\n", k + 1, k + 1);
        fprintf(script, "set label '%.6g' at %u,-0.04 center\n", lows[k], k + 1);
        fprintf(script, "set label '%.6g' at %u,1.04 center\nset xtics add (", highs[k], k + 1);
        write_label(script, report, k);
        fprintf(script, " %u)\n", k + 1);
    }
    fputs("$front << END\n", script);
    for (size_t i = 0; i < most_marks(front); i++) {
        for (uint32_t k = 0; k < front->objectives; k++)
            fprintf(script, "%u %.5f\n", k + 1,
                    highs[k] > lows[k] ? (own_sign(report, k, mark_at(front, i)[k]) - lows[k]) /
                                             (highs[k] - lows[k])
                                       : 0.5);
        fputc('\n', script);
    }
    fprintf(script, "END\nplot $front with lines lc rgb '%s' notitle\n",
            front->count > 50 ? FAINT_COLOUR : FRONT_COLOUR);
}

static void write_script(FILE *script, const void *content) {
    const struct pareto_report *report = content;
    uint32_t objectives = report->problem->objectives;
    fprintf(script,
            "set encoding utf8\nset terminal svg size %u,640 noenhanced background 'white'\n",
            max_u32(860, 85 * objectives));
    write_title(script, report);
    (objectives <= 3 ? write_scatter : write_parallel_axes)(script, report);
}

bool plot_front(const char *path, const struct pareto_report *report, struct error *error) {
    return report->result->front.count > 0
               ? gnuplot_save(path, write_script, report, error)
               : FAIL(error, ERROR_INPUT, "the front has no point to plot");
}

#include "cli/pareto_report.h"

#include <math.h>

static bool is_named_corner(const char *text) {
    return !text || strcmp(text, "origin") == 0 || strcmp(text, "nadir-1") == 0;
}

static bool parse_corner(const char *text, uint32_t objectives, double *corner) {
    for (uint32_t k = 0; k < objectives; k++)
        if (!(text = scan_real(skip_blanks(text), &corner[k])) ||
            *text++ != (k + 1 < objectives ? ',' : '\0'))
            return false;
    return true;
}

bool check_corner(const char *text, uint32_t objectives, struct error *error) {
    double corner[MAX_OBJECTIVES];
    return is_named_corner(text) || parse_corner(text, objectives, corner) ||
           FAIL(error, ERROR_INPUT,
                "--hypervolume-from: give origin, nadir-1, or %u numbers with commas between, "
                "not \"%.60s\"",
                objectives, text);
}

static void place_corner(struct pareto_report *report, const char *text) {
    const struct points *front =
        report->reference.count ? &report->reference : &report->result->values;
    double worse = is_maximised(report) ? -1 : 1;
    if (!is_named_corner(text)) {
        parse_corner(text, front->objectives, report->corner);
        return;
    }
    if (text ? strcmp(text, "origin") == 0 : is_maximised(report))
        return;
    for (uint32_t k = 0; k < front->objectives; k++) {
        double nadir = -INFINITY;
        for (size_t i = 0; i < front->count; i++)
            nadir = fmax(nadir, worse * point_at(front, i)[k]);
        report->corner[k] = worse * (nadir + (text ? 1 : fabs(nadir) / 10));
    }
}

bool measure_front(struct pareto_report *report, const char *corner, struct error *error) {
    const struct points *front = &report->result->values, *reference = &report->reference;
    /* After a signal the process may have only a second to live. */
    double effort = USUAL_VOLUME_EFFORT / (report->result->stop == PARETO_SIGNAL ? 20 : 1);
    bool maximised = is_maximised(report);
    place_corner(report, corner);
    return measure_hypervolume(front, report->corner, maximised, effort, &report->volume, error) &&
           (!report->reference_is_given ||
            measure_hypervolume(reference, report->corner, maximised, effort,
                                &report->reference_volume, error)) &&
           (!reference->count || measure_igd(front, reference, &report->igd, error));
}

#include "core/decimal.h"
#include "io/source.h"
#include "pareto/report/report.h"
#include "pareto/robots/robot.h"
#include "pareto/selections.h"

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

static double unit_of(const struct pareto_report *report, uint32_t k) {
    return pow(10, report->problem->knapsack->model.objectives[k].scale.places);
}

static double least_of(const struct pareto_report *report, uint32_t k) {
    return (double)least_value(&report->input->model, k) / unit_of(report, k);
}

static double nadir_of(const struct pareto_report *report, uint32_t k) {
    const struct points *front =
        report->reference.count ? &report->reference : &report->result->values;
    double worse = is_maximised(report) ? -1 : 1, nadir = -INFINITY;
    for (size_t i = 0; i < front->count; i++)
        nadir = fmax(nadir, worse * point_at(front, i)[k]);
    return worse * nadir;
}

static void place_corner(const struct pareto_report *report, const char *text) {
    uint32_t objectives = report->problem->objectives;
    if (!is_named_corner(text)) {
        parse_corner(text, objectives, report->measures->corner);
        flip_signs(report, report->measures->corner);
        return;
    }
    if (text && strcmp(text, "origin") == 0)
        return;
    for (uint32_t k = 0; k < objectives; k++) {
        if (!text && report->problem->kind == PROBLEM_ROBOT) {
            report->measures->corner[k] = 0 - task_names[report->problem->robot->task].corner[k];
            continue;
        }
        double nadir = nadir_of(report, k);
        if (is_maximised(report))
            report->measures->corner[k] = text ? nadir - 1 : least_of(report, k);
        else
            report->measures->corner[k] = nadir + (text ? 1 : fabs(nadir) / 10);
    }
}

/* A knapsack's own values are exact, and so are their differences. */
static void shift_exactly(const struct pareto_report *report, uint32_t k, struct points *shifted) {
    const struct front *front = &report->result->front;
    int64_t least = INT64_MAX;
    for (size_t i = 0; i < front->count; i++)
        least = min_i64(least, front_point(front, i)[k]);
    double unit = unit_of(report, k);
    for (size_t i = 0; i < front->count; i++)
        point_at(shifted, i)[k] = (double)(front_point(front, i)[k] - least) / unit;
}

/* Past 2^53 the nadir less 1 is the nadir again, so the points are first moved to put it at 0. */
static bool measure_from_nadir(const struct pareto_report *report, const struct points *points,
                               struct brake brake, struct hypervolume *volume,
                               struct error *error) {
    bool maximised = is_maximised(report);
    double corner[MAX_OBJECTIVES];
    struct points shifted;
    if (!points_create(&shifted, points->count, points->objectives, error))
        return false;
    for (uint32_t k = 0; k < points->objectives; k++) {
        double nadir = nadir_of(report, k);
        corner[k] = maximised ? -1 : 1;
        if (maximised && !report->reference.count)
            shift_exactly(report, k, &shifted);
        else
            for (size_t i = 0; i < points->count; i++)
                point_at(&shifted, i)[k] = point_at(points, i)[k] - nadir;
    }
    bool ok =
        measure_hypervolume(&shifted, corner, maximised, USUAL_VOLUME_EFFORT, brake, volume, error);
    free(shifted.at);
    return ok;
}

static bool measure_volume(const struct pareto_report *report, const struct points *points,
                           const char *corner, struct brake brake, struct hypervolume *volume,
                           struct error *error) {
    if (corner && strcmp(corner, "nadir-1") == 0)
        return measure_from_nadir(report, points, brake, volume, error);
    return measure_hypervolume(points, report->measures->corner, is_maximised(report),
                               USUAL_VOLUME_EFFORT, brake, volume, error);
}

/* With a reference, the corner does not depend on the front. */
bool measure_reference(struct pareto_report *report, const char *corner, struct error *error) {
    if (!report->reference_is_given)
        return true;
    struct pareto_report early = *report;
    early.measures = &(struct front_measures){0};
    place_corner(&early, corner);
    return measure_volume(&early, &report->reference, corner, NO_BRAKE, &report->reference_volume,
                          error);
}

bool fix_corner(const struct pareto_report *report, const char *text, double *corner,
                struct error *error) {
    struct pareto_report early = *report;
    bool needs_nadir = text ? strcmp(text, "nadir-1") == 0 : report->problem->kind != PROBLEM_ROBOT;
    if (is_maximised(report))
        return FAIL(error, ERROR_INPUT, "--history is for problems of real variables");
    if (needs_nadir && report->reference.count == 0)
        return FAIL(error, ERROR_INPUT,
                    "--history needs a fixed corner; give numbers in --hypervolume-from");
    if (!check_corner(text, report->problem->objectives, error))
        return false;
    early.measures = &(struct front_measures){0};
    place_corner(&early, text);
    memcpy(corner, early.measures->corner, sizeof early.measures->corner);
    return true;
}

bool measure_front(const struct pareto_report *report, const char *corner, struct error *error) {
    const struct points *front = &report->result->values, *reference = &report->reference;
    struct brake brake = report->result->brake;
    place_corner(report, corner);
    report->measures->utility = NAN;
    if (front->count == 0) {
        report->measures->volume = (struct hypervolume){0, .exact = true};
        report->measures->igd = NAN;
        return true;
    }
    return measure_volume(report, front, corner, brake, &report->measures->volume, error) &&
           (!is_costly(report->problem->kind) ||
            measure_utility(front, &report->measures->utility, error)) &&
           (!reference->count ||
            measure_igd(front, reference, brake, &report->measures->igd, error));
}

/* A finished `pareto` run, and the forms in which it goes out. */
#pragma once

#include "core/input.h"
#include "pareto/indicators.h"
#include "pareto/pareto.h"

#include <stdio.h>

enum { PARETO_FORMAT = 1, OBJECTIVE_TEXT_SIZE = 96 };

struct front_measures {
    double corner[MAX_OBJECTIVES], igd;
    double utility; /* NaN unless the problem is costly */
    struct hypervolume volume;
};

struct pareto_report {
    char *path; /* NULL unless the problem came from a file */
    const struct input *input;
    const struct pareto_problem *problem;
    const struct pareto_result *result;
    bool front_only;

    struct points reference; /* with no points if there is none */
    bool reference_is_given; /* not built in, and so perhaps the whole front */
    struct hypervolume reference_volume;
    struct front_measures *measures;
    char *name_cell; /* of name_cell_size bytes, so that writing cannot fail half-way */
};

/* The search maximises all of a knapsack's objectives, so the values, the reference and the corner
 * have the minimised ones negated. It minimises all others, and so a robot's returns are negated.
 * Users give and get their own signs. */
static inline bool is_maximised(const struct pareto_report *report) {
    return report->problem->kind == PROBLEM_KNAPSACK;
}

static inline bool is_negated(const struct pareto_report *report, uint32_t k) {
    return report->problem->kind == PROBLEM_ROBOT || report->input->model.objectives[k].minimised;
}

static inline double own_sign(const struct pareto_report *report, uint32_t k, double value) {
    return is_negated(report, k) ? 0 - value : value;
}

/** To or from the user's own signs. */
static inline void flip_signs(const struct pareto_report *report, double *point) {
    for (uint32_t k = 0; k < report->problem->objectives; k++)
        point[k] = own_sign(report, k, point[k]);
}

static inline bool less_is_better(const struct pareto_report *report, uint32_t k) {
    return is_maximised(report) == is_negated(report, k);
}

static inline bool senses_differ(const struct pareto_report *report) {
    for (uint32_t k = 1; k < report->problem->objectives; k++)
        if (less_is_better(report, k) != less_is_better(report, 0))
            return true;
    return false;
}

const char *objective_name(const struct pareto_report *report, uint32_t k,
                           char text[OBJECTIVE_TEXT_SIZE]);

/** Exact for a knapsack, and otherwise with every digit that tells two numbers apart. */
const char *format_objective(const struct pareto_report *report, size_t point, uint32_t k,
                             char text[OBJECTIVE_TEXT_SIZE]);

/** The same for the point of a vector that was evaluated. */
const char *format_score(const struct pareto_report *report, size_t vector, uint32_t k,
                         char text[OBJECTIVE_TEXT_SIZE]);

/** Its items from 1, or its variables. */
void write_solution(FILE *file, const struct pareto_report *report, size_t point,
                    const char *separator);

enum item_detail { DETAIL_NUMBER, DETAIL_COUNT, DETAIL_KNAPSACK };

/** For each item that the solution takes, from 1 but for the count. */
void write_details(FILE *file, const struct pareto_report *report, size_t point,
                   enum item_detail detail, const char *separator);

size_t name_cell_size(const struct input *input);

void write_pareto_json(FILE *file, const struct pareto_report *report);
void write_pareto_csv(FILE *file, const struct pareto_report *report);
void write_pareto_text(FILE *file, const struct pareto_report *report);
bool plot_front(const char *path, const struct pareto_report *report, struct error *error);

/** Checks the text of --hypervolume-from, which may be NULL. */
bool check_corner(const char *text, uint32_t objectives, struct error *error);

/** Before the search, so that a stop need not wait for it: the volume of a given reference. */
bool measure_reference(struct pareto_report *report, const char *corner, struct error *error);

/** The corner, as costs, of a problem that is no knapsack. False if it would depend on the front.
 */
bool fix_corner(const struct pareto_report *report, const char *text, double *corner,
                struct error *error);

/** Fills in the report's measures. */
bool measure_front(const struct pareto_report *report, const char *corner, struct error *error);

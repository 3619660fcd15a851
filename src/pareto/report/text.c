#include "core/text.h"
#include "pareto/report/report.h"
#include "pareto/robots/mujoco_version.h"
#include "pareto/robots/robot.h"
#include "report/parts.h"
#include "report/result.h"

#include <inttypes.h>
#include <math.h>

enum { SHOWN_POINTS = 12, COLUMN_WIDTH = 13 };

static void print_quality(FILE *file, const struct pareto_report *report) {
    const struct hypervolume *volume = &report->measures->volume;
    if (volume->exact)
        fprintf(file, "hypervolume  %.10g", volume->value);
    else
        fprintf(file, "hypervolume  about %.5g (an estimate; standard error %.2g)", volume->value,
                volume->standard_error);
    for (uint32_t k = 0; k < report->problem->objectives; k++)
        fprintf(file, "%s%.10g", k ? ", " : " from (",
                own_sign(report, k, report->measures->corner[k]));
    fputc(')', file);
    if (report->reference_is_given && report->reference_volume.value > 0)
        fprintf(file, "; %.6g of the reference's", volume->value / report->reference_volume.value);
    fputc('\n', file);
    if (!isnan(report->measures->utility))
        fprintf(file, "utility      %.7g expected\n", report->measures->utility);
    if (isnan(report->measures->igd))
        fputs("igd          not measured, so as to stop in time\n", file);
    else if (report->reference.count)
        fprintf(file, "igd          %.6g, from %zu reference point%s\n", report->measures->igd,
                report->reference.count, plural(report->reference.count));
}

static void print_robot(FILE *file, const struct robot *robot) {
    bool is_own = robot->simulator == SIMULATOR_PLANAR;
    fprintf(file, "robot        %s on %s%s; %s inputs, %u step%s%s\n", task_names[robot->task].name,
            is_own ? "the planar simulator" : "MuJoCo ", is_own ? "" : mujoco_version(),
            input_names[robot->paper_inputs], robot->steps, plural(robot->steps),
            robot->noisy ? "" : ", no noise");
}

static void print_search(FILE *file, const struct pareto_report *report) {
    static const char *const reasons[] = {[PARETO_GENERATIONS] = "all generations done",
                                          [PARETO_TIME] = "time limit reached",
                                          [PARETO_SIGNAL] = "interrupted",
                                          [PARETO_EXHAUSTED] = "nothing left to try",
                                          [PARETO_LOSS] = "an island was lost",
                                          [PARETO_PROOF] = "the front is complete"};
    const struct pareto_result *result = report->result;
    fprintf(file, "search       %s, seed %" PRIu64 ", ",
            pareto_method_names[result->settings.method], result->settings.seed);
    if (is_evolutionary(result->settings.method))
        fprintf(file, "population %u, ", result->settings.population);
    fprintf(file, "%" PRIu64 " generation%s; %s\n", result->generations,
            plural(result->generations), reasons[result->stop]);
}

static void print_run(FILE *file, const struct pareto_report *report) {
    const struct pareto_result *result = report->result;
    if (report->problem->kind == PROBLEM_ROBOT)
        print_robot(file, report->problem->robot);
    if (result->settings.evaluates)
        fprintf(file, "evaluated    %zu of %u, with seed %" PRIu64 "\n", result->scores.count,
                report->problem->given.count, result->settings.seed);
    else
        print_search(file, report);
    fputs("time         ", file);
    print_hardware(file, result->total_seconds, result->ranks, result->rank_count);
    fputc('\n', file);
}

static void print_points(FILE *file, const struct pareto_report *report) {
    bool evaluates = report->result->settings.evaluates;
    const struct points *values = evaluates ? &report->result->scores : &report->result->values;
    size_t shown = min_u64(values->count, SHOWN_POINTS);
    char text[OBJECTIVE_TEXT_SIZE];
    fputc('\n', file);
    for (uint32_t k = 0; k < values->objectives; k++) {
        char name[OBJECTIVE_TEXT_SIZE];
        snprintf(name, sizeof name, "%s", objective_name(report, k, text));
        fprintf(file, " %*s", COLUMN_WIDTH, text_make_printable(name));
    }
    for (size_t row = 0; row < shown; row++) {
        size_t i = shown > 1 ? row * (values->count - 1) / (shown - 1) : 0;
        fputc('\n', file);
        for (uint32_t k = 0; k < values->objectives; k++) {
            if (report->problem->kind == PROBLEM_KNAPSACK)
                fprintf(file, " %*s", COLUMN_WIDTH, format_objective(report, i, k, text));
            else
                fprintf(file, " %*.6g", COLUMN_WIDTH, own_sign(report, k, point_at(values, i)[k]));
        }
    }
    if (evaluates) {
        fprintf(file, "\n\n%s\n",
                shown < values->count ? "These are a sample; --json, --csv or --output lists them "
                                        "all, in the file's order."
                                      : "They are in the file's order.");
        return;
    }
    fprintf(file, "\n\n%s --json, --csv or --output lists every point with its %s.\n",
            shown < values->count ? "These are a sample;" : "That is the front;",
            report->problem->kind == PROBLEM_KNAPSACK ? "items" : "variables");
}

static void print_senses(FILE *file, const struct pareto_report *report) {
    char text[OBJECTIVE_TEXT_SIZE];
    bool differ = senses_differ(report);
    for (uint32_t k = 0; k < (differ ? report->problem->objectives : 1); k++) {
        fputs(differ && k == 0 ? ": " : ", ", file);
        print_user_text(file, differ ? objective_name(report, k, text) : "all");
        fputs(less_is_better(report, k) ? " minimised" : " maximised", file);
    }
    fputc('\n', file);
}

static void print_no_front(FILE *file, const struct pareto_report *report) {
    if (is_infeasible(report->result)) {
        fputs("front        none (infeasible)\n", file);
    } else {
        fputs("front        none (unknown: no solution was found, but there may be one)\n", file);
    }
    print_run(file, report);
    fputc('\n', file);
    if (report->result->conflict.count > 0)
        print_conflict(file, &report->result->conflict);
    print_columns(file, &report->input->columns);
}

void write_pareto_text(FILE *file, const struct pareto_report *report) {
    size_t count = report->result->front.count;
    if (count == 0) {
        print_no_front(file, report);
        return;
    }
    fprintf(file, "front        %zu point%s in %u objectives", count, plural(count),
            report->problem->objectives);
    print_senses(file, report);
    print_quality(file, report);
    print_run(file, report);
    print_points(file, report);
    fputs(report->input->columns.count ? "\n" : "", file);
    print_columns(file, &report->input->columns);
}

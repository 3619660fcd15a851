/* The front's numbers as text, and the front as CSV. A front can hold a hundred million numbers, so
 * the common ones do not go through printf. */
#include "cli/commands.h"
#include "cli/pareto_report.h"
#include "core/decimal.h"
#include "io/csv_text.h"

#include <math.h>

enum { FLOAT_DIGITS = 9 };

const char *objective_name(const struct pareto_report *report, uint32_t k,
                           char text[OBJECTIVE_TEXT_SIZE]) {
    const char *title = name_at(&report->input->objective_names, k);
    snprintf(text, OBJECTIVE_TEXT_SIZE, "f%u", k + 1);
    return title ? title : text;
}

const char *format_objective(const struct pareto_report *report, size_t point, uint32_t k,
                             char text[OBJECTIVE_TEXT_SIZE]) {
    if (report->problem->kind == PROBLEM_KNAPSACK)
        return decimal_format(front_point(&report->result->front, point)[k],
                              report->problem->knapsack->scales[k].places, text);
    double value = point_at(&report->result->values, point)[k];
    snprintf(text, OBJECTIVE_TEXT_SIZE, "%.15g", value);
    if (strtod(text, NULL) != value)
        snprintf(text, OBJECTIVE_TEXT_SIZE, "%.17g", value);
    return text;
}

static void write_digits(FILE *file, uint32_t digits, int places) {
    char text[32], *at = text + sizeof text;
    for (; places > 0 && digits % 10 == 0; places--)
        digits /= 10;
    for (int written = 0; digits > 0 || written <= places; digits /= 10) {
        if (written++ == places && places > 0)
            *--at = '.';
        *--at = (char)('0' + digits % 10);
    }
    fwrite_unlocked(at, 1, (size_t)(text + sizeof text - at), file);
}

static void write_variable(FILE *file, float variable) {
    if (variable != 0 && (variable < 1e-4F || variable > 1e8F)) {
        fprintf(file, "%.*g", FLOAT_DIGITS, (double)variable);
        return;
    }
    double scaled = variable;
    int places = 0;
    for (; scaled > 0 && scaled < 1e8; places++)
        scaled *= 10;
    write_digits(file, (uint32_t)lround(scaled), places);
}

void write_solution(FILE *file, const struct pareto_report *report, size_t point,
                    const char *separator) {
    const void *solution = front_solution(&report->result->front, point);
    bool knapsack = report->problem->kind == PROBLEM_KNAPSACK, first = true;
    for (uint32_t at = 0; at < report->problem->variables; at++) {
        if (knapsack && !holds_item(solution, at))
            continue;
        if (!first)
            fputs_unlocked(separator, file);
        first = false;
        if (knapsack)
            write_digits(file, at + 1, 0);
        else
            write_variable(file, ((const float *)solution)[at]);
    }
}

static void write_names(FILE *file, const struct pareto_report *report, size_t point) {
    const void *solution = front_solution(&report->result->front, point);
    const char *separator = "";
    char *names = NULL;
    size_t size;
    FILE *cell = open_memstream(&names, &size);
    for (uint32_t item = 0; cell && item < report->problem->variables; item++) {
        if (holds_item(solution, item)) {
            fprintf(cell, "%s%s", separator, name_at(&report->input->item_names, item));
            separator = "; ";
        }
    }
    if (!cell || fclose(cell) != 0) {
        print_notice("error", "out of memory while writing CSV");
        exit(ERROR_RUN);
    }
    csv_write_text(file, names);
    free(names);
}

void write_pareto_csv(FILE *file, const void *content) {
    const struct pareto_report *report = content;
    const struct pareto_problem *problem = report->problem;
    bool knapsack = problem->kind == PROBLEM_KNAPSACK;
    char text[OBJECTIVE_TEXT_SIZE];
    for (uint32_t k = 0; k < problem->objectives; k++) {
        fputs(k ? "," : "", file);
        csv_write_text(file, objective_name(report, k, text));
    }
    for (uint32_t at = 0; !report->front_only && !knapsack && at < problem->variables; at++)
        fprintf(file, ",x%u", at + 1);
    bool named = !report->front_only && report->input->item_names.count > 0;
    fputs(named ? ",items,names\n" : knapsack && !report->front_only ? ",items\n" : "\n", file);
    for (size_t i = 0; i < report->result->front.count; i++) {
        for (uint32_t k = 0; k < problem->objectives; k++)
            fprintf(file, "%s%s", k ? "," : "", format_objective(report, i, k, text));
        if (!report->front_only) {
            fputc(',', file);
            write_solution(file, report, i, knapsack ? " " : ",");
        }
        if (named) {
            fputc(',', file);
            write_names(file, report, i);
        }
        fputc('\n', file);
    }
}

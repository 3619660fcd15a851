/* The front's numbers as text, and the front as CSV. A front can hold a hundred million numbers, so
 * the common ones do not go through printf. */
#include "core/bits.h"
#include "core/decimal.h"
#include "io/csv_text.h"
#include "pareto/report/report.h"
#include "pareto/selections.h"

#include <inttypes.h>
#include <math.h>

enum { FLOAT_DIGITS = 9, NUMBER_SIZE = 16, PIECE_SIZE = 1 << 16 };

static const char NAME_SEPARATOR[] = "; ";

const char *objective_name(const struct pareto_report *report, uint32_t k,
                           char text[OBJECTIVE_TEXT_SIZE]) {
    const char *title = name_at(&report->input->objective_names, k);
    snprintf(text, OBJECTIVE_TEXT_SIZE, "f%u", k + 1);
    return title ? title : text;
}

static const char *format_real(double value, char text[OBJECTIVE_TEXT_SIZE]) {
    snprintf(text, OBJECTIVE_TEXT_SIZE, "%.15g", value);
    if (strtod(text, NULL) != value)
        snprintf(text, OBJECTIVE_TEXT_SIZE, "%.17g", value);
    return text;
}

const char *format_score(const struct pareto_report *report, size_t vector, uint32_t k,
                         char text[OBJECTIVE_TEXT_SIZE]) {
    return format_real(own_sign(report, k, point_at(&report->result->scores, vector)[k]), text);
}

const char *format_objective(const struct pareto_report *report, size_t point, uint32_t k,
                             char text[OBJECTIVE_TEXT_SIZE]) {
    if (report->problem->kind == PROBLEM_KNAPSACK)
        return decimal_format(front_point(&report->result->front, point)[k] *
                                  (report->input->model.objectives[k].minimised ? -1 : 1),
                              report->problem->knapsack->model.objectives[k].scale.places, text);
    return format_real(own_sign(report, k, point_at(&report->result->values, point)[k]), text);
}

/* These write at `at`, and return the end. */
static char *put_digits(char *at, uint32_t digits, int places) {
    char text[2 * NUMBER_SIZE] = "", *end = text + NUMBER_SIZE, *start = end;
    for (; places > 0 && digits % 10 == 0; places--)
        digits /= 10;
    for (int written = 0; digits > 0 || written <= places; digits /= 10) {
        if (written++ == places && places > 0)
            *--start = '.';
        *--start = (char)('0' + digits % 10);
    }
    memcpy(at, start, NUMBER_SIZE);
    return at + (end - start);
}

static char *put_variable(char *at, float variable) {
    if (variable < 0)
        *at++ = '-';
    variable = fabsf(variable);
    if (variable != 0 && (variable < 1e-4F || variable > 1e8F))
        return at + snprintf(at, NUMBER_SIZE, "%.*g", FLOAT_DIGITS, (double)variable);
    double scaled = variable;
    int places = 0;
    for (; scaled > 0 && scaled < 1e8; places++)
        scaled *= 10;
    return put_digits(at, (uint32_t)lround(scaled), places);
}

static char *put_text(char *at, const char *text) {
    while (*text)
        *at++ = *text++;
    return at;
}

/* The digits before the last three, which items in a row mostly share. */
struct thousands {
    uint32_t count, length;
    char text[NUMBER_SIZE];
};

static char *put_item(char *at, uint32_t number, struct thousands *last) {
    uint32_t count = number / 1000, rest = number % 1000;
    if (count == 0)
        return put_digits(at, number, 0);
    if (count != last->count) {
        last->count = count;
        last->length = (uint32_t)(put_digits(last->text, count, 0) - last->text);
    }
    memcpy(at, last->text, NUMBER_SIZE);
    at += last->length;
    at[0] = (char)('0' + rest / 100);
    at[1] = (char)('0' + rest / 10 % 10);
    at[2] = (char)('0' + rest % 10);
    return at + 3;
}

/* All of the model's but its indicators. */
static uint32_t listed_items(const struct pareto_report *report) {
    return user_items(report->input) * knapsack_count(report->input);
}

void write_details(FILE *file, const struct pareto_report *report, size_t point,
                   enum item_detail detail, const char *separator) {
    const void *solution = front_solution(&report->result->front, point);
    uint32_t knapsacks = knapsack_count(report->input);
    const char *before = "";
    for (uint32_t item = 0; item < listed_items(report); item++) {
        int64_t count = count_in(report->problem, solution, item);
        if (count == 0)
            continue;
        int64_t details[] = {item / knapsacks + 1, count, item % knapsacks + 1};
        fprintf(file, "%s%" PRId64, before, details[detail]);
        before = separator;
    }
}

void write_solution(FILE *file, const struct pareto_report *report, size_t point,
                    const char *separator) {
    if (report->problem->has_counts || knapsack_count(report->input) > 1) {
        write_details(file, report, point, DETAIL_NUMBER, separator);
        return;
    }
    const void *solution = front_solution(&report->result->front, point);
    uint32_t variables = report->problem->variables;
    bool knapsack = report->problem->kind == PROBLEM_KNAPSACK;
    char text[PIECE_SIZE + 64 * 2 * NUMBER_SIZE], *at = text;
    const char *before = "";
    struct thousands last = {0};
    for (uint32_t first = 0; first < variables; first += 64) {
        uint64_t rest = knapsack ? item_word(solution, first)
                                 : UINT64_MAX >> (64 - min_u32(variables - first, 64));
        for (; rest; rest &= rest - 1, before = separator) {
            uint32_t i = first + lowest_bit(rest);
            at = put_text(at, before);
            at = knapsack ? put_item(at, i + 1, &last)
                          : put_variable(at, ((const float *)solution)[i]);
        }
        if (at - text >= PIECE_SIZE || variables - first <= 64) {
            fwrite_unlocked(text, 1, (size_t)(at - text), file);
            at = text;
        }
    }
}

size_t name_cell_size(const struct input *input) {
    const struct names *names = &input->item_names;
    return (names->size + names->count * strlen(NAME_SEPARATOR)) * knapsack_count(input) + 1;
}

static void write_names(FILE *file, const struct pareto_report *report, size_t point) {
    const void *solution = front_solution(&report->result->front, point);
    const char *before = "";
    char *at = report->name_cell;
    for (uint32_t item = 0; item < listed_items(report); item++) {
        if (count_in(report->problem, solution, item) != 0) {
            at = put_text(put_text(at, before), name_at(&report->input->item_names,
                                                        item / knapsack_count(report->input)));
            before = NAME_SEPARATOR;
        }
    }
    *at = '\0';
    csv_write_text(file, report->name_cell);
}

/* A stop leaves the last rows empty. */
static void write_scores(FILE *file, const struct pareto_report *report) {
    char text[OBJECTIVE_TEXT_SIZE];
    for (size_t i = 0; i < report->problem->given.count; i++)
        for (uint32_t k = 0; k < report->problem->objectives; k++)
            fprintf(file, "%c%s", k ? ',' : '\n',
                    i < report->result->scores.count ? format_score(report, i, k, text) : "");
    fputc('\n', file);
}

void write_pareto_csv(FILE *file, const struct pareto_report *report) {
    const struct pareto_problem *problem = report->problem;
    bool knapsack = problem->kind == PROBLEM_KNAPSACK;
    char text[OBJECTIVE_TEXT_SIZE];
    for (uint32_t k = 0; k < problem->objectives; k++) {
        fputs(k ? "," : "", file);
        csv_write_text(file, objective_name(report, k, text));
    }
    if (report->result->settings.evaluates) {
        write_scores(file, report);
        return;
    }
    for (uint32_t at = 0; !report->front_only && !knapsack && at < problem->variables; at++)
        fprintf(file, ",x%u", at + 1);
    bool named = !report->front_only && report->input->item_names.count > 0;
    bool counted = !report->front_only && problem->has_counts;
    bool placed = !report->front_only && report->input->knapsack_names.count > 0;
    fprintf(file, "%s%s%s%s\n", knapsack && !report->front_only ? ",items" : "",
            named ? ",names" : "", counted ? ",counts" : "", placed ? ",knapsacks" : "");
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
        if (counted) {
            fputc(',', file);
            write_details(file, report, i, DETAIL_COUNT, " ");
        }
        if (placed) {
            fputc(',', file);
            write_details(file, report, i, DETAIL_KNAPSACK, " ");
        }
        fputc('\n', file);
    }
}

#include "core/check.h"
#include "core/decimal.h"
#include "presolve/knapsack.h"
#include "report/parts.h"
#include "report/what_ifs.h"

#include <inttypes.h>
#include <string.h>

enum { SHOWN_ITEMS = 16, LISTED_ITEMS = 40, WEIGHTS_ON_A_LINE = 4 };
enum { LISTED_RULES = 60, SAMPLED_RULES = 20 };

static const double LEAST_SHOWN_SHARE = 0.001;

static void print_value(FILE *file, const struct objective *objective,
                        const struct result *result) {
    char number[DECIMAL_TEXT_SIZE];
    int places = objective->scale.places;
    fprintf(file, "value    %s (%s%s)\n",
            has_solution(result)
                ? decimal_format(in_own_sign(objective, result->value), places, number)
                : "none",
            status_names[result->status],
            result->status == STATUS_UNKNOWN ? ": no solution was found, but there may be one"
            : has_solution(result) && objective->minimised ? ", minimised"
                                                           : "");
    if (result->status == STATUS_INFEASIBLE)
        return;
    fprintf(file, "bound    %s",
            decimal_format(in_own_sign(objective, result->bound), places, number));
    if (has_solution(result))
        fprintf(file, " (gap %.3g%%)", 100 * relative_gap(result->value, result->bound));
    fputc('\n', file);
}

void print_conflict(FILE *file, const struct names *names) {
    if (names->count == 1)
        fputs("conflict this cannot hold:\n", file);
    else
        fprintf(file, "conflict these %zu rules cannot hold together:\n", names->count);
    for (size_t i = 0; i < min_u64(names->count, LISTED_RULES); i++) {
        fputs("         ", file);
        print_user_line(file, name_at(names, i));
        fputc('\n', file);
    }
    if (names->count > LISTED_RULES)
        fprintf(file, "         ... %s\n", ALL_IN_JSON);
}

static void print_weights(FILE *file, const struct input *input, const int64_t *totals) {
    const struct model *model = &input->model;
    char load[DECIMAL_TEXT_SIZE], capacity[DECIMAL_TEXT_SIZE];
    fputs("weight   ", file);
    for (uint32_t number = 0; number < model->row_count; number++) {
        const struct row *row = &model->rows[number];
        const char *name = name_at(&input->row_names, number);
        fprintf(file, "%s%s of %s", number ? ", " : "",
                decimal_format(totals[number], row->scale.places, load),
                decimal_format(row->high, row->scale.places, capacity));
        if (name && *name && model->row_count > 1) {
            fputs(" (", file);
            print_user_text(file, name);
            fputc(')', file);
        }
    }
    fputc('\n', file);
}

static void print_rules(FILE *file, const struct input *input, const int64_t *totals) {
    const struct model *model = &input->model;
    uint64_t shown[LISTED_RULES];
    uint32_t most = model->row_count <= LISTED_RULES ? LISTED_RULES : SAMPLED_RULES;
    uint32_t count = choose_rules(model, most, shown), tight = 0;
    char total[DECIMAL_TEXT_SIZE], limits[LIMITS_SIZE], name[RULE_NUMBER_SIZE];
    size_t total_width = 10, limits_width = 0;
    for (uint32_t row = 0; row < model->row_count; row++)
        tight += totals[row] == model->rows[row].low || totals[row] == model->rows[row].high;
    fprintf(file, "rules    %u, of which %u at a limit%s\n", model->row_count, tight,
            count ? ":" : "");
    for (const uint64_t *row = shown; row < shown + count; row++) {
        decimal_format(totals[*row], model->rows[*row].scale.places, total);
        total_width = max_u64(total_width, strlen(total));
        limits_width = max_u64(limits_width, strlen(describe_limits(&model->rows[*row], limits)));
    }
    for (const uint64_t *row = shown; row < shown + count; row++) {
        fprintf(file, "%*s  %-*s  ", (int)total_width,
                decimal_format(totals[*row], model->rows[*row].scale.places, total),
                (int)limits_width, describe_limits(&model->rows[*row], limits));
        print_user_line(file, rule_name(input, (uint32_t)*row, name));
        fputc('\n', file);
    }
    if (count < model->row_count)
        fprintf(file, "         ... %s\n", ALL_IN_JSON);
}

/* Bare numbers share a line; with names or counts, each item has its own. */
static void print_items_in(FILE *file, const struct input *input, const struct selection *selection,
                           uint32_t knapsack) {
    bool counted = input->model.upper != NULL, listed = input->item_names.count || counted;
    uint32_t knapsacks = knapsack_count(input), left = listed ? LISTED_ITEMS : SHOWN_ITEMS;
    for (uint32_t i = 0; i < selection->count; i++) {
        if (selection->items[i] % knapsacks != knapsack)
            continue;
        if (left-- == 0) {
            fprintf(file, "%s ... %s", listed ? "\n        " : "", ALL_IN_JSON);
            break;
        }
        uint32_t item = selection->items[i] / knapsacks;
        const char *name = name_at(&input->item_names, item);
        fprintf(file, listed ? "\n%10u" : " %u", item + 1);
        fputs(name ? "  " : "", file);
        print_user_text(file, name ? name : "");
        if (counted || selection_count(selection, i) != 1)
            fprintf(file, "  x %" PRId64, selection_count(selection, i));
    }
    fputc('\n', file);
}

static void print_items(FILE *file, const struct input *input, const struct selection *selection) {
    uint32_t knapsacks = knapsack_count(input), taken = distinct_items(input, selection);
    fprintf(file, "items    %u of %u%s", taken, user_items(input), taken ? ":" : "");
    if (input->knapsack_names.count == 0) {
        print_items_in(file, input, selection, 0);
        return;
    }
    fputc('\n', file);
    for (uint32_t knapsack = 0; knapsack < min_u32(knapsacks, LISTED_ITEMS); knapsack++) {
        const char *name = name_at(&input->knapsack_names, knapsack);
        char numbered[LABEL_TEXT_SIZE];
        snprintf(numbered, sizeof numbered, "knapsack %u", knapsack + 1);
        fputs("  in ", file);
        if (strcmp(name, numbered) != 0)
            fprintf(file, "%s, ", numbered);
        print_user_text(file, name);
        fputc(':', file);
        print_items_in(file, input, selection, knapsack);
    }
    if (knapsacks > LISTED_ITEMS)
        fprintf(file, "  ... %s\n", ALL_IN_JSON);
}

/* A rule such as count <= 3 leaves a model the knapsack shape, but its total is no weight. */
static bool has_only_weights(const struct input *input) {
    return !input->has_rules && has_knapsack_shape(&input->model);
}

static void print_pairs(FILE *file, const struct objective *objective,
                        const struct selection *selection) {
    char number[DECIMAL_TEXT_SIZE];
    int64_t value = in_own_sign(objective, pairs_value(objective->pairs, selection));
    fprintf(file, "pairs    %s of that value\n",
            decimal_format(value, objective->scale.places, number));
}

static void print_solution(FILE *file, const struct input *input, const struct result *result) {
    if (has_pairs(&input->model))
        print_pairs(file, &input->model.objectives[0], &result->selection);
    if (input->model.row_count <= WEIGHTS_ON_A_LINE && has_only_weights(input))
        print_weights(file, input, result->totals);
    else
        print_rules(file, input, result->totals);
    print_items(file, input, &result->selection);
}

static void print_search(FILE *file, const struct solve_report *report) {
    const struct result *result = &report->answer->result;
    bool has_no_kernel =
        result->search && result->iterations > 0 && runs_on_cores_alone(result->search);
    fprintf(file, "search   %s%s, seed %" PRIu64 ", %" PRIu64 " iteration%s", result->method,
            has_no_kernel ? " on the cores alone" : "", report->answer->result.seed,
            result->iterations, plural(result->iterations));
    if (result->best_iteration != NO_ITERATION)
        fprintf(file, ", best at %" PRIu64, result->best_iteration);
    fprintf(file, "; %s\n", describe_stop(result->stop));
}

/* What it would take to finish a proof that the run left open. */
static void print_proof_left(FILE *file, const struct result *result) {
    const struct proof_progress *proof = &result->proof;
    if (result->stop == STOP_PROOF || !proof->method || !isfinite(proof->seconds_left))
        return;
    char text[DURATION_TEXT_SIZE];
    fputs("proof    ", file);
    if (proof->done >= LEAST_SHOWN_SHARE)
        fprintf(file, "%.1f%% done; the rest ", floor(1000 * proof->done) / 10);
    fprintf(file, "%s take %s on this hardware%s\n", proof->counted ? "would" : "might",
            describe_duration(proof->seconds_left, "about ", text),
            proof->counted ? ", or less if a better solution turns up"
                           : ", but that is only a rough guess");
}

static void print_time(FILE *file, const struct solve_report *report) {
    const struct result *result = &report->answer->result;
    uint64_t iterations = 0;
    for (uint32_t rank = 0; rank < result->rank_count; rank++)
        iterations += result->ranks[rank].iterations;
    fputs("time     ", file);
    print_hardware(file, report->answer->run.total_seconds, result->ranks, result->rank_count);
    if (iterations)
        fprintf(file, " (%.3g iterations/s)", (double)iterations / result->search_seconds);
    if (report->answer->what_ifs.at)
        fprintf(file, "; %.3f s of that for the what-ifs", report->answer->run.what_if_seconds);
    fputc('\n', file);
}

void report_text(FILE *file, const struct solve_report *report) {
    const struct result *result = &report->answer->result;
    print_value(file, &report->input->model.objectives[0], result);
    if (has_solution(result))
        print_solution(file, report->input, result);
    if (result->best.count)
        print_best(file, report->input, result);
    if (report->answer->conflict_names.count)
        print_conflict(file, &report->answer->conflict_names);
    print_what_ifs(file, report);
    print_columns(file, &report->input->columns);
    if (report->input->noisy_count > 0)
        fprintf(file, "rounded  %zu number%s with float noise\n", report->input->noisy_count,
                plural(report->input->noisy_count));
    print_search(file, report);
    print_proof_left(file, result);
    print_time(file, report);
}

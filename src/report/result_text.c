#include "core/decimal.h"
#include "report/parts.h"
#include "report/result.h"

#include <inttypes.h>

enum { SHOWN_ITEMS = 16, LISTED_ITEMS = 40, SHOWN_CONSTRAINTS = 4 };

static void print_weights(FILE *file, const struct input *input, const int64_t *weights) {
    const struct model *model = &input->model;
    char load[DECIMAL_TEXT_SIZE], capacity[DECIMAL_TEXT_SIZE];
    fputs("weight   ", file);
    for (uint32_t row = 0; row < min_u32(model->row_count, SHOWN_CONSTRAINTS); row++) {
        const struct row *constraint = &model->rows[row];
        const char *name = name_at(&input->row_names, row);
        fprintf(file, "%s%s of %s", row ? ", " : "",
                decimal_format(weights[row], constraint->scale.places, load),
                decimal_format(constraint->high, constraint->scale.places, capacity));
        if (name && *name && model->row_count > 1) {
            fputs(" (", file);
            print_user_text(file, name);
            fputc(')', file);
        }
    }
    fputs(model->row_count > SHOWN_CONSTRAINTS ? ", ...\n" : "\n", file);
}

/* Bare numbers share a line; with names or counts, each item has its own. */
static void print_items(FILE *file, const struct input *input, const struct selection *choice) {
    const struct selection *selection = choice;
    bool listed = input->item_names.count || choice->counts;
    uint32_t shown = min_u32(selection->count, listed ? LISTED_ITEMS : SHOWN_ITEMS);
    fprintf(file, "items    %u of %u%s", selection->count, input->model.items,
            selection->count ? ":" : "");
    for (uint32_t i = 0; i < shown; i++) {
        const char *name = name_at(&input->item_names, selection->items[i]);
        fprintf(file, listed ? "\n%10u" : " %u", selection->items[i] + 1);
        fputs(name ? "  " : "", file);
        print_user_text(file, name ? name : "");
        if (choice->counts)
            fprintf(file, "  x %" PRId64, choice->counts[i]);
    }
    if (shown < selection->count)
        fprintf(file, "%s ... (--json or --output lists all)", listed ? "\n        " : "");
    fputc('\n', file);
}

static void print_search(FILE *file, const struct solve_report *report) {
    static const char *const reasons[] = {
        [STOP_PROOF] = "proof complete",    [STOP_ITERATIONS] = "all iterations done",
        [STOP_TIME] = "time limit reached", [STOP_TARGET] = "target reached",
        [STOP_SIGNAL] = "interrupted",      [STOP_MEMORY] = "memory limit reached"};
    const struct result *result = &report->answer->result;
    fprintf(file, "search   %s, seed %" PRIu64 ", %" PRIu64 " iteration%s", result->method,
            report->answer->result.seed, result->iterations, plural(result->iterations));
    if (result->best_iteration != NO_ITERATION)
        fprintf(file, ", best at %" PRIu64, result->best_iteration);
    fprintf(file, "; %s\n", reasons[result->stop]);
}

static void print_time(FILE *file, const struct solve_report *report) {
    const struct result *result = &report->answer->result;
    uint64_t iterations = 0;
    for (uint32_t rank = 0; rank < result->rank_count; rank++)
        iterations += result->ranks[rank].iterations;
    fputs("time     ", file);
    print_hardware(file, report->answer->total_seconds, result->ranks, result->rank_count);
    if (iterations)
        fprintf(file, " (%.3g iterations/s)", (double)iterations / result->search_seconds);
    fputc('\n', file);
}

void report_text(FILE *file, const struct solve_report *report) {
    const struct model *model = &report->input->model;
    const struct result *result = &report->answer->result;
    char number[DECIMAL_TEXT_SIZE];
    int places = model->objectives[0].scale.places;
    fprintf(file, "value    %s (%s)\n", decimal_format(result->value, places, number),
            result_status(result));
    fprintf(file, "bound    %s (gap %.3g%%)\n", decimal_format(result->bound, places, number),
            100 * result_gap(result));
    print_weights(file, report->input, result->totals);
    print_items(file, report->input, &report->answer->result.selection);
    print_columns(file, &report->input->columns);
    if (report->input->noisy_count > 0)
        fprintf(file, "rounded  %zu number%s with float noise\n", report->input->noisy_count,
                plural(report->input->noisy_count));
    print_search(file, report);
    print_time(file, report);
}

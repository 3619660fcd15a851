#include "cli/report.h"
#include "core/decimal.h"

#include <inttypes.h>

enum { SHOWN_ITEMS = 16, SHOWN_CONSTRAINTS = 4 };

static const char *plural(uint64_t count) {
    return count == 1 ? "" : "s";
}

static void print_weights(FILE *file, const struct instance *instance, const int64_t *weights) {
    char load[DECIMAL_TEXT_SIZE], capacity[DECIMAL_TEXT_SIZE];
    fputs("weight   ", file);
    for (uint32_t row = 0; row < min_u32(instance->constraint_count, SHOWN_CONSTRAINTS); row++) {
        const struct constraint *constraint = &instance->constraints[row];
        fprintf(file, "%s%s of %s", row ? ", " : "",
                decimal_format(weights[row], constraint->scale.places, load),
                decimal_format(constraint->capacity, constraint->scale.places, capacity));
    }
    fputs(instance->constraint_count > SHOWN_CONSTRAINTS ? ", ...\n" : "\n", file);
}

static void print_items(FILE *file, const struct instance *instance, struct selection selection) {
    fprintf(file, "items    %u of %u%s", selection.count, instance->items,
            selection.count ? ":" : "");
    for (uint32_t i = 0; i < min_u32(selection.count, SHOWN_ITEMS); i++)
        fprintf(file, " %u", selection.items[i] + 1);
    fputs(selection.count > SHOWN_ITEMS ? " ... (--json or --output lists all)\n" : "\n", file);
}

static void print_search(FILE *file, const struct report *report) {
    static const char *const reasons[] = {
        [STOP_PROOF] = "proof complete",    [STOP_ITERATIONS] = "all iterations done",
        [STOP_TIME] = "time limit reached", [STOP_TARGET] = "target reached",
        [STOP_SIGNAL] = "interrupted",      [STOP_MEMORY] = "memory limit reached"};
    const struct result *result = report->result;
    fprintf(file, "search   %s, seed %" PRIu64 ", %" PRIu64 " iteration%s",
            method_names[result->method], report->request->seed, result->iterations,
            plural(result->iterations));
    if (result->best_iteration != NO_ITERATION)
        fprintf(file, ", best at %" PRIu64, result->best_iteration);
    fprintf(file, "; %s\n", reasons[result->stop]);
}

static void print_time(FILE *file, const struct report *report) {
    const struct result *result = report->result;
    uint64_t threads = 0, gpus = 0, iterations = 0;
    for (uint32_t rank = 0; rank < result->rank_count; rank++) {
        threads += result->ranks[rank].threads;
        gpus += result->ranks[rank].backend == BACKEND_CUDA;
        iterations += result->ranks[rank].iterations;
    }
    fprintf(file, "time     %.3f s on %u rank%s", report->total_seconds, result->rank_count,
            plural(result->rank_count));
    if (threads)
        fprintf(file, ", %" PRIu64 " thread%s", threads, plural(threads));
    if (gpus)
        fprintf(file, ", %" PRIu64 " GPU%s", gpus, plural(gpus));
    if (iterations)
        fprintf(file, " (%.3g iterations/s)", (double)iterations / result->search_seconds);
    fputc('\n', file);
}

void report_text(FILE *file, const struct report *report) {
    const struct instance *instance = &report->input->instance;
    const struct result *result = report->result;
    char number[DECIMAL_TEXT_SIZE];
    int places = instance->value_scale.places;
    fprintf(file, "value    %s (%s)\n", decimal_format(result->value, places, number),
            result_status(result));
    fprintf(file, "bound    %s (gap %.3g%%)\n", decimal_format(result->bound, places, number),
            100 * result_gap(result));
    print_weights(file, instance, result->weights);
    print_items(file, instance, result->selection);
    print_search(file, report);
    print_time(file, report);
}

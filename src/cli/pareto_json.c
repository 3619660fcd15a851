/* The result format of docs/pareto.md. Keys may be added, never changed or removed. */
#include "cli/json.h"
#include "cli/pareto_report.h"
#include "cli/report.h"
#include "io/json_text.h"
#include "mochila/version.h"
#include "pareto/benchmark.h"

#include <math.h>

/* A volume can be a whole number of 16 digits, or past every number that there is. */
static json_object *new_measure(double number) {
    if (!isfinite(number))
        return NULL;
    return number >= 1e15 && number < 0x1p63 ? new_count((uint64_t)number) : new_real(number);
}

static void describe_problem(json_object *object, const struct pareto_report *report) {
    const struct pareto_problem *problem = report->problem;
    char name[OBJECTIVE_TEXT_SIZE];
    if (problem->kind == PROBLEM_KNAPSACK) {
        const struct instance *instance = &problem->knapsack->instance;
        bool rounded = false;
        for (uint32_t k = 0; k < problem->objectives; k++)
            rounded |= problem->knapsack->objectives[k].scale.rounded;
        for (uint32_t row = 0; row < instance->constraint_count; row++)
            rounded |= instance->constraints[row].scale.rounded;
        put(object, "file", new_text(report->path));
        put(object, "format", new_text(report->input->format));
        put(object, "items", new_count(instance->items));
        put(object, "constraints", new_count(instance->constraint_count));
        put(object, "rounded", json_object_new_boolean(rounded));
        put(object, "float_noise", new_count(report->input->noisy_count));
        put(object, "columns", new_column_list(&report->input->columns));
    } else {
        put(object, "name", new_text(benchmark_names[problem->benchmark]));
        put(object, "variables", new_count(problem->variables));
    }
    put(object, "objectives", new_count(problem->objectives));
    json_object *names = put(object, "objective_names", new_array());
    for (uint32_t k = 0; k < problem->objectives; k++)
        append(names, new_text(objective_name(report, k, name)));
    const char *first = less_is_better(report, 0) ? "min" : "max";
    put(object, "sense", new_text(senses_differ(report) ? "mixed" : first));
    json_object *senses = put(object, "senses", new_array());
    for (uint32_t k = 0; k < problem->objectives; k++)
        append(senses, new_text(less_is_better(report, k) ? "min" : "max"));
}

static void describe_quality(json_object *object, const struct pareto_report *report) {
    const struct hypervolume *volume = &report->volume;
    put(object, "points", new_count(report->result->front.count));
    put(object, "hypervolume", new_measure(volume->value));
    put(object, "hypervolume_kind", new_text(volume->exact ? "exact" : "estimate"));
    put(object, "hypervolume_error", volume->exact ? NULL : new_measure(volume->standard_error));
    json_object *corner = put(object, "hypervolume_from", new_array());
    for (uint32_t k = 0; k < report->problem->objectives; k++)
        append(corner, new_real(own_sign(report, k, report->corner[k])));
    put(object, "igd", report->reference.count ? new_measure(report->igd) : NULL);
    json_object *reference =
        put(object, "reference", report->reference.count ? new_object() : NULL);
    if (reference)
        put(reference, "points", new_count(report->reference.count));
    if (reference && report->reference_is_given) {
        volume = &report->reference_volume;
        put(reference, "hypervolume", new_measure(volume->value));
        put(reference, "hypervolume_kind", new_text(volume->exact ? "exact" : "estimate"));
    }
}

static void describe_method(json_object *object, const struct pareto_settings *settings) {
    put(object, "method", new_text(pareto_method_names[settings->method]));
    put(object, "revision", new_count(PARETO_REVISION));
    put(object, "seed", new_count(settings->seed));
    object = put(object, "settings", new_object());
    put(object, "population", new_count(settings->population));
    if (settings->neighbours)
        put(object, "neighbours", new_count(settings->neighbours));
    if (settings->samples)
        put(object, "samples", new_count(settings->samples));
}

static void describe_run(json_object *object, const struct pareto_report *report) {
    const struct pareto_result *result = report->result;
    put(object, "generations", new_count(result->generations));
    put(object, "seconds",
        new_phase_times(report->read_seconds, result->prepare_seconds, result->search_seconds,
                        report->total_seconds));
    json_object *ranks = put(object, "ranks", new_array());
    for (uint32_t i = 0; i < result->rank_count; i++) {
        const struct rank_summary *summary = &result->ranks[i];
        json_object *rank = append(ranks, summary->threads ? new_object() : NULL);
        if (!rank) /* it was killed before it could answer */
            continue;
        put(rank, "host", new_text(summary->host));
        put(rank, "backend", new_text(backend_names[summary->backend]));
        put(rank, "threads", new_count(summary->threads));
        put(rank, "device", summary->backend == BACKEND_CUDA ? new_text(summary->gpu.name) : NULL);
        put(rank, "generations", new_count(summary->iterations));
    }
}

static void write_lists(FILE *file, const struct pareto_report *report) {
    size_t count = report->result->front.count;
    char text[OBJECTIVE_TEXT_SIZE];
    const struct names *names = &report->input->item_names;
    for (size_t item = 0; !report->front_only && item < names->count; item++) {
        fputs(item ? ", " : "\"item_names\": [", file);
        json_write_text(file, name_at(names, item));
        fputs(item + 1 < names->count ? "" : "], ", file);
    }
    fputs("\"front\": [", file);
    for (size_t i = 0; i < count; i++) {
        for (uint32_t k = 0; k < report->problem->objectives; k++)
            fprintf(file, "%s%s", k ? ", " : i ? ", [" : "[", format_objective(report, i, k, text));
        fputc(']', file);
    }
    fputs(report->front_only ? "], \"solutions\": null" : "], \"solutions\": [", file);
    for (size_t i = 0; !report->front_only && i < count; i++) {
        fputs(i ? ", [" : "[", file);
        write_solution(file, report, i, ", ");
        fputc(']', file);
    }
    fputs(report->front_only ? "" : "]", file);
}

/* The long lists are streamed into the open end of this. */
bool prepare_pareto_json(struct pareto_report *report, struct error *error) {
    json_object *document = new_object();
    put(document, "format", new_count(PARETO_FORMAT));
    put(document, "version", new_text(MOCHILA_VERSION));
    put(document, "stop", new_text(pareto_stop_names[report->result->stop]));
    describe_quality(document, report);
    describe_method(document, &report->result->settings);
    describe_problem(put(document, "problem", new_object()), report);
    describe_run(document, report);
    size_t length;
    const char *text = json_object_to_json_string_length(
        document, JSON_C_TO_STRING_SPACED | JSON_C_TO_STRING_NOSLASHESCAPE, &length);
    report->json_head = text ? strndup(text, length - strlen(" }")) : NULL;
    json_object_put(document);
    return report->json_head || out_of_memory(error);
}

void write_pareto_json(FILE *file, const void *content) {
    const struct pareto_report *report = content;
    fprintf(file, "%s, ", report->json_head);
    write_lists(file, report);
    fputs(" }\n", file);
}

/* The result format of docs/pareto.md. Keys may be added, never changed or removed. */
#include "master/request.h"
#include "mochila/version.h"
#include "pareto/problem_kinds.h"
#include "pareto/report/report.h"
#include "pareto/robots/mujoco_version.h"
#include "pareto/robots/robot.h"
#include "report/parts.h"

/* A volume can be a whole number of 16 digits, or past every number that there is. */
static void put_measure(struct json *json, const char *key, double number) {
    if (number >= 1e15 && number < 0x1p63)
        json_put_count(json, key, (uint64_t)number);
    else
        json_put_real(json, key, number);
}

static void put_knapsack(struct json *json, const struct pareto_report *report) {
    const struct input *knapsack = report->problem->knapsack;
    bool rounded = is_rounded(&knapsack->model);
    json_put_text(json, "file", report->path);
    json_put_text(json, "format", report->input->format);
    json_put_count(json, "items", user_items(knapsack));
    json_put_count(json, "constraints", knapsack->model.row_count);
    json_put_flag(json, "rounded", rounded);
    json_put_count(json, "float_noise", report->input->noisy_count);
    put_columns(json, &report->input->columns);
}

static void put_robot(struct json *json, const struct robot *robot) {
    json_put_text(json, "inputs", input_names[robot->paper_inputs]);
    json_put_count(json, "steps", robot->steps);
    json_put_count(json, "noise", robot->noisy);
    json_put_text(json, "model", robot->model_name);
    json_put_count(json, "model_crc32", robot->model_checksum);
}

static void put_problem(struct json *json, const struct pareto_report *report) {
    const struct pareto_problem *problem = report->problem;
    char name[OBJECTIVE_TEXT_SIZE];
    json_open_object(json, "problem");
    if (problem->kind == PROBLEM_KNAPSACK) {
        put_knapsack(json, report);
    } else {
        json_put_text(json, "name", built_in_name(problem));
        json_put_count(json, "variables", problem->variables);
    }
    if (problem->kind == PROBLEM_ROBOT)
        put_robot(json, problem->robot);
    json_put_count(json, "objectives", problem->objectives);
    json_open_list(json, "objective_names");
    for (uint32_t k = 0; k < problem->objectives; k++)
        json_put_text(json, NULL, objective_name(report, k, name));
    json_close_list(json);
    const char *first = less_is_better(report, 0) ? "min" : "max";
    json_put_text(json, "sense", senses_differ(report) ? "mixed" : first);
    json_open_list(json, "senses");
    for (uint32_t k = 0; k < problem->objectives; k++)
        json_put_text(json, NULL, less_is_better(report, k) ? "min" : "max");
    json_close_list(json);
    json_close_object(json);
}

static void put_volume(struct json *json, const struct hypervolume *volume) {
    put_measure(json, "hypervolume", volume->value);
    json_put_text(json, "hypervolume_kind", volume->exact ? "exact" : "estimate");
}

static void put_quality(struct json *json, const struct pareto_report *report) {
    const struct front_measures *measures = report->measures;
    json_put_count(json, "points", report->result->front.count);
    put_volume(json, &measures->volume);
    put_measure(json, "hypervolume_error",
                measures->volume.exact ? (double)NAN : measures->volume.standard_error);
    json_open_list(json, "hypervolume_from");
    for (uint32_t k = 0; k < report->problem->objectives; k++)
        json_put_real(json, NULL, own_sign(report, k, measures->corner[k]));
    json_close_list(json);
    json_put_real(json, "expected_utility", measures->utility);
    put_measure(json, "igd", report->reference.count ? measures->igd : (double)NAN);
    if (report->reference.count == 0) {
        json_put_null(json, "reference");
        return;
    }
    json_open_object(json, "reference");
    json_put_count(json, "points", report->reference.count);
    if (report->reference_is_given)
        put_volume(json, &report->reference_volume);
    json_close_object(json);
}

static void put_method(struct json *json, const struct pareto_settings *settings) {
    json_put_text(json, "method",
                  settings->evaluates ? NULL : pareto_method_names[settings->method]);
    json_put_count(json, "revision", PARETO_REVISION);
    json_put_count(json, "seed", settings->seed);
    json_open_object(json, "settings");
    if (!settings->evaluates)
        json_put_count(json, "population", settings->population);
    if (settings->neighbours)
        json_put_count(json, "neighbours", settings->neighbours);
    if (settings->samples)
        json_put_count(json, "samples", settings->samples);
    if (settings->migration)
        json_put_count(json, "migrate", settings->migration);
    if (settings->spreads)
        json_put_flag(json, "spread", true);
    json_close_object(json);
}

static void put_simulator(struct json *json, const struct robot *robot) {
    json_put_text(json, "simulator", simulator_names[robot->simulator]);
    json_put_text(json, "simulator_version",
                  robot->simulator == SIMULATOR_MUJOCO ? mujoco_version() : MOCHILA_VERSION);
}

static void put_history(struct json *json, const struct front_history *history) {
    json_open_list(json, "history");
    for (size_t i = 0; i < history->count; i++) {
        json_open_object(json, NULL);
        json_put_count(json, "generation", history->rows[i].generation);
        json_put_count(json, "points", history->rows[i].points);
        put_measure(json, "hypervolume", history->rows[i].hypervolume);
        json_put_real(json, "expected_utility", history->rows[i].expected_utility);
        json_close_object(json);
    }
    json_close_list(json);
}

typedef const char *objective_formatter(const struct pareto_report *report, size_t point,
                                        uint32_t k, char text[OBJECTIVE_TEXT_SIZE]);

static void put_points(struct json *json, const struct pareto_report *report, size_t count,
                       objective_formatter *format) {
    char text[OBJECTIVE_TEXT_SIZE];
    for (size_t i = 0; i < count; i++) {
        json_open_list(json, NULL);
        for (uint32_t k = 0; k < report->problem->objectives; k++)
            json_put_raw(json, NULL, format(report, i, k, text));
        json_close_list(json);
    }
}

static void put_scores(struct json *json, const struct pareto_report *report) {
    json_open_list(json, "objectives");
    put_points(json, report, report->result->scores.count, format_score);
    for (size_t i = report->result->scores.count; i < report->problem->given.count; i++)
        json_put_null(json, NULL);
    json_close_list(json);
}

static void put_front(struct json *json, const struct pareto_report *report) {
    json_open_list(json, "front");
    put_points(json, report, report->result->front.count, format_objective);
    json_close_list(json);
}

static void put_details(struct json *json, const char *key, const struct pareto_report *report,
                        enum item_detail detail) {
    json_open_list(json, key);
    for (size_t i = 0; i < report->result->front.count; i++) {
        json_open_list(json, NULL);
        write_details(json->file, report, i, detail, ", ");
        json_close_list(json);
    }
    json_close_list(json);
}

static void put_solutions(struct json *json, const struct pareto_report *report) {
    if (report->front_only) {
        json_put_null(json, "solutions");
        return;
    }
    json_open_list(json, "solutions");
    for (size_t i = 0; i < report->result->front.count; i++) {
        json_open_list(json, NULL);
        write_solution(json->file, report, i, ", ");
        json_close_list(json);
    }
    json_close_list(json);
    if (report->problem->has_rules)
        put_details(json, "counts", report, DETAIL_COUNT);
    if (report->input->knapsack_names.count > 0) {
        put_details(json, "knapsacks", report, DETAIL_KNAPSACK);
        put_names(json, "knapsack_names", &report->input->knapsack_names);
    }
}

static enum status status_of(const struct pareto_result *result) {
    if (result->front.count == 0)
        return is_infeasible(result) ? STATUS_INFEASIBLE : STATUS_UNKNOWN;
    return result->stop == PARETO_PROOF ? STATUS_OPTIMAL : STATUS_FEASIBLE;
}

void write_pareto_json(FILE *file, const struct pareto_report *report) {
    const struct pareto_result *result = report->result;
    struct json json = {.file = file};
    json_open_object(&json, NULL);
    json_put_count(&json, "format", PARETO_FORMAT);
    json_put_text(&json, "version", MOCHILA_VERSION);
    json_put_text(&json, "status", status_names[status_of(result)]);
    if (is_infeasible(result))
        put_names(&json, "conflict", &result->conflict);
    json_put_text(&json, "stop", pareto_stop_names[result->stop]);
    put_quality(&json, report);
    put_method(&json, &result->settings);
    put_problem(&json, report);
    if (report->problem->kind == PROBLEM_ROBOT)
        put_simulator(&json, report->problem->robot);
    json_put_count(&json, "generations", result->generations);
    put_phase_times(&json, result->read_seconds, result->prepare_seconds, result->search_seconds,
                    result->total_seconds);
    put_ranks(&json, result->ranks, result->rank_count,
              result->settings.spreads && result->rank_count > 1 ? "evaluations" : "generations");
    json.tight = true; /* for the long lists */
    struct names names = report->input->item_names;
    names.count -= report->input->indicators.count;
    if (!report->front_only && names.count)
        put_names(&json, "item_names", &names);
    if (result->settings.keeps_history)
        put_history(&json, &result->history);
    if (result->settings.evaluates)
        put_scores(&json, report);
    put_front(&json, report);
    put_solutions(&json, report);
    json.tight = false;
    json_close_object(&json);
}

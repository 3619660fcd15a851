/* The result format of docs/formats.md. Keys may be added, never changed or removed. */
#include "io/output.h"
#include "io/saved_result.h"
#include "mochila/version.h"
#include "presolve/knapsack.h"
#include "report/parts.h"
#include "report/result.h"

static void put_rounded_places(struct json *json, const char *key, struct scale scale) {
    if (scale.rounded)
        json_put_count(json, key, (uint64_t)scale.places);
    else
        json_put_null(json, key);
}

static void put_rounding(struct json *json, const struct model *model) {
    if (!is_rounded(model)) {
        json_put_null(json, "rounding");
        return;
    }
    json_open_object(json, "rounding");
    put_rounded_places(json, "values", model->objectives[0].scale);
    json_open_list(json, "weights");
    for (uint32_t row = 0; row < model->row_count; row++)
        put_rounded_places(json, NULL, model->rows[row].scale);
    json_close_list(json);
    json_close_object(json);
}

static void put_instance(struct json *json, const struct solve_report *report) {
    const struct input *input = report->input;
    const struct model *model = &input->model;
    json_open_object(json, "instance");
    json_put_text(json, "file", report->path);
    json_put_count(json, "index", input->index);
    json_put_text(json, "format", input->format);
    json_put_count(json, "items", user_items(input));
    json_put_count(json, "constraints", model->row_count);
    json_put_text(json, "hash", report->answer->hash);
    put_rounding(json, model);
    json_put_count(json, "float_noise", input->noisy_count);
    if (input->row_names.count)
        put_names(json, "constraint_names", &input->row_names);
    else
        json_put_null(json, "constraint_names");
    if (input->knapsack_names.count)
        put_names(json, "knapsack_names", &input->knapsack_names);
    put_columns(json, &input->columns);
    put_options(json, "options", report->options);
    json_close_object(json);
}

static void put_items(struct json *json, const struct input *input,
                      const struct selection *selection, bool with_counts) {
    uint32_t knapsacks = knapsack_count(input);
    json_open_list(json, "items");
    for (uint32_t i = 0; i < selection->count; i++)
        json_put_count(json, NULL, selection->items[i] / knapsacks + 1);
    json_close_list(json);
    if (with_counts) {
        json_open_list(json, "counts");
        for (uint32_t i = 0; i < selection->count; i++)
            json_put_decimal(json, NULL, selection_count(selection, i), 0);
        json_close_list(json);
    }
    if (input->item_names.count) {
        json_open_list(json, "names");
        for (uint32_t i = 0; i < selection->count; i++)
            json_put_text(json, NULL, name_at(&input->item_names, selection->items[i] / knapsacks));
        json_close_list(json);
    }
    if (input->knapsack_names.count) {
        json_open_list(json, "knapsacks");
        for (uint32_t i = 0; i < selection->count; i++)
            json_put_count(json, NULL, selection->items[i] % knapsacks + 1);
        json_close_list(json);
    }
}

static void put_if(struct json *json, const char *key, bool present, int64_t number,
                   struct scale scale) {
    if (present)
        json_put_decimal(json, key, number, scale.places);
    else
        json_put_null(json, key);
}

static void put_totals(struct json *json, const struct model *model, const int64_t *totals) {
    json_open_list(json, "weight");
    for (uint32_t row = 0; row < model->row_count; row++)
        json_put_decimal(json, NULL, totals[row], model->rows[row].scale.places);
    json_close_list(json);
}

/* A knapsack's capacity is a number, even the one that elsewhere stands for none. */
static void put_limits(struct json *json, const struct model *model, bool is_knapsack) {
    const struct row *end = model->rows + model->row_count;
    json_open_list(json, "capacity");
    for (const struct row *row = model->rows; row < end; row++)
        put_if(json, NULL, is_knapsack || row->high != NO_HIGH, row->high, row->scale);
    json_close_list(json);
    json_open_list(json, "lower_limit");
    for (const struct row *row = model->rows; row < end; row++)
        put_if(json, NULL, row->low != NO_LOW, row->low, row->scale);
    json_close_list(json);
}

static void put_verdict(struct json *json, const mochila_result *answer,
                        const struct objective *objective) {
    const struct result *result = &answer->result;
    bool infeasible = result->status == STATUS_INFEASIBLE;
    json_put_text(json, "status", status_names[result->status]);
    json_put_text(json, "stop", stop_names[result->stop]);
    json_put_text(json, "sense", sense_name(objective));
    put_if(json, "value", has_solution(result), in_own_sign(objective, result->value),
           objective->scale);
    put_if(json, "bound", !infeasible, in_own_sign(objective, result->bound), objective->scale);
    json_put_real(json, "gap", result_gap(result));
    if (infeasible)
        put_names(json, "conflict", &answer->conflict_names);
}

static void put_best(struct json *json, const struct input *input, const struct result *result,
                     bool with_counts) {
    const struct objective *objective = &input->model.objectives[0];
    json_open_list(json, "best");
    for (size_t place = 0; place < result->best.count; place++) {
        const struct solution *solution = &result->best.entries[place].solution;
        json_open_object(json, NULL);
        json_put_decimal(json, "value", in_own_sign(objective, solution->value),
                         objective->scale.places);
        put_items(json, input, &solution->selection, with_counts);
        json_close_object(json);
    }
    json_close_list(json);
    json_put_flag(json, "best_proved", result->best_proved);
}

static void put_what_if(struct json *json, mochila_what_if what_if, struct scale scale) {
    json_put_text(json, "status", status_names[what_if.outcome]);
    put_if(json, "value", what_if.value != MOCHILA_NO_VALUE, what_if.value, scale);
    put_if(json, "bound",
           what_if.bound != MOCHILA_NO_VALUE && what_if.outcome != MOCHILA_INFEASIBLE,
           what_if.bound, scale);
}

static void put_sweep(struct json *json, const mochila_result *answer, const struct input *input,
                      bool with_counts) {
    json_put_text(json, "sweep_name", answer->what_ifs.sweep.name);
    json_open_list(json, "sweep");
    for (uint32_t place = 0; place < answer->what_ifs.sweep.count; place++) {
        mochila_what_if what_if = what_if_at(answer, place);
        struct selection chosen = {0};
        if (!what_if_selection(answer, what_if, &chosen))
            output_abandon(json->file);
        json_open_object(json, NULL);
        json_put_decimal(json, "limit", what_if.limit, what_if.limit_decimals);
        put_what_if(json, what_if, input->model.objectives[0].scale);
        put_items(json, input, &chosen, with_counts);
        json_close_object(json);
        selection_free(&chosen);
    }
    json_close_list(json);
}

static void put_explanations(struct json *json, const mochila_result *answer,
                             const struct input *input) {
    struct scale scale = input->model.objectives[0].scale;
    json_open_list(json, "explain");
    for (uint32_t item = 0; item < answer->what_ifs.explained; item++) {
        mochila_what_if what_if = what_if_at(answer, answer->what_ifs.sweep.count + item);
        struct selection changes = as_selection(what_if.changes);
        json_open_object(json, NULL);
        json_put_count(json, "item", item + 1);
        if (input->item_names.count)
            json_put_text(json, "name", name_at(&input->item_names, item));
        json_put_flag(json, "taken", taken_count(answer, item) != 0);
        put_what_if(json, what_if, scale);
        put_if(json, "loss", what_if.value != MOCHILA_NO_VALUE, what_if_loss(answer, what_if),
               scale);
        json_open_object(json, "changes");
        put_items(json, input, &changes, true);
        json_close_object(json);
        json_close_object(json);
    }
    json_close_list(json);
}

static void put_solution(struct json *json, const mochila_result *answer,
                         const struct input *input) {
    const struct model *model = &input->model;
    const struct result *result = &answer->result;
    bool is_knapsack = has_knapsack_shape(model);
    bool with_counts = model->upper || input->has_rules || !is_knapsack ||
                       (result->best.wanted && model->stated_upper);
    put_verdict(json, answer, &model->objectives[0]);
    put_items(json, input, &result->selection, with_counts);
    if (has_solution(result))
        put_totals(json, model, result->totals);
    else
        json_put_null(json, "weight");
    put_limits(json, model, is_knapsack);
    if (result->best.wanted)
        put_best(json, input, result, with_counts);
    if (answer->what_ifs.sweep.count)
        put_sweep(json, answer, input, with_counts || model->stated_upper);
    if (answer->what_ifs.explained)
        put_explanations(json, answer, input);
    if (answer->what_ifs.at)
        json_put_seconds(json, "what_if_seconds", answer->run.what_if_seconds);
}

static void put_proof(struct json *json, const struct proof_progress *proof) {
    if (!proof->method) {
        json_put_null(json, "proof");
        return;
    }
    json_open_object(json, "proof");
    json_put_text(json, "method", proof->method);
    json_put_count(json, "queries", proof->queries);
    json_put_count(json, "nodes", proof->nodes);
    json_put_real(json, "done", proof->done);
    json_put_real(json, "seconds_left", proof->seconds_left);
    json_put_flag(json, "counted", proof->counted);
    json_close_object(json);
}

static void put_method(struct json *json, const mochila_result *answer) {
    const mochila_run *run = &answer->run;
    json_put_text(json, "method", answer->result.method);
    json_put_count(json, "revision", answer->result.revision);
    json_put_count(json, "seed", answer->result.seed);
    json_open_object(json, "settings");
    for (const mochila_setting *at = run->settings; at < run->settings + run->setting_count; at++)
        json_put_decimal(json, at->name, at->value, at->decimals);
    json_close_object(json);
}

static void put_run(struct json *json, const mochila_result *answer) {
    const struct result *result = &answer->result;
    json_put_count(json, "iterations", result->iterations);
    if (result->best_iteration == NO_ITERATION)
        json_put_null(json, "best_iteration");
    else
        json_put_count(json, "best_iteration", result->best_iteration);
    if (result->search && result->search->counts_moves)
        json_put_count(json, "moves", result->moves);
    put_proof(json, &result->proof);
    put_phase_times(json, answer->run.read_seconds, result->prepare_seconds, result->search_seconds,
                    answer->run.total_seconds);
    json_open_object(json, "master");
    json_put_count(json, "reports", result->reports);
    json_put_seconds(json, "seconds", result->master_seconds);
    json_close_object(json);
    put_ranks(json, result->ranks, result->rank_count, "iterations");
}

void report_json(FILE *file, const struct solve_report *report) {
    struct json json = {.file = file};
    json_open_object(&json, NULL);
    json_put_count(&json, "format", RESULT_FORMAT);
    json_put_text(&json, "version", MOCHILA_VERSION);
    put_solution(&json, report->answer, report->input);
    put_method(&json, report->answer);
    put_instance(&json, report);
    put_run(&json, report->answer);
    json_close_object(&json);
}

/* The result format of docs/formats.md. Keys may be added, never changed or removed. */
#include "cli/json.h"
#include "cli/report.h"
#include "mochila/version.h"

#include <inttypes.h>

const char *format_hash(const struct input *input, char text[HASH_TEXT_SIZE]) {
    snprintf(text, HASH_TEXT_SIZE, "%016" PRIx64, input_hash(input));
    return text;
}

static json_object *new_rounded_places(struct scale scale) {
    return scale.rounded ? new_count((uint64_t)scale.places) : NULL;
}

static json_object *new_rounding(const struct instance *instance) {
    bool any = instance->value_scale.rounded;
    for (uint32_t row = 0; row < instance->constraint_count; row++)
        any |= instance->constraints[row].scale.rounded;
    if (!any)
        return NULL;
    json_object *rounding = new_object();
    put(rounding, "values", new_rounded_places(instance->value_scale));
    json_object *weights = put(rounding, "weights", new_array());
    for (uint32_t row = 0; row < instance->constraint_count; row++)
        append(weights, new_rounded_places(instance->constraints[row].scale));
    return rounding;
}

/* With these, verify can read the file as this run did. The index and format are stored anyway. */
static void describe_input_options(json_object *object, const struct option_value *options) {
    for (enum option_id option = OPTION_CAPACITY; option < LIBRARY_OPTION_COUNT; option++) {
        const struct option_spec *spec = shared_option(option);
        const struct option_value *value = &options[option];
        if (!value->given)
            continue;
        bool is_number = spec->type == TYPE_WHOLE && !option_is_word(spec, *value);
        json_object *entry = put(object, spec->name,
                                 spec->repeats ? new_array()
                                 : is_number   ? new_count(value->number)
                                               : new_name(value->text));
        for (uint32_t use = 0; spec->repeats && use < value->use_count; use++)
            append(entry, new_name(value->uses[use]));
    }
}

static void describe_instance(json_object *object, const struct report *report) {
    const struct instance *instance = input_items(report->input);
    char hash[HASH_TEXT_SIZE];
    put(object, "file", new_text(report->path));
    put(object, "index", new_count(report->input->index));
    put(object, "format", new_text(report->input->format));
    put(object, "items", new_count(instance->items));
    put(object, "constraints", new_count(instance->constraint_count));
    put(object, "hash", new_text(format_hash(report->input, hash)));
    put(object, "rounding", new_rounding(instance));
    put(object, "float_noise", new_count(report->input->noisy_count));
    json_object *names = report->input->constraint_names.count ? new_array() : NULL;
    for (size_t row = 0; row < report->input->constraint_names.count; row++)
        append(names, new_name(name_at(&report->input->constraint_names, row)));
    put(object, "constraint_names", names);
    put(object, "columns", new_column_list(&report->input->columns));
    describe_input_options(put(object, "options", new_object()), report->options);
}

static void describe_solution(json_object *object, const struct report *report) {
    const struct instance *instance = &report->input->instance;
    const struct result *result = report->result;
    put(object, "status", new_text(result_status(result)));
    put(object, "stop", new_text(stop_names[result->stop]));
    put(object, "value", new_decimal(result->value, instance->value_scale.places));
    put(object, "bound", new_decimal(result->bound, instance->value_scale.places));
    put(object, "gap", new_real(result_gap(result)));
    put(object, "items", new_item_list(&report->choice->selection));
    if (report->choice->counts)
        put(object, "counts", new_count_list(report->choice));
    if (report->input->item_names.count)
        put(object, "names", new_name_list(&report->input->item_names, &report->choice->selection));
    json_object *weights = put(object, "weight", new_array());
    json_object *capacities = put(object, "capacity", new_array());
    for (uint32_t row = 0; row < instance->constraint_count; row++) {
        const struct constraint *constraint = &instance->constraints[row];
        append(weights, new_decimal(result->weights[row], constraint->scale.places));
        append(capacities, new_decimal(constraint->capacity, constraint->scale.places));
    }
}

static void describe_method(json_object *object, const struct report *report) {
    const struct request *request = report->request;
    put(object, "method", new_text(report->result->method));
    put(object, "revision", new_count(report->result->revision));
    put(object, "seed", new_count(request->seed));
    json_object *settings = put(object, "settings", new_object());
    const struct method *search = report->result->search;
    for (size_t i = 0; search && i < METHOD_OPTIONS; i++)
        if (option_in_force(search, request->settings, i))
            put(settings, search->options[i].name,
                new_decimal((int64_t)request->settings[i], option_places(&search->options[i])));
}

static void describe_run(json_object *object, const struct report *report) {
    const struct result *result = report->result;
    put(object, "iterations", new_count(result->iterations));
    put(object, "best_iteration",
        result->best_iteration == NO_ITERATION ? NULL : new_count(result->best_iteration));
    if (result->search && result->search->counts_moves)
        put(object, "moves", new_count(result->moves));
    put(object, "seconds",
        new_phase_times(report->read_seconds, result->prepare_seconds, result->search_seconds,
                        report->total_seconds));
    json_object *master = put(object, "master", new_object());
    put(master, "reports", new_count(result->reports));
    put(master, "seconds", new_seconds(result->master_seconds));
    json_object *ranks = put(object, "ranks", new_array());
    for (uint32_t i = 0; i < result->rank_count; i++) {
        const struct rank_summary *summary = &result->ranks[i];
        json_object *rank = append(ranks, new_object());
        put(rank, "host", new_text(summary->host));
        put(rank, "backend", new_text(backend_names[summary->backend]));
        put(rank, "threads", new_count(summary->threads));
        put(rank, "device", summary->backend == BACKEND_CUDA ? new_text(summary->gpu.name) : NULL);
        put(rank, "iterations", new_count(summary->iterations));
    }
}

void report_json(FILE *file, const struct report *report) {
    json_object *document = new_object();
    put(document, "format", new_count(RESULT_FORMAT));
    put(document, "version", new_text(MOCHILA_VERSION));
    describe_solution(document, report);
    describe_method(document, report);
    describe_instance(put(document, "instance", new_object()), report);
    describe_run(document, report);
    print_json(file, document);
}

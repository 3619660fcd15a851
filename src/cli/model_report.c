#include "cli/model_report.h"

#include "io/csv_text.h"
#include "mochila/version.h"

#include <inttypes.h>

enum { MODEL_FORMAT = 1 };

const char *const model_method_names[] = {"auto", "direct", "gmres", "power", NULL};
const char *const model_storage_names[] = {"auto", "sparse", "descriptor", NULL};

static void print_count(FILE *file, const char *title, struct san_count count) {
    char text[SAN_COUNT_TEXT_SIZE];
    fprintf(file, "%-17s %s\n", title, san_count_text(count, text));
}

void model_print_text(FILE *file, const struct model_report *report) {
    const struct san_model *model = report->model;
    const struct san_solution *solution = report->solution;
    size_t width = 17;
    for (uint32_t i = 0; i < model->result_count; i++)
        width = max_u64(width, strlen(san_name(model, model->results[i].name)));
    for (uint32_t i = 0; i < model->result_count; i++) {
        fprintf(file, "%-*s ", (int)width, san_name(model, model->results[i].name));
        if (isfinite(solution->results[i]))
            fprintf(file, "%.12g\n", solution->results[i]);
        else
            fputs("undefined\n", file);
    }
    if (model->result_count > 0)
        fputc('\n', file);
    print_count(file, "product states", solution->product_states);
    print_count(file, "reachable states", solution->reachable_states);
    print_count(file, "solved states", san_count_of(solution->solved_states));
    if (solution->class_counts.closed_classes.exact != 1)
        print_count(file, "closed classes", solution->class_counts.closed_classes);
    if (*solution->class_counts.deadlock)
        print_count(file, "deadlocks", solution->class_counts.deadlocks);
    fprintf(file, "%-17s %s, %s", "method", model_method_names[solution->method],
            model_storage_names[solution->storage]);
    if (solution->method != SAN_DIRECT)
        fprintf(file, ", %" PRIu64 " iterations", solution->iterations);
    fprintf(file, "\n%-17s %.2g\n%-17s %.3f\n", "residual", solution->residual, "seconds",
            report->seconds);
}

void model_print_header(FILE *file, const struct model_report *report) {
    for (uint32_t i = 0; i < report->sweep->swept_count; i++)
        fprintf(file, "%s,", report->sweep->settings[i].name);
    for (uint32_t i = 0; i < report->model->result_count; i++)
        fprintf(file, "%s,", san_name(report->model, report->model->results[i].name));
    fputs("product_states,reachable_states,solved_states,closed_classes,residual\n", file);
}

static bool is_plain_number(const char *text) {
    char *end;
    return isfinite(strtod(text, &end)) && !*end;
}

void model_print_row(FILE *file, const struct model_report *report) {
    const struct san_solution *solution = report->solution;
    for (uint32_t i = 0; i < report->sweep->swept_count; i++) {
        const char *value = report->sweep->settings[i].value;
        if (is_plain_number(value) && !strpbrk(value, "\r\n"))
            fputs(value, file);
        else
            csv_write_text(file, value);
        fputc(',', file);
    }
    for (uint32_t i = 0; i < report->model->result_count; i++) {
        if (solution && isfinite(solution->results[i]))
            fprintf(file, "%.15g", solution->results[i]);
        fputc(',', file);
    }
    char product[SAN_COUNT_TEXT_SIZE], reachable[SAN_COUNT_TEXT_SIZE], classes[SAN_COUNT_TEXT_SIZE];
    if (solution)
        fprintf(file, "%s,%s,%zu,%s,%.2g\n", san_count_text(solution->product_states, product),
                san_count_text(solution->reachable_states, reachable), solution->solved_states,
                san_count_text(solution->class_counts.closed_classes, classes), solution->residual);
    else
        fputs(",,,,\n", file);
}

static json_object *new_state_count(struct san_count count) {
    char text[SAN_COUNT_TEXT_SIZE];
    json_object *number =
        json_object_new_double_s(san_count_value(count), san_count_text(count, text));
    return number ? number : new_text(text);
}

json_object *model_new_document(const char *file) {
    json_object *document = new_object();
    put(document, "format", new_count(MODEL_FORMAT));
    put(document, "version", new_text(MOCHILA_VERSION));
    put(document, "file", new_text(file));
    return document;
}

void model_describe(json_object *object, const struct model_report *report) {
    const struct san_model *model = report->model;
    const struct san_solution *solution = report->solution;
    put(object, "network", new_text(san_name(model, model->name)));
    json_object *settings = put(object, "settings", new_object());
    for (uint32_t i = 0; i < report->sweep->setting_count; i++)
        put(settings, report->sweep->settings[i].name, new_text(report->sweep->settings[i].value));
    json_object *results = put(object, "results", solution ? new_object() : NULL);
    if (!solution)
        return;
    for (uint32_t i = 0; i < model->result_count; i++)
        put(results, san_name(model, model->results[i].name),
            isfinite(solution->results[i]) ? new_real(solution->results[i]) : NULL);
    put(object, "product_states", new_state_count(solution->product_states));
    put(object, "reachable_states", new_state_count(solution->reachable_states));
    put(object, "solved_states", new_count(solution->solved_states));
    put(object, "transitions", new_count(solution->transitions));
    put(object, "closed_classes", new_state_count(solution->class_counts.closed_classes));
    put(object, "deadlocks", new_state_count(solution->class_counts.deadlocks));
    put(object, "method", new_text(model_method_names[solution->method]));
    put(object, "storage", new_text(model_storage_names[solution->storage]));
    put(object, "iterations", new_count(solution->iterations));
    put(object, "residual", new_real(solution->residual));
    put(object, "seconds", new_real(round(report->seconds * 1e6) / 1e6));
}

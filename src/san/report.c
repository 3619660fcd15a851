#include "san/report.h"

#include "io/csv_text.h"
#include "mochila/version.h"

#include <inttypes.h>

enum { MODEL_FORMAT = 1 };

const char *const san_method_names[] = {"auto", "direct", "gmres", "power", NULL};
const char *const san_storage_names[] = {"auto", "sparse", "descriptor", NULL};

static void print_count(FILE *file, const char *title, struct san_count count) {
    char text[SAN_COUNT_TEXT_SIZE];
    fprintf(file, "%-17s %s\n", title, san_count_text(count, text));
}

void san_write_text(FILE *file, const struct san_report *report) {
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
    fprintf(file, "%-17s %s, %s", "method", san_method_names[solution->method],
            san_storage_names[solution->storage]);
    if (solution->method != SAN_DIRECT)
        fprintf(file, ", %" PRIu64 " iterations", solution->iterations);
    fprintf(file, "\n%-17s %.2g\n%-17s %.3f\n", "residual", solution->residual, "seconds",
            report->seconds);
}

void san_write_header(FILE *file, const struct san_report *report) {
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

void san_write_row(FILE *file, const struct san_report *report) {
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

static void put_state_count(struct json *json, const char *key, struct san_count count) {
    char text[SAN_COUNT_TEXT_SIZE];
    json_put_raw(json, key, san_count_text(count, text));
}

void san_open_document(struct json *json, const char *file) {
    json_open_object(json, NULL);
    json_put_count(json, "format", MODEL_FORMAT);
    json_put_text(json, "version", MOCHILA_VERSION);
    json_put_text(json, "file", file);
}

void san_put_report(struct json *json, const struct san_report *report) {
    const struct san_model *model = report->model;
    const struct san_solution *solution = report->solution;
    json_put_text(json, "network", san_name(model, model->name));
    json_open_object(json, "settings");
    for (uint32_t i = 0; i < report->sweep->setting_count; i++)
        json_put_text(json, report->sweep->settings[i].name, report->sweep->settings[i].value);
    json_close_object(json);
    if (!solution) {
        json_put_null(json, "results");
        return;
    }
    json_open_object(json, "results");
    for (uint32_t i = 0; i < model->result_count; i++)
        json_put_real(json, san_name(model, model->results[i].name), solution->results[i]);
    json_close_object(json);
    put_state_count(json, "product_states", solution->product_states);
    put_state_count(json, "reachable_states", solution->reachable_states);
    json_put_count(json, "solved_states", solution->solved_states);
    json_put_count(json, "transitions", solution->transitions);
    put_state_count(json, "closed_classes", solution->class_counts.closed_classes);
    put_state_count(json, "deadlocks", solution->class_counts.deadlocks);
    json_put_text(json, "method", san_method_names[solution->method]);
    json_put_text(json, "storage", san_storage_names[solution->storage]);
    json_put_count(json, "iterations", solution->iterations);
    json_put_real(json, "residual", solution->residual);
    json_put_seconds(json, "seconds", report->seconds);
}

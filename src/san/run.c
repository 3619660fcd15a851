#include "san/run.h"

#include "core/clock.h"
#include "core/text.h"

/* Starts a message with the point of the sweep that it is about. */
static void name_point(const struct san_sweep *sweep, enum error_kind kind, const char *message,
                       struct error *named) {
    char point[200] = "";
    for (size_t i = 0; i < sweep->swept_count; i++)
        text_append(point, sizeof point, "%s%s=%s", i ? ", " : "", sweep->settings[i].name,
                    sweep->settings[i].value);
    error_set(named, kind, "with %s: %s", point, message);
}

static void warn_at_point(const char *message, void *context) {
    const struct san_run *run = context;
    struct error named;
    name_point(&run->sweep, ERROR_NONE, message, &named);
    warn_user(&run->session->options.warnings, "%s", named.message);
}

static bool read_point(struct san_run *run, size_t point, const struct warnings *warnings,
                       struct san_model *model, struct error *error) {
    san_sweep_go_to(&run->sweep, point);
    return san_read(model, &run->source, run->sweep.settings, run->sweep.setting_count, warnings,
                    error);
}

static bool solve_once(struct san_run *run, FILE *file, struct error *error) {
    struct san_model model;
    struct san_solution solution = {0};
    const struct warnings *warnings = &run->session->options.warnings;
    bool ok = read_point(run, 0, warnings, &model, error) &&
              san_solve(&model, &run->options, run->session->team, warnings, &solution, error);
    struct san_report report = {&model, &run->sweep, &solution, clock_seconds() - run->start};
    if (ok && run->json) {
        struct json json = {.file = file};
        san_open_document(&json, run->source.name);
        san_put_report(&json, &report);
        json_close_object(&json);
    } else if (ok) {
        san_write_text(file, &report);
    }
    san_solution_free(&solution);
    san_model_free(&model);
    return ok;
}

static void solve_point(struct san_run *run, const struct san_model *model, bool first,
                        struct json *json, struct error *error) {
    struct warnings warnings = {warn_at_point, run};
    struct san_solution solution;
    struct error cause;
    double start = clock_seconds();
    bool ok = san_solve(model, &run->options, run->session->team, &warnings, &solution, &cause);
    struct san_report report = {model, &run->sweep, ok ? &solution : NULL, clock_seconds() - start};
    if (!ok) {
        if (run->failure_count++ > 0)
            warn_user(&run->failures, "%s", error->message);
        name_point(&run->sweep, cause.kind, cause.message, error);
    }
    if (run->json) {
        json_open_object(json, NULL);
        san_put_report(json, &report);
        json_close_object(json);
    } else {
        if (first)
            san_write_header(json->file, &report);
        san_write_row(json->file, &report);
        fflush(json->file);
    }
    san_solution_free(&solution);
}

/* With no `output` the points are only read, and the first gives the reader's warnings. */
static bool visit_points(struct san_run *run, struct json *output, struct error *error) {
    bool ok = true;
    for (size_t point = 0; ok && point < run->sweep.point_count; point++) {
        struct san_model model;
        struct error cause;
        ok = read_point(run, point, output || point ? NULL : &run->session->options.warnings,
                        &model, &cause);
        if (!ok)
            name_point(&run->sweep, cause.kind, cause.message, error);
        else if (output)
            solve_point(run, &model, point == 0, output, error);
        san_model_free(&model);
    }
    return ok;
}

bool san_run(struct san_run *run, FILE *file, struct error *error) {
    if (!session_team(run->session, error))
        return false;
    run->options.memory = session_memory(run->session);
    if (run->sweep.swept_count == 0)
        return solve_once(run, file, error);
    /* Every point is read before the first is solved, so that a mistake costs no time. */
    if (!visit_points(run, NULL, error))
        return false;
    struct json json = {.file = file};
    if (!run->json)
        return visit_points(run, &json, error);
    san_open_document(&json, run->source.name);
    json_open_list(&json, "sweep");
    bool ok = visit_points(run, &json, error);
    json_close_list(&json);
    json_close_object(&json);
    return ok;
}

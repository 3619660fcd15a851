#include "cli/commands.h"
#include "cli/display.h"
#include "cli/outputs.h"
#include "cli/report.h"
#include "cli/signals.h"
#include "cli/start.h"
#include "core/clock.h"

#include <unistd.h>

enum { SOLVE_START, SOLVE_OPTION_COUNT };

static const struct option_spec solve_options[SOLVE_OPTION_COUNT] = {
    [SOLVE_START] = {"start", "RESULT.json", TYPE_FILE, .help = "a known solution to improve on"},
};

struct solve_run {
    const struct arguments *arguments;
    double start;
    mochila_options *options;
    mochila_instance *instance;
    struct report report;
    struct display display;
};

static bool check_files(const struct arguments *arguments, struct error *error) {
    const char *start = arguments->own[SOLVE_START].text;
    struct named_file inputs[] = {{"the instance", .path = arguments->operands[0]},
                                  {"the file of --start", .path = start}};
    struct named_file outputs[] = {
        result_output(arguments),
        {"--checkpoint", .path = arguments->options[OPTION_CHECKPOINT].text},
        {"--trace", arguments->options[OPTION_TRACE].text, "a trace is written as plain .csv",
         .extensions = {".csv"}, .plain = true}};
    outputs[0].may_replace = start;
    return check_outputs(outputs, COUNT_OF(outputs), inputs, COUNT_OF(inputs), error);
}

static bool open_files(void *context, struct error *error) {
    struct solve_run *run = context;
    const struct option_value *options = run->arguments->options;
    const char *path = run->arguments->operands[0], *checkpoint = options[OPTION_CHECKPOINT].text;
    const char *start = run->arguments->own[SOLVE_START].text;
    if (!check_files(run->arguments, error) ||
        !read_instance(path, run->options, &run->instance, error) ||
        (start && !load_start(start, run->instance, run->options, error)))
        return false;
    run->report = (struct report){path, options, &run->instance->input,
                                  .read_seconds = clock_seconds() - run->start};
    run->display = (struct display){.places = mochila_instance_decimals(run->instance),
                                    .quiet = options[OPTION_QUIET].given,
                                    .trace_path = options[OPTION_TRACE].text,
                                    .resumes = checkpoint && access(checkpoint, F_OK) == 0};
    return true;
}

static void observe(const struct progress *progress, void *context) {
    display_progress(&((struct solve_run *)context)->display, progress);
}

static void write_json(FILE *file, const void *report) {
    report_json(file, report);
}

static void write_csv(FILE *file, const void *report) {
    report_csv(file, report);
}

/* The file goes first, so that a closed pipe cannot cost it; a full disk still gets the print. */
static bool deliver(const struct request *request, const struct result *result,
                    const struct choice *choice, void *context, struct error *error) {
    struct solve_run *run = context;
    const struct option_value *options = run->arguments->options;
    run->report.request = request;
    run->report.result = result;
    run->report.choice = choice;
    run->report.total_seconds = clock_seconds() - run->start;
    bool saved = display_finish(&run->display, error);
    saved &= save_result(run->arguments, write_json, write_csv, &run->report, error);
    (options[OPTION_JSON].given ? report_json : report_text)(stdout, &run->report);
    return finish_output(error) && saved;
}

static bool run_solve(const struct arguments *arguments, struct comm *comm, struct error *error) {
    struct solve_run run = {.arguments = arguments, .start = clock_seconds()};
    struct solve_hooks hooks = {run.start, caught_signals(), observe, deliver, &run};
    struct request trial; /* so that options which clash are refused before a long read */
    mochila_result *result = NULL;
    struct session_options wishes;
    bool ok = session_options_from(arguments->options, &wishes, error) &&
              request_from(arguments->options, &trial, error) &&
              library_options(arguments, &run.options, error);
    ok = comm_agree(comm, ok, error) && read_on_master(comm, open_files, &run, error);
    if (ok) {
        catch_stop_signals();
        ok = mochila_private_solve(comm, run.instance, run.options, &hooks, &result, error);
    }
    struct error ignored;
    display_finish(&run.display, &ignored);
    mochila_result_free(result);
    mochila_instance_free(run.instance);
    mochila_options_free(run.options);
    return ok;
}

const struct command solve_command = {
    "solve",
    "FILE",
    "Solve an instance; FILE may be - for standard input",
    .least_operands = 1,
    .most_operands = 1,
    .shared = SHARED(COUNT) - 1,
    .own = solve_options,
    .own_count = SOLVE_OPTION_COUNT,
    .run_on_all = run_solve,
};

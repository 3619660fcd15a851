#include "cli/commands.h"
#include "cli/display.h"
#include "cli/report.h"
#include "cli/signals.h"
#include "cli/start.h"
#include "core/clock.h"
#include "io/packed_output.h"

#include <string.h>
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

/* Any other name gets JSON, but whoever gives one of these expects something else. */
static bool check_extension(const char *output, struct error *error) {
    static const char *const unwritten[] = {".tsv", ".xlsx", ".xls", ".ods"};
    for (size_t i = 0; output && i < COUNT_OF(unwritten); i++)
        if (has_extension(output, unwritten[i]))
            return FAIL(error, ERROR_INPUT, "--output %s: a result is saved as .json or .csv",
                        output);
    return true;
}

static bool check_outputs(const struct arguments *arguments, struct error *error) {
    static const enum option_id outputs[] = {OPTION_OUTPUT, OPTION_CHECKPOINT, OPTION_TRACE};
    const char *start = arguments->own[SOLVE_START].text;
    for (size_t i = 0; i < COUNT_OF(outputs); i++) {
        const char *path = arguments->options[outputs[i]].text, *name = option_name(outputs[i]);
        if (path && is_same_file(path, arguments->operands[0]))
            return FAIL(error, ERROR_INPUT, "--%s %s would overwrite the instance", name, path);
        /* A result may replace the one that it started from. */
        if (path && start && outputs[i] != OPTION_OUTPUT && is_same_file(path, start))
            return FAIL(error, ERROR_INPUT, "--%s and --start name the same file", name);
        for (size_t j = 0; path && j < i; j++) {
            const char *other = arguments->options[outputs[j]].text;
            if (other && (strcmp(path, other) == 0 || is_same_file(path, other)))
                return FAIL(error, ERROR_INPUT, "--%s and --%s name the same file",
                            option_name(outputs[j]), name);
        }
        if (path && !output_check(path, error))
            return false;
    }
    return check_extension(arguments->options[OPTION_OUTPUT].text, error);
}

static bool open_files(struct solve_run *run, struct error *error) {
    const struct option_value *options = run->arguments->options;
    const char *path = run->arguments->operands[0], *checkpoint = options[OPTION_CHECKPOINT].text;
    const char *start = run->arguments->own[SOLVE_START].text;
    if (!check_outputs(run->arguments, error) ||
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

static void write_output(FILE *file, const void *content) {
    const struct report *report = content;
    bool table = has_extension(report->options[OPTION_OUTPUT].text, ".csv");
    (table ? report_csv : report_json)(file, report);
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
    const char *output = options[OPTION_OUTPUT].text;
    bool saved = display_finish(&run->display, error);
    saved &= !output || output_write_packed(output, write_output, &run->report, error);
    (options[OPTION_JSON].given ? report_json : report_text)(stdout, &run->report);
    return finish_output(error) && saved;
}

static bool run_solve(const struct arguments *arguments, struct comm *comm, struct error *error) {
    struct solve_run run = {.arguments = arguments, .start = clock_seconds()};
    struct solve_hooks hooks = {run.start, caught_signals(), observe, deliver, &run};
    struct request trial; /* so that options which clash are refused before a long read */
    mochila_result *result = NULL;
    bool ok = request_from(arguments->options, &trial, error) &&
              library_options(arguments, &run.options, error) &&
              (comm->rank != MASTER || open_files(&run, error));
    if ((ok = comm_agree(comm, ok, error))) {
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

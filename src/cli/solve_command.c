#include "cli/commands.h"
#include "cli/display.h"
#include "cli/report.h"
#include "cli/signals.h"
#include "core/clock.h"
#include "io/output.h"
#include "master/solve.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

struct solve_run {
    const struct arguments *arguments;
    double start;
    struct warnings warnings;
    struct input_options input_options;
    struct input input;
    struct request request;
    struct report report;
    struct display display;
};

static bool is_same_file(const char *first, const char *second) {
    struct stat a, b;
    return stat(first, &a) == 0 && stat(second, &b) == 0 && S_ISREG(a.st_mode) &&
           a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

static bool check_outputs(const struct arguments *arguments, struct error *error) {
    static const enum option_id outputs[] = {OPTION_OUTPUT, OPTION_CHECKPOINT, OPTION_TRACE};
    for (size_t i = 0; i < COUNT_OF(outputs); i++) {
        const char *path = arguments->options[outputs[i]].text, *name = option_name(outputs[i]);
        if (path && is_same_file(path, arguments->operands[0]))
            return FAIL(error, ERROR_INPUT, "--%s %s would overwrite the instance", name, path);
        for (size_t j = 0; path && j < i; j++) {
            const char *other = arguments->options[outputs[j]].text;
            if (other && (strcmp(path, other) == 0 || is_same_file(path, other)))
                return FAIL(error, ERROR_INPUT, "--%s and --%s name the same file",
                            option_name(outputs[j]), name);
        }
        if (path && !output_check(path, error))
            return false;
    }
    return true;
}

static bool open_files(struct solve_run *run, struct error *error) {
    const struct option_value *options = run->arguments->options;
    const char *path = run->arguments->operands[0], *checkpoint = options[OPTION_CHECKPOINT].text;
    if (!check_outputs(run->arguments, error) ||
        !read_input(path, &run->input_options, &run->warnings, &run->input, error))
        return false;
    run->report = (struct report){path, &run->input_options, &run->input, &run->request,
                                  .read_seconds = clock_seconds() - run->start};
    run->display = (struct display){.places = run->input.instance.value_scale.places,
                                    .quiet = options[OPTION_QUIET].given,
                                    .trace_path = options[OPTION_TRACE].text,
                                    .resumes = checkpoint && access(checkpoint, F_OK) == 0};
    return request_fit(options, &run->input.instance, &run->request, error);
}

static void observe(const struct progress *progress, void *context) {
    display_progress(&((struct solve_run *)context)->display, progress);
}

static void write_json(FILE *file, const void *report) {
    report_json(file, report);
}

/* The file goes first, so that a closed pipe cannot cost it; a full disk still gets the print. */
static bool deliver(const struct result *result, void *context, struct error *error) {
    struct solve_run *run = context;
    const struct option_value *options = run->arguments->options;
    run->report.result = result;
    run->report.total_seconds = clock_seconds() - run->start;
    const char *output = options[OPTION_OUTPUT].text;
    bool saved = display_finish(&run->display, error);
    saved &= !output || output_write(output, write_json, &run->report, error);
    (options[OPTION_JSON].given ? report_json : report_text)(stdout, &run->report);
    return finish_output(error) && saved;
}

static bool run_solve(const struct arguments *arguments, struct comm *comm, struct error *error) {
    struct solve_run run = {.arguments = arguments,
                            .start = clock_seconds(),
                            .warnings = warnings_for(arguments),
                            .input_options = input_options_from(arguments->options)};
    bool ok = request_from(arguments->options, &run.request, error) &&
              (comm->rank != MASTER || open_files(&run, error));
    if ((ok = comm_agree(comm, ok, error))) {
        catch_stop_signals();
        run.request.start = run.start;
        run.request.interruption = caught_signals();
        run.request.warnings = &run.warnings;
        run.request.observe = observe;
        run.request.context = &run;
        ok = solve(comm, &run.input.instance, &run.request, deliver, error);
    }
    struct error ignored;
    display_finish(&run.display, &ignored);
    instance_free(&run.input.instance);
    return ok;
}

const struct command solve_command = {
    "solve",
    "FILE",
    "Solve an instance; FILE may be - for standard input",
    .least_operands = 1,
    .most_operands = 1,
    .shared = SHARED(COUNT) - 1,
    .run_on_all = run_solve,
};

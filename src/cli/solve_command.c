#include "cli/commands.h"
#include "cli/display.h"
#include "cli/report.h"
#include "cli/signals.h"
#include "core/clock.h"
#include "core/decimal.h"
#include "io/output.h"
#include "master/solve.h"

#include <math.h>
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

static bool build_request(struct solve_run *run, struct error *error) {
    const struct option_value *options = run->arguments->options;
    if (options[OPTION_RCL].given && options[OPTION_ALPHA].given)
        return FAIL(error, ERROR_INPUT, "--rcl and --alpha both define the list; give one of them");
    run->request = (struct request){
        .method = (enum method)options[OPTION_METHOD].number,
        .seed = options[OPTION_SEED].number,
        .rcl = options[OPTION_ALPHA].given ? 0 : (uint32_t)options[OPTION_RCL].number,
        .alpha = (uint32_t)options[OPTION_ALPHA].number,
        .iterations = options[OPTION_ITERATIONS].number,
        .start = run->start,
        .time_limit = options[OPTION_TIME_LIMIT].given ? option_real(options[OPTION_TIME_LIMIT])
                                                       : (double)INFINITY,
        .memory_limit = options[OPTION_MEMORY_LIMIT].number,
        .checkpoint = options[OPTION_CHECKPOINT].text,
        .target = NO_TARGET,
        .schedule = (enum schedule)options[OPTION_SCHEDULE].number,
        .interruption = caught_signals(),
        .context = run,
        .warnings = &run->warnings,
    };
    return hardware_options_from(run->arguments, &run->request.hardware, error);
}

static bool scale_target(struct solve_run *run, struct error *error) {
    const char *text = run->arguments->options[OPTION_TARGET].text;
    struct decimal number;
    int64_t *target = &run->request.target;
    if (!text || !decimal_parse(text, &number))
        return true;
    if (number.negative) /* every solution reaches it */
        number = (struct decimal){0};
    return (decimal_scale(&number, run->input.instance.value_scale.places, ROUND_UP, target) &&
            *target != NO_TARGET) ||
           FAIL(error, ERROR_INPUT, "--target: %.40s passes 64 bits", text);
}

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
    bool classic_may_run =
        run->input.instance.constraint_count == 1 && run->request.method != METHOD_TABU;
    if (!classic_may_run && run->request.method != METHOD_CLASSIC &&
        (options[OPTION_RCL].given || options[OPTION_ALPHA].given))
        return FAIL(error, ERROR_INPUT,
                    "--rcl and --alpha belong to the classic method, which does not run here");
    run->report = (struct report){path, &run->input_options, &run->input, &run->request,
                                  .read_seconds = clock_seconds() - run->start};
    run->display = (struct display){.places = run->input.instance.value_scale.places,
                                    .quiet = options[OPTION_QUIET].given,
                                    .trace_path = options[OPTION_TRACE].text,
                                    .resumes = checkpoint && access(checkpoint, F_OK) == 0};
    return scale_target(run, error);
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

bool run_solve(const struct arguments *arguments, struct comm *comm, struct error *error) {
    struct solve_run run = {.arguments = arguments,
                            .start = clock_seconds(),
                            .warnings = warnings_for(arguments),
                            .input_options = input_options_from(arguments)};
    bool ok = build_request(&run, error) && (comm->rank != MASTER || open_files(&run, error));
    if ((ok = comm_agree(comm, ok, error))) {
        catch_stop_signals();
        run.request.observe = observe;
        ok = solve(comm, &run.input.instance, &run.request, deliver, error);
    }
    struct error ignored;
    display_finish(&run.display, &ignored);
    instance_free(&run.input.instance);
    return ok;
}

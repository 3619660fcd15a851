#include "cli/commands.h"
#include "cli/report.h"
#include "core/clock.h"
#include "core/decimal.h"
#include "io/output.h"
#include "master/solve.h"

#include <math.h>
#include <signal.h>
#include <sys/stat.h>

struct solve_run {
    const struct arguments *arguments;
    double start;
    struct warnings warnings;
    struct input_options input_options;
    struct input input;
    struct request request;
    struct report report;
};

static atomic_bool interrupted;

static void note_signal(int number) {
    (void)number;
    atomic_store(&interrupted, true);
}

/* A second Ctrl-C ends the process. The others can come twice from a launcher that means once. */
static void catch_signals(void) {
    struct sigaction action = {.sa_handler = note_signal, .sa_flags = SA_RESTART};
    sigaction(SIGTERM, &action, NULL);
    sigaction(SIGUSR1, &action, NULL);
    action.sa_flags |= (int)SA_RESETHAND;
    sigaction(SIGINT, &action, NULL);
}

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
        .deadline = options[OPTION_TIME_LIMIT].given
                        ? run->start + (double)options[OPTION_TIME_LIMIT].number * 1e-9
                        : (double)INFINITY,
        .target = NO_TARGET,
        .schedule = (enum schedule)options[OPTION_SCHEDULE].number,
        .interrupted = &interrupted,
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

static bool open_files(struct solve_run *run, struct error *error) {
    const char *path = run->arguments->operands[0];
    const char *output = run->arguments->options[OPTION_OUTPUT].text;
    if (output && is_same_file(path, output))
        return FAIL(error, ERROR_INPUT, "--output %s would overwrite the instance", output);
    if ((output && !output_check(output, error)) ||
        !read_input(path, &run->input_options, &run->warnings, &run->input, error))
        return false;
    run->report = (struct report){path, &run->input_options, &run->input, &run->request,
                                  .read_seconds = clock_seconds() - run->start};
    return scale_target(run, error);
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
    bool saved = !output || output_write(output, write_json, &run->report, error);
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
        catch_signals();
        ok = solve(comm, &run.input.instance, &run.request, deliver, &run, error);
    }
    instance_free(&run.input.instance);
    return ok;
}

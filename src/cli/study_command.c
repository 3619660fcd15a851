#include "api/settings.h"
#include "cli/commands.h"
#include "cli/signals.h"
#include "study/caveats.h"
#include "study/options.h"
#include "study/report/report.h"
#include "study/run/runner.h"
#include "study/store/folder.h"
#include "study/store/optima.h"

#include <math.h>
#include <string.h>

/* The shared options that new runs take. */
#define RUN_OPTIONS                                                                                \
    (SHARED(SEED) | METHODS_OPTIONS | SHARED(ITERATIONS) | SHARED(TIME_LIMIT) | SHARED(SCHEDULE) | \
     SHARED(MEMORY_LIMIT) | (INPUT_OPTIONS & ~SHARED(INSTANCE)))

struct study_job {
    const struct arguments *arguments;
    struct warnings warnings;
    struct prediction_request request;
    struct study_plan plan; /* of a finished study, only the folder */
    struct study study;
};

/* The first that was given, of the study's own from `first` up to `end` and the shared ones. */
static const char *first_given(const struct arguments *arguments, enum study_option first,
                               enum study_option end, uint64_t shared) {
    const char *name = study_option_given(arguments->own, first, end);
    for (enum option_id option = 0; !name && option < OPTION_COUNT; option++)
        if (shared >> option & 1 && arguments->options[option].given)
            name = option_name(option);
    return name;
}

static const struct option_spec *solve_option(const char *name) {
    enum option_id option = 0;
    while (!shared_option(option) || strcmp(option_name(option), name) != 0)
        option++;
    return shared_option(option);
}

static bool make_plan(const struct arguments *arguments, struct study_plan *plan,
                      struct error *error) {
    const struct option_value *shared = arguments->options;
    const char *fixed =
        first_given(arguments, STUDY_METHOD, STUDY_REPORT, RUN_OPTIONS & ~SHARED(SEED));
    if (arguments->own[STUDY_PRESET].given && (fixed || arguments->operand_count > 0))
        return FAIL(error, ERROR_INPUT, "--preset fixes the instances and the grid; drop %s%.200s",
                    fixed ? "--" : "", fixed ? fixed : arguments->operands[0]);
    struct option_value limit = shared[OPTION_TIME_LIMIT];
    *plan = (struct study_plan){
        .files = arguments->operands,
        .file_count = (uint32_t)arguments->operand_count,
        .input = input_options_from(shared),
        .reading = reading_options(shared, OPTION_FORMAT),
        .protocol = {.seed = shared[OPTION_SEED].number,
                     .iterations = shared[OPTION_ITERATIONS].number,
                     .time_limit = limit.given ? option_real(limit) : (double)NAN,
                     .memory_limit = shared[OPTION_MEMORY_LIMIT].number,
                     .schedule = (enum schedule)shared[OPTION_SCHEDULE].number},
        .words = arguments->words};
    return study_plan_from(arguments->own, &shared[OPTION_OF_METHODS], solve_option, plan, error);
}

static bool read_folder(void *context, struct error *error) {
    struct study_job *job = context;
    const struct arguments *arguments = job->arguments;
    bool named = arguments->own[STUDY_REPORT].given;
    const char *unused = first_given(arguments, 0, STUDY_OPTIMA, RUN_OPTIONS);
    if (named && arguments->operand_count > 0)
        return FAIL(error, ERROR_INPUT, "--report takes one folder and no files; drop %.200s",
                    arguments->operands[0]);
    if (!named && arguments->operand_count != 1)
        return FAIL(error, ERROR_INPUT,
                    "--predict takes one study's folder, or files and --out DIR for a new study");
    if (unused)
        return FAIL(error, ERROR_INPUT, "--%s runs nothing, so --%s has no effect",
                    named ? "report" : "predict without --out", unused);
    job->plan.folder = named ? arguments->own[STUDY_REPORT].text : arguments->operands[0];
    bool ok = study_load(job->plan.folder, &job->study, &job->warnings, error) &&
              optima_read(optima_file_from(arguments->own), &job->study, &job->warnings, error);
    if (ok)
        warn_of_oversubscription(&job->study, &job->warnings);
    return ok;
}

static bool read_instances(void *context, struct error *error) {
    struct study_job *job = context;
    return plan_read(&job->plan, &job->study, &job->warnings, error);
}

static bool report(void *context, struct error *error) {
    const struct study_job *job = context;
    return study_report(job->plan.folder, &job->study, &job->request, stdout, &job->warnings,
                        error) &&
           finish_output(error) &&
           (job->study.runs_left_out == 0 ||
            FAIL(error, ERROR_RUN, "too few ranks were left for %zu of the runs",
                 job->study.runs_left_out));
}

static void show_progress(const struct study *study, double seconds, double seconds_left,
                          void *context) {
    struct display *display = context;
    char text[128];
    if (seconds == 0 && study->runs_done > 0 && !display->quiet)
        fprintf(stderr, "mochila: resuming, with %zu of %zu runs done\n", study->runs_done,
                study_size(study));
    snprintf(text, sizeof text, "%zu of %zu runs, %.0f s left", study->runs_done, study_size(study),
             seconds_left);
    display_status(display, text, seconds, seconds_left);
}

static bool run_anew(struct study_job *job, struct comm *comm, struct error *error) {
    /* A launcher's ranks have no terminal, so the first line of a log should come early. */
    struct display display = {.quiet = job->arguments->options[OPTION_QUIET].given,
                              .unshown_improvement = true};
    struct study_hooks hooks = {signal_canceller(), &job->warnings, show_progress, &display};
    bool ok = comm_agree(comm, make_plan(job->arguments, &job->plan, error), error) &&
              read_on_master(comm, read_instances, job, error);
    if (ok) {
        catch_stop_signals();
        ok = study_execute(comm, &job->plan, &hooks, &job->study, error);
    }
    display_clear_bar();
    return ok && comm_agree(comm, comm->rank != MASTER || report(job, error), error);
}

static bool run_study(const struct arguments *arguments, struct comm *comm, struct error *error) {
    const struct option_value *own = arguments->own;
    struct study_job job = {arguments, .warnings = warnings_for(arguments)};
    bool finished = own[STUDY_REPORT].given || (own[STUDY_PREDICT].given && !own[STUDY_OUT].given);
    bool ok = prediction_request_from(own, &job.request, error) &&
              (finished ? read_on_master(comm, read_folder, &job, error) &&
                              run_on_master(comm, report, &job, error)
                        : run_anew(&job, comm, error));
    study_free(&job.study);
    return ok;
}

const struct command study_command = {
    "study",
    "FILE...",
    "Time a grid of settings, with statistics and plots",
    .most_operands = INT_MAX,
    .shared = RUN_OPTIONS | SHARED(QUIET),
    .lists = METHODS_OPTIONS,
    .own = study_options,
    .own_count = STUDY_OPTION_COUNT,
    .run_on_all = run_study,
};

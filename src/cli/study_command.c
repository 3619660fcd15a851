#include "cli/commands.h"
#include "cli/signals.h"
#include "cli/study_options.h"
#include "cli/study_progress.h"
#include "core/text.h"
#include "io/temporary.h"
#include "study/notes.h"
#include "study/report/report.h"
#include "study/report/tables.h"
#include "study/run/conduct.h"
#include "study/store/folder.h"
#include "study/store/optima.h"

struct study_session {
    const struct arguments *arguments;
    struct prediction_request request;
    struct warnings warnings;
    struct study_plan plan; /* of a finished study, only the folder */
    struct study study;
    struct instance *instances;
};

/* The files go first, so that a closed pipe cannot cost them; a full disk still gets the print. A
 * prediction that fails costs nothing else. */
static bool present(void *context, struct error *error) {
    const struct study_session *run = context;
    const char *folder = run->plan.folder;
    const struct study *study = &run->study;
    const struct prediction_request *request = &run->request;
    const struct warnings *warnings = &run->warnings;
    struct analysis analysis;
    struct predictions predictions = {0};
    struct added_section section = {predictions_write_section, &predictions};
    temporary_remove_stale(folder);
    note_doubts(study, warnings);
    bool ok = analyse(study, &analysis, error);
    bool predicted =
        ok && request->count > 0 && predict(study, request, warnings, &predictions, error);
    bool kept = predicted && predictions_save(folder, &predictions, warnings, error);
    bool saved = ok && report_write(folder, &analysis, kept ? &section : NULL, warnings, error);
    ok = ok && print_tables(stdout, &analysis, error) &&
         (!predicted || predictions_print(stdout, &predictions, error));
    char path[PATH_MAX];
    path_in(folder, "report.html", path);
    if (saved)
        printf("The report is %s\n", text_make_printable(path));
    predictions_free(&predictions);
    analysis_free(&analysis);
    return ok && finish_output(error) && saved && (kept || request->count == 0);
}

static bool read_folder(void *context, struct error *error) {
    struct study_session *run = context;
    const struct arguments *arguments = run->arguments;
    bool named = arguments->own[STUDY_REPORT].given;
    if (named && arguments->operand_count > 0)
        return FAIL(error, ERROR_INPUT, "--report takes one folder and no files; drop %.200s",
                    arguments->operands[0]);
    if (!named && arguments->operand_count != 1)
        return FAIL(error, ERROR_INPUT,
                    "--predict takes one study's folder, or files and --out DIR for a new study");
    run->plan.folder = named ? arguments->own[STUDY_REPORT].text : arguments->operands[0];
    bool ok = refuse_run_options(arguments, named ? "report" : "predict without --out", error) &&
              study_load(run->plan.folder, &run->study, &run->warnings, error) &&
              optima_read(optima_file_from(arguments), &run->study, &run->warnings, error);
    if (ok)
        note_recorded_crowding(&run->study, &run->warnings);
    return ok;
}

static bool read_instances(void *context, struct error *error) {
    struct study_session *run = context;
    return plan_read(&run->plan, &run->study, &run->instances, &run->warnings, error);
}

static void warn_below_progress(const char *message, void *progress) {
    study_progress_clear(progress);
    print_notice("warning", message);
}

static bool run_anew(struct study_session *run, struct comm *comm, struct error *error) {
    bool quiet = run->arguments->options[OPTION_QUIET].given;
    struct study_progress progress = {0};
    struct warnings warnings = {quiet ? NULL : warn_below_progress, &progress};
    struct study_hooks hooks = {caught_signals(), &warnings, quiet ? NULL : study_progress_show,
                                &progress};
    bool ok = comm_agree(comm, study_plan_from(run->arguments, &run->plan, error), error) &&
              read_on_master(comm, read_instances, run, error);
    if (ok) {
        catch_stop_signals();
        ok = study_conduct(comm, &run->plan, &hooks, &run->study, run->instances, error);
    }
    study_progress_clear(&progress);
    instances_free(run->instances, run->study.subject_count);
    return ok && comm_agree(comm, comm->rank != MASTER || present(run, error), error);
}

static bool run_study(const struct arguments *arguments, struct comm *comm, struct error *error) {
    const struct option_value *own = arguments->own;
    struct study_session run = {arguments, .warnings = warnings_for(arguments)};
    bool finished = own[STUDY_REPORT].given || (own[STUDY_PREDICT].given && !own[STUDY_OUT].given);
    bool ok = prediction_request_from(arguments, &run.request, error) &&
              (finished ? read_on_master(comm, read_folder, &run, error) &&
                              run_on_master(comm, present, &run, error)
                        : run_anew(&run, comm, error));
    study_free(&run.study);
    return ok;
}

const struct command study_command = {
    "study",
    "FILE...",
    "Time a grid of settings, with statistics and plots",
    .most_operands = INT_MAX,
    .shared = STUDY_SHARED_OPTIONS,
    .lists = METHODS_OPTIONS,
    .own = study_options,
    .own_count = STUDY_OPTION_COUNT,
    .run_on_all = run_study,
};

#include "cli/commands.h"
#include "cli/signals.h"
#include "cli/study_options.h"
#include "cli/study_progress.h"
#include "core/text.h"
#include "study/notes.h"
#include "study/report/report.h"
#include "study/report/tables.h"
#include "study/run/conduct.h"
#include "study/store/folder.h"
#include "study/store/optima.h"

/* The files go first, so that a closed pipe cannot cost them; a full disk still gets the print. A
 * prediction that fails costs nothing else. */
static bool present(const char *folder, const struct study *study,
                    const struct prediction_request *request, const struct warnings *warnings,
                    struct error *error) {
    struct analysis analysis;
    struct predictions predictions = {0};
    struct added_section section = {predictions_write_section, &predictions};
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

static bool report_again(const struct arguments *arguments,
                         const struct prediction_request *request, struct error *error) {
    bool named = arguments->own[STUDY_REPORT].given;
    const char *optima = arguments->own[STUDY_OPTIMA].text;
    struct warnings warnings = warnings_for(arguments);
    struct study study = {0};
    if (named && arguments->operand_count > 0)
        return FAIL(error, ERROR_INPUT, "--report takes one folder and no files; drop %.200s",
                    arguments->operands[0]);
    if (!named && arguments->operand_count != 1)
        return FAIL(error, ERROR_INPUT,
                    "--predict takes one study's folder, or files and --out DIR for a new study");
    const char *folder = named ? arguments->own[STUDY_REPORT].text : arguments->operands[0];
    bool ok = refuse_run_options(arguments, named ? "report" : "predict without --out", error) &&
              study_load(folder, &study, &warnings, error) &&
              (!optima || optima_read(optima, &study, &warnings, error));
    if (ok)
        note_recorded_crowding(&study, &warnings);
    ok = ok && present(folder, &study, request, &warnings, error);
    study_free(&study);
    return ok;
}

static void warn_below_progress(const char *message, void *progress) {
    study_progress_clear(progress);
    print_notice("warning", message);
}

static bool run_anew(const struct arguments *arguments, const struct prediction_request *request,
                     struct comm *comm, struct error *error) {
    bool quiet = arguments->options[OPTION_QUIET].given, master = comm->rank == MASTER;
    struct study_progress progress = {0};
    struct warnings warnings = {quiet ? NULL : warn_below_progress, &progress};
    struct study_hooks hooks = {caught_signals(), &warnings, quiet ? NULL : study_progress_show,
                                &progress};
    struct study_plan plan;
    struct study study = {0};
    struct instance *instances = NULL;
    bool ok = study_plan_from(arguments, &plan, error) &&
              (!master || plan_read(&plan, &study, &instances, &warnings, error));
    if ((ok = comm_agree(comm, ok, error))) {
        catch_stop_signals();
        ok = study_conduct(comm, &plan, &hooks, &study, instances, error);
    }
    study_progress_clear(&progress);
    instances_free(instances, study.subject_count);
    ok = ok && comm_agree(comm, !master || present(plan.folder, &study, request, &warnings, error),
                          error);
    study_free(&study);
    return ok;
}

static bool run_study(const struct arguments *arguments, struct comm *comm, struct error *error) {
    const struct option_value *own = arguments->own;
    struct prediction_request request;
    if (!prediction_request_from(arguments, &request, error))
        return false;
    if (own[STUDY_REPORT].given || (own[STUDY_PREDICT].given && !own[STUDY_OUT].given))
        return comm_agree(comm, comm->rank != MASTER || report_again(arguments, &request, error),
                          error);
    return run_anew(arguments, &request, comm, error);
}

const struct command study_command = {
    "study",
    "FILE...",
    "Time a grid of settings, with statistics and plots",
    .most_operands = INT_MAX,
    .shared = STUDY_SHARED_OPTIONS,
    .own = study_options,
    .own_count = STUDY_OPTION_COUNT,
    .run_on_all = run_study,
};

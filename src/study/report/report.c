#include "study/report/report.h"

#include "core/text.h"
#include "io/temporary.h"
#include "study/caveats.h"
#include "study/forecast.h"
#include "study/report/exports.h"
#include "study/report/sections.h"
#include "study/report/tables.h"

static bool write_files(const char *folder, const struct analysis *analysis,
                        const struct predictions *predictions, const struct warnings *warnings,
                        struct error *error) {
    static section_function *const sections[] = {
        write_overview,           write_thesis,      write_results,
        write_time_against_items, write_scaling,     write_rank_tests,
        write_times_to_target,    write_convergence, write_forecasts};
    struct page page;
    if (!export_analysis(folder, analysis, error) || !page_open(&page, folder, error))
        return false;
    for (size_t i = 0; i < COUNT_OF(sections); i++)
        sections[i](&page, analysis);
    if (predictions)
        predictions_write_section(&page, predictions);
    write_methods(&page, analysis);
    return page_finish(&page, warnings, error);
}

/* The files are written first, so that a closed pipe cannot prevent them. The tables are printed
 * even if the disk is full, and all the rest is made even if a prediction fails. */
bool study_report(const char *folder, const struct study *study,
                  const struct prediction_request *request, FILE *printed,
                  const struct warnings *warnings, struct error *error) {
    struct analysis analysis;
    struct predictions predictions = {0};
    temporary_remove_stale(folder);
    warn_of_caveats(study, warnings);
    bool ok = analyse(study, &analysis, error) && forecast_all(&analysis, error);
    bool predicted =
        ok && request->count > 0 && predict(study, request, warnings, &predictions, error);
    bool kept = predicted && predictions_save(folder, &predictions, warnings, error);
    bool saved = ok && write_files(folder, &analysis, kept ? &predictions : NULL, warnings, error);
    ok = ok && print_tables(printed, &analysis, error) &&
         (!predicted || predictions_print(printed, &predictions, error));
    char path[PATH_MAX];
    path_in(folder, "report.html", path);
    if (saved)
        fprintf(printed, "The report is %s\n", text_make_printable(path));
    predictions_free(&predictions);
    arena_free(&analysis.arena);
    return ok && saved && (kept || request->count == 0);
}

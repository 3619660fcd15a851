#include "study/report/report.h"

#include "study/report/exports.h"
#include "study/report/sections.h"

bool report_write(const char *folder, const struct analysis *analysis,
                  const struct added_section *added, const struct warnings *warnings,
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
    if (added)
        added->write(&page, added->context);
    write_methods(&page, analysis);
    return page_finish(&page, warnings, error);
}

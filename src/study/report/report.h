/* All that is made from a study's runs: the CSV summaries, the plots and report.html. */
#pragma once

#include "study/analysis.h"
#include "study/report/page.h"

/** A section from elsewhere, which goes after the measurements and the forecasts. */
struct added_section {
    void (*write)(struct page *page, void *context);
    void *context;
};

/** `added` may be NULL. */
bool report_write(const char *folder, const struct analysis *analysis,
                  const struct added_section *added, const struct warnings *warnings,
                  struct error *error);

/* The parts of the page. Each writes nothing if the study has nothing for it. */
#pragma once

#include "study/analysis.h"
#include "study/report/page.h"

typedef void section_function(struct page *page, const struct analysis *analysis);

/* overview.c */
section_function write_overview, write_results, write_thesis, write_rank_tests, write_methods;
/* scaling.c */
section_function write_time_against_items, write_scaling;
/* targets.c */
section_function write_times_to_target, write_forecasts, write_convergence;

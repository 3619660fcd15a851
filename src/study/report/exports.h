/* The analysis as CSV, for other programs. */
#pragma once

#include "study/analysis.h"

/** Writes summary.csv, comparisons.csv and, if there are forecasts, predictions.csv. */
bool export_analysis(const char *folder, const struct analysis *analysis, struct error *error);

/* Times to target on more ranks. The first of k independent searches, each a shifted exponential,
 * is one too, with the same shift and a kth of the scale (Aiex, Resende and Ribeiro). */
#pragma once

#include "study/analysis.h"

/** Adds a forecast for each rank count that was run, from the count before it, and for larger ones
 * from the last. The summaries must be there. */
bool forecast_all(struct analysis *analysis, struct error *error);

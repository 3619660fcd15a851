/* All that is made from a study's runs: the printed tables, the CSV summaries, the plots and
 * report.html. */
#pragma once

#include "study/predict/predict.h"

/** Writes the files into `folder`, and prints the tables to `printed`. */
bool study_report(const char *folder, const struct study *study,
                  const struct prediction_request *request, FILE *printed,
                  const struct warnings *warnings, struct error *error);

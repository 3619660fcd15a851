/* Short names for tables and plots. */
#pragma once

#include "report/parts.h"
#include "study/study.h"

/** Fills in the label of every instance and setting. */
void label_study(struct study *study);

/** A setting's label without its ranks, and without its threads unless `with_threads`. It is empty
 * if nothing else sets it apart. */
void label_family(const struct study *study, const struct setting *setting, bool with_threads,
                  char label[LABEL_SIZE]);

/** Adds a part to a label, after a comma unless it is the first. */
__attribute__((format(printf, 2, 3))) void label_add(char label[LABEL_SIZE], const char *format,
                                                     ...);

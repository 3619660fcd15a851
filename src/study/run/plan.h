/* What a caller asks of a study. */
#pragma once

#include "io/read.h"
#include "io/table/sheet.h"
#include "study/run/grid.h"

/** For `target`: each instance's known optimum. */
#define TARGET_OPTIMUM "optimum"

struct study_plan {
    const char *const *files; /* none for a preset */
    uint32_t file_count;
    struct input_options input;
    struct option_list reading; /* the same as they were given, for the record */
    struct number_list indexes; /* the instances of each file; empty: its only one */
    struct grid grid;
    struct protocol protocol;
    uint32_t repeats;
    const char *target; /* a number, TARGET_OPTIMUM or NULL */
    struct sheet_file optima;
    const char *folder;
    double warm_up;     /* seconds of search for each setting */
    char *const *words; /* of the command, for the record; then NULL */
};

/** Gives an empty study its protocol, its instances with their optima, and the record of this
 * launch. Call study_free either way. */
bool plan_read(const struct study_plan *plan, struct study *study, const struct warnings *warnings,
               struct error *error);

/** Sets the targets, and refuses one at which no run would end. */
bool plan_set_targets(const struct study_plan *plan, struct study *study, struct error *error);

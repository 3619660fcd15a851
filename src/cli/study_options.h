/* From the options of `mochila study` to a plan. */
#pragma once

#include "cli/options.h"
#include "study/predict.h"
#include "study/run/plan.h"

/** Those before STUDY_OPTIMA are for new runs alone. */
enum study_option {
    STUDY_OUT,
    STUDY_PRESET,
    STUDY_REPEATS,
    STUDY_WARM_UP,
    STUDY_METHOD, /* a preset fixes these, up to STUDY_OPTIMA */
    STUDY_BACKEND,
    STUDY_RANKS,
    STUDY_THREADS,
    STUDY_BLOCKS,
    STUDY_BLOCK_SIZE,
    STUDY_SHAPES,
    STUDY_INSTANCE,
    STUDY_WEAK,
    STUDY_TARGET,
    STUDY_PLACEMENT,
    STUDY_RANGE_SIZE,
    STUDY_OPTIMA,
    STUDY_OPTIMA_ENCODING,
    STUDY_OPTIMA_MARK,
    STUDY_REPORT,
    STUDY_PREDICT,
    STUDY_MTBF, /* these qualify --predict */
    STUDY_REPAIR,
    STUDY_RANKS_PER_NODE,
    STUDY_OPTION_COUNT
};

#define STUDY_SHARED_OPTIONS                                                                       \
    (SHARED(SEED) | METHODS_OPTIONS | SHARED(ITERATIONS) | SHARED(TIME_LIMIT) | SHARED(SCHEDULE) | \
     SHARED(MEMORY_LIMIT) | (INPUT_OPTIONS & ~SHARED(INSTANCE)) | SHARED(QUIET))

extern const struct option_spec study_options[STUDY_OPTION_COUNT];

/** The plan borrows from the arguments. */
bool study_plan_from(const struct arguments *arguments, struct study_plan *plan,
                     struct error *error);

struct sheet_file optima_file_from(const struct arguments *arguments);

/** Without --predict it asks for nothing. */
bool prediction_request_from(const struct arguments *arguments, struct prediction_request *request,
                             struct error *error);

/** Refuses the options of new runs, for the sake of `option`, which works on a finished folder. */
bool refuse_run_options(const struct arguments *arguments, const char *option, struct error *error);

/* From the options of `mochila study` to a plan. */
#pragma once

#include "study/predict/predict.h"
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
    STUDY_SURVIVE,
    STUDY_OPTION_COUNT
};

/** In the functions below, `own` has the value of each. */
extern const struct option_spec study_options[STUDY_OPTION_COUNT];

/** The name of the first that was given from `first` up to `end`, or NULL. */
const char *study_option_given(const struct option_value *own, enum study_option first,
                               enum study_option end);

/** Gives the spec of one of solve's options, by which the entries of a list are checked. */
typedef const struct option_spec *solve_option_function(const char *name);

/** Fills in a plan that has its files and the options that it shares with solve. `of_methods` has
 * a list for each method_option. The plan borrows the values' texts. */
bool study_plan_from(const struct option_value *own, const struct option_value *of_methods,
                     solve_option_function *solve_option, struct study_plan *plan,
                     struct error *error);

struct sheet_file optima_file_from(const struct option_value *own);

/** Without --predict it asks for nothing. */
bool prediction_request_from(const struct option_value *own, struct prediction_request *request,
                             struct error *error);

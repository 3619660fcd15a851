/* The options that commands share. The library's setter, the command line's parser, its help, its
 * manual page and its completions all read these rows. */
#pragma once

#include "methods/table.h"

/** The options of the library, which commands share. */
enum option_id {
    OPTION_METHOD,
    OPTION_SEED,
    OPTION_OF_METHODS, /* the first of those that method_option numbers */
    OPTION_ITERATIONS = OPTION_OF_METHODS + ALL_METHODS_OPTIONS,
    OPTION_TIME_LIMIT,
    OPTION_TARGET,
    OPTION_GAP,
    OPTION_BEST,
    OPTION_EXPLAIN,
    OPTION_BACKEND,
    OPTION_THREADS,
    OPTION_BLOCKS,
    OPTION_BLOCK_SIZE,
    OPTION_SCHEDULE,
    OPTION_MEMORY_LIMIT,
    OPTION_CHECKPOINT,
    OPTION_CHECKPOINT_INTERVAL,
    /* Those of reading. */
    OPTION_INSTANCE,
    OPTION_FORMAT,
    OPTION_CAPACITY,
    OPTION_DECIMALS,
    OPTION_ENCODING,
    OPTION_SHEET,
    OPTION_MINIMIZE,
    OPTION_RULE,
    OPTION_RULE_FILE,
    OPTION_RULE_FILE_ENCODING,
    OPTION_VALUE_COLUMN,
    OPTION_WEIGHT_COLUMN,
    OPTION_QUANTITY_COLUMN,
    OPTION_NAME_COLUMN,
    OPTION_MANDATORY_COLUMN,
    OPTION_REQUIRES_COLUMN,
    OPTION_EXCLUDES_COLUMN,
    OPTION_DELIMITER,
    OPTION_DECIMAL_MARK,
    OPTION_LINES,
    OPTION_HEADER,
    OPTION_KNAPSACKS,
    OPTION_KNAPSACKS_SHEET,
    OPTION_KNAPSACKS_ENCODING,
    OPTION_KNAPSACKS_MARK,
    OPTION_PAIRS,
    OPTION_PAIRS_SHEET,
    OPTION_PAIRS_ENCODING,
    OPTION_PAIRS_MARK,
    OPTION_SWEEP, /* which may give a table a rule */
    /* The command line's alone. */
    OPTION_JSON,
    OPTION_OUTPUT,
    OPTION_TRACE,
    OPTION_QUIET,
    OPTION_NO_MPI,
    OPTION_HELP,
    OPTION_VERSION,
    OPTION_COUNT,
    LIBRARY_OPTION_COUNT = OPTION_JSON
};

#define SHARED(option) ((uint64_t)1 << OPTION_##option)

/** Those of reading that any command takes. */
#define INPUT_OPTIONS (SHARED(SWEEP) - SHARED(INSTANCE))

/** Those that belong to one method or another. */
#define METHODS_OPTIONS (SHARED(ITERATIONS) - SHARED(OF_METHODS))

/** NULL for a place that no method uses. */
const struct option_spec *shared_option(enum option_id option);

/** Sets all OPTION_COUNT values to their defaults. */
void shared_options_reset(struct option_value *values);

/** Sets in `copy` those of reading that were given. */
bool copy_reading_options(const struct option_value *values, struct option_value *copy,
                          struct error *error);

static inline const char *option_name(enum option_id option) {
    return shared_option(option)->name;
}

/** Of all OPTION_COUNT values, those of reading from `first` on. */
static inline struct option_list reading_options(const struct option_value *values,
                                                 enum option_id first) {
    return (struct option_list){shared_option(first), &values[first], LIBRARY_OPTION_COUNT - first};
}

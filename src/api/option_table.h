/* Each option is described once. The library's setter, the command line's parser, its help, its
 * manual page and its completions all read these rows. */
#pragma once

#include "core/error.h"

enum option_type {
    TYPE_FLAG,
    TYPE_TEXT,
    TYPE_FILE,
    TYPE_CHOICE,
    TYPE_WHOLE,
    TYPE_SECONDS,
    TYPE_SIZE,
    TYPE_FRACTION,
    TYPE_DECIMAL
};

struct option_spec {
    const char *name, *argument; /* a flag has no argument */
    enum option_type type;
    const char *help;
    const char *initial;
    uint64_t least, most;       /* of TYPE_WHOLE */
    const char *const *choices; /* then NULL */
    bool repeats;               /* every use counts, not just the last */
    const char *word;           /* that a TYPE_WHOLE takes too, as the number after `most` */
};

/** The options of the library, which commands share. */
enum option_id {
    OPTION_METHOD,
    OPTION_SEED,
    OPTION_RCL,
    OPTION_ALPHA,
    OPTION_ITERATIONS,
    OPTION_TIME_LIMIT,
    OPTION_TARGET,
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
    OPTION_VALUE_COLUMN,
    OPTION_WEIGHT_COLUMN,
    OPTION_QUANTITY_COLUMN,
    OPTION_NAME_COLUMN,
    OPTION_DELIMITER,
    OPTION_DECIMAL_MARK,
    OPTION_LINES,
    OPTION_HEADER,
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

extern const struct option_spec option_specs[OPTION_COUNT];

enum { NANO_PLACES = 9, CHOICES_TEXT_SIZE = 128 };

/** It owns its texts. */
struct option_value {
    bool given;
    const char *text; /* as last given, or the default, or NULL */
    /* A whole number; a choice's index; bytes; or seconds or a fraction, times 10^NANO_PLACES. */
    uint64_t number;
    char **uses; /* the text of each; only the last, unless the option repeats */
    uint32_t use_count;
};

/** Sets `count` values to their defaults. */
void options_reset(const struct option_spec *specs, size_t count, struct option_value *values);
void options_free(struct option_value *values, size_t count);

/** Checks `text` and records it. A flag takes NULL. After a failure the value is as it was. */
bool option_set(const struct option_spec *spec, const char *text, struct option_value *value,
                struct error *error);

/** The check alone, as for one entry of a list. */
bool option_parse(const struct option_spec *spec, const char *text, uint64_t *number,
                  struct error *error);

static inline double option_real(struct option_value value) {
    return (double)value.number / 1e9;
}

static inline bool option_is_word(const struct option_spec *spec, struct option_value value) {
    return spec->word && value.number > spec->most;
}

static inline const char *option_name(enum option_id option) {
    return option_specs[option].name;
}

/** The choices joined by `separator`, in `text`, which it returns. */
const char *join_choices(const char *const *choices, const char *separator,
                         char text[CHOICES_TEXT_SIZE]);

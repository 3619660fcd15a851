/* An option is described once, by a row from which it is parsed, checked and documented. */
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

enum { NANO_PLACES = 9, NANO_ONE = 1000000000, CHOICES_TEXT_SIZE = 128 };

/** It owns its texts. */
struct option_value {
    bool given;
    const char *text; /* as last given, or the default, or NULL */
    /* A whole number; a choice's index; a flag's 1 or 0; bytes; or seconds or a fraction, times
     * 10^NANO_PLACES. */
    uint64_t number;
    char **uses; /* the text of each; only the last, unless the option repeats */
    uint32_t use_count;
};

/** Some options with their values, all borrowed. */
struct option_list {
    const struct option_spec *specs;
    const struct option_value *values;
    size_t count;
};

/** Sets `count` values to their defaults. */
void options_reset(const struct option_spec *specs, size_t count, struct option_value *values);
void options_free(struct option_value *values, size_t count);

/** Checks `text` and records it. A flag takes "yes" or "no", and NULL for "yes". After a failure
 * the value is as it was. */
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

/** The decimal places of its number. */
static inline int option_places(const struct option_spec *spec) {
    return spec->type == TYPE_WHOLE ? 0 : NANO_PLACES;
}

/** A choice in brackets keeps its number, but only the program can make it. */
static inline bool is_offered_choice(const char *choice) {
    return *choice != '(';
}

/** The choices joined by `separator`, in `text`, which it returns. */
const char *join_choices(const char *const *choices, const char *separator,
                         char text[CHOICES_TEXT_SIZE]);

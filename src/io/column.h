/* Numbers that share one scale: the values, or one constraint's weights with its capacity.
 * Readers collect cells as text, because the scale is known only once all have been seen. */
#pragma once

#include "core/instance.h"
#include "io/options.h"
#include "io/source.h"

struct precision {
    int places;       /* the most that any cell needs */
    const char *cell; /* one that needs them */
};

struct column {
    const char **cells;
    size_t count, room;
    const char *capacity; /* NULL in the column of values */
    bool capacity_is_option;
    uint32_t objective; /* from 1 if it is one of several, whose sizes must add up within 62 bits */
    struct precision written, without_noise;
    size_t noisy_count;
    const char *first_noisy;
    /* NULL, or for each item its quantity, which scaling lowers to what the capacity admits. */
    int64_t *copies;
};

/** Checks that the field is a number fit for the column, and appends it. */
bool column_add(struct column *column, bool is_weight, const struct source *source,
                const char *field, struct error *error);

/** Sets the capacities of `count` columns from the file's `fields`, or from `option` where that is
 * given: the text of --capacity, with commas between its numbers. With it, `fields` may be NULL. */
bool columns_set_capacities(struct column *columns, uint32_t count, const struct source *source,
                            const char *const *fields, const char *option, struct error *error);

/** Reads a field that counts something, such as a header's items. */
bool read_count(const struct source *source, const char *field, const char *what, uint32_t most,
                uint32_t *count, struct error *error);

/** The same for an item's quantity. It adds 1 to `noisy_count` if it drops float noise. */
bool read_quantity(const struct source *source, const char *field, int decimals, int64_t *quantity,
                   size_t *noisy_count, struct error *error);

/** The field as a count, or 0 if it is none. */
uint32_t peek_count(const char *field);

/** Scales one column into `row`, whose weights have room for it. `decimals` is the most places to
 * keep, or AUTOMATIC_DECIMALS or EXACT_DECIMALS. */
bool column_scale(const struct column *column, const struct source *source, int decimals,
                  const struct warnings *warnings, struct constraint *row, struct error *error);

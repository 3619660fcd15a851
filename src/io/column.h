/* Numbers that share one scale: the values, or one constraint's weights with its capacity.
 * Readers collect cells as text, because the scale is known only once all have been seen. */
#pragma once

#include "core/instance.h"
#include "io/source.h"

enum { AUTOMATIC_DECIMALS = -1 };

struct column {
    const char **cells;
    size_t count, room;
    const char *capacity; /* NULL in the column of values */
    bool capacity_is_option;
    int places;            /* the most that any cell needs */
    const char *most_fine; /* a cell that needs them */
    /* NULL, or for each item its quantity, which scaling lowers to what the capacity admits. */
    int64_t *copies;
};

/** Checks that the field is a number fit for the column, and appends it. */
bool column_add_value(struct column *column, const struct source *source, const char *field,
                      struct error *error);
bool column_add_weight(struct column *column, const struct source *source, const char *field,
                       struct error *error);

/** Sets the capacities of `count` columns from the file's `fields`, or from `option` where that is
 * given: the text of --capacity, with commas between its numbers. With it, `fields` may be NULL. */
bool columns_set_capacities(struct column *columns, uint32_t count, const struct source *source,
                            const char *const *fields, const char *option, struct error *error);

/** Reads a field that counts something, such as a header's items. */
bool read_count(const struct source *source, const char *field, const char *what, uint32_t most,
                uint32_t *count, struct error *error);

bool read_quantity(const struct source *source, const char *field, const char *what, int64_t most,
                   int64_t *quantity, struct error *error);

/** The field as a count, or 0 if it is none. */
uint32_t peek_count(const char *field);

/** Scales one column into `row`, whose weights have room for it. */
bool column_scale(const struct column *column, const struct source *source, int decimals,
                  const struct warnings *warnings, struct constraint *row, struct error *error);

/** Scales columns[0], the values, and `constraints` columns of weights into a new instance.
 * `decimals` is the most places to keep, or AUTOMATIC_DECIMALS for all that fit. */
bool columns_to_instance(const struct column *columns, uint32_t constraints,
                         const struct source *source, int decimals, const struct warnings *warnings,
                         struct instance *instance, struct error *error);

void column_free(struct column *column);

/* One file on its way to an input. Readers collect its numbers as text, because a scale is known
 * only once all have been seen. */
#pragma once

#include "core/arena.h"
#include "core/input.h"
#include "io/capacities.h"
#include "io/digits.h"
#include "io/options.h"
#include "io/source.h"
#include "io/written_row.h"

/** Numbers that share one scale: the values, or one constraint's weights with its capacity. */
struct column {
    const char **cells;
    size_t count, room;
    const char *capacity; /* NULL in the column of values */
    struct digits digits;
};

/** What io/written_pairs.h collects. Each pair is a term, times the count of its partner. */
struct written_pairs {
    struct term *terms;
    struct pair_partner {
        uint32_t item;
        bool halved;
    } * partners;
    size_t count, term_room, partner_room;
};

struct reading {
    const struct format *format;
    struct source *source;
    const struct input_options *options;
    const struct warnings *warnings;
    struct input *input;
    struct error *error;
    bool weights_first;  /* in a format that takes an order */
    struct arena arena;  /* of what only reading needs */
    uint32_t changes;    /* a reader adds each reading_change that it applies */
    int64_t *quantities; /* NULL if the file has none */
    size_t quantity_count, quantity_room;
    const char *at,
        *last; /* the next field, and where the last field or line that was read begins */
    uint32_t items, objectives, constraints;
    struct column values[MAX_OBJECTIVES], *weights;
    struct named_capacities named; /* in the formats that take those */
    const char **given;            /* their numbers, by constraint */
    size_t constraint_room;        /* of `weights` and `given` */
    struct written_pairs pairs;
    /* What a table of items leaves for --pairs. */
    struct names item_ids; /* empty unless it has them beside the names */
    /* NULL, or by item: a column, from 1, in which another item has its number; or 0. */
    size_t *rival_columns;
    /* For scaling. */
    bool is_general; /* the model lacks the knapsack shape */
    int64_t *counts; /* NULL, or how many of each item a sum must allow for */
    uint32_t rounding_warnings;
    bool has_cut_fraction;
};

#define REFUSE_AT(reading, at, ...) FAIL_AT((reading)->source, at, (reading)->error, __VA_ARGS__)

/** Makes room for that many in `weights` and `given`, which may move. There is room for one from
 * the start. */
bool reserve_constraints(struct reading *reading, uint32_t count);

/** These check that a field is a number, and an amount is not negative. `what` names it. */
bool check_number(const struct reading *reading, const char *field, const char *what);
bool check_amount(const struct reading *reading, const char *field, const char *what);

/** These check and append a field. It is NULL after a failure that has been reported. */
bool add_value(struct reading *reading, uint32_t objective, const char *field);
bool add_weight(struct reading *reading, uint32_t row, const char *field);
bool add_quantity(struct reading *reading, const char *field);

/** Puts the numbers of --capacity in `given`: those that it lists for `count` rows, or those of the
 * input's rows that it names. */
bool given_capacities(struct reading *reading, uint32_t count, const char **given);

/** Gives each constraint its capacity: that of --capacity, or else the file's. */
bool set_capacities(struct reading *reading);

/** Reads a field that counts something, such as a header's items. */
bool read_count(const struct source *source, const char *field, const char *what, uint32_t most,
                uint32_t *count, struct error *error);

/** The field as a count, or 0 if it is none. */
uint32_t peek_count(const char *field);

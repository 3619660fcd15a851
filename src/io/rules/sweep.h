/* --sweep NAME=FROM:TO:STEP: its limits, and the rows that get them. */
#pragma once

#include "core/input.h"
#include "io/rules/rule.h"

struct reading;
struct rule_list;

enum { MOST_SWEEP_LIMITS = 10000 };

/** All zeros is no sweep. */
struct sweep {
    char name[MAX_RULE_BYTES]; /* as typed, without its sign; a number becomes "rule N" */
    bool sets_low, sets_high;  /* neither, until it has rows, if the sign is = */
    uint32_t count;
    int64_t first, step; /* in units of 10^-places */
    int places;
    uint32_t *rows, row_count;
};

/** It gets no rows yet. */
bool sweep_parse(const char *text, struct sweep *sweep, struct error *error);

/** For a table: unless a rule or a capacity limits what the option names, appends a rule with the
 * loosest of its limits. */
bool add_swept_rule(struct rule_list *rules, struct reading *reading);

/** Finds the rows that it names, and which of their limits it sets. Free sweep->rows either way. */
bool sweep_find_rows(struct sweep *sweep, const struct input *input, struct error *error);

static inline int64_t sweep_limit(const struct sweep *sweep, uint32_t place) {
    return sweep->first + sweep->step * place;
}

/** One of its rows, with the limit at that place. */
struct row swept_row(const struct sweep *sweep, struct row row, uint32_t place);

/** Whether all that is allowed at one place is also allowed at the `other`. */
static inline bool sweep_is_within(const struct sweep *sweep, uint32_t place, uint32_t other) {
    int64_t limit = sweep_limit(sweep, place), others = sweep_limit(sweep, other);
    return (!sweep->sets_high || limit <= others) && (!sweep->sets_low || limit >= others);
}

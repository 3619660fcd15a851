/* A programme as a list of decisions, each of which takes one of its options. An option sets the
 * counts of a few items, so a search over options keeps the rules among those items by itself. */
#pragma once

#include "presolve/program.h"

struct decisions {
    uint32_t items; /* of the programme */
    uint32_t count;
    uint32_t *starts;        /* of each decision's options, and then their end */
    struct row_list options; /* a row holds counts that are not 0, in place of coefficients */
    int64_t *base;           /* the counts of the items that no option sets, and otherwise 0 */
};

/** With room for `most`. Call decisions_free either way. */
bool decisions_open(struct decisions *decisions, uint32_t items, uint32_t most);
void decisions_free(struct decisions *decisions);

/** Adds an option to the decision that is being made. False if memory runs out. */
bool add_option(struct decisions *decisions, const struct entry *counts, size_t size);

static inline void end_decision(struct decisions *decisions) {
    decisions->starts[++decisions->count] = (uint32_t)decisions->options.count;
}

#define FOR_OPTION(name, list, option)                                              \
    for (const struct entry *(name) = (list)->entries + (list)->rows[option].first; \
         (name) < (list)->entries + (list)->rows[option].end; (name)++)

/** A choice is the number of an option within its decision. */
bool are_choices(const struct decisions *decisions, const uint16_t *choices);

void counts_of_choices(const struct decisions *decisions, const uint16_t *choices, int64_t *counts);

/** For each decision, the first of the longest options that the counts contain, or else 0. */
void choices_of_counts(const struct decisions *decisions, const int64_t *counts, uint16_t *choices);

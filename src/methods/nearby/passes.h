/* A tree that lists all above the last of a poor list wades through poor solutions. So a long list
 * is filled from the top, in passes. Each wants more than the last, and looks only above a floor
 * that should let in about as many. */
#pragma once

#include "core/shortlist.h"
#include "presolve/program.h"

struct list_pass {
    struct shortlist *list; /* which wants only as many as the pass does */
    uint32_t wanted;        /* in the end; the caller gives that back to the list */
    int64_t floor;          /* or NO_VALUE */
};

/** For a list that is settled and not empty. */
struct list_pass first_pass(struct shortlist *list);

/** Goes on from a settled list, as if it had all that beat value_to_beat. False if it is then
 * complete. */
bool next_pass(struct list_pass *pass);

/** What a solution must beat to enter the list. */
static inline int64_t value_to_beat(const struct list_pass *pass) {
    const struct listed_solution *last = shortlist_last(pass->list);
    return last ? max_i64(last->solution.value, pass->floor) : pass->floor;
}

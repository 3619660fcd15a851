/* The epochs of a method that learns, of which a few are open at a time. Each is planned from what
 * was learnt up to the one whose place it takes. */
#pragma once

#include "methods/method.h"

/** So many epochs of one size. The last stage has a count of UINT64_MAX. */
struct epoch_stage {
    uint64_t size, count;
};

struct span staged_span(const struct epoch_stage *stages, uint64_t number);

struct open_epoch {
    uint64_t *learnt; /* from which it was planned */
    struct epoch *plan;
    struct outcome *outcome;
};

/** All zeros for none. */
struct epochs {
    const struct search *search;
    uint32_t count;  /* that are open */
    uint64_t oldest; /* the number of the first of those */
    struct open_epoch slots[OPEN_EPOCHS];
};

/** Plans the first `count`, or none if the method does not learn. Call epochs_close either way. */
bool epochs_open(struct epochs *epochs, const struct search *search, uint32_t count,
                 struct error *error);
void epochs_close(struct epochs *epochs);

/** The open epoch at that place, counted from the oldest. */
static inline struct open_epoch *epochs_at(const struct epochs *epochs, uint32_t place) {
    return (struct open_epoch *)&epochs->slots[(epochs->oldest + place) % epochs->count];
}

/** The open epoch that holds the iteration, or NULL. */
struct open_epoch *epochs_find(const struct epochs *epochs, uint64_t iteration);

/** Plans the epoch at that place from its `learnt`, and clears its outcome. */
bool epochs_plan(struct epochs *epochs, uint32_t place, struct error *error);

/** Learns from the oldest, which leaves. The new last place is then due to be planned. */
bool epochs_learn(struct epochs *epochs, struct error *error);

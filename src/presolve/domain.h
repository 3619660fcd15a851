/* The counts that are still possible, and what the rows imply for them. Changes can be undone. */
#pragma once

#include "core/arena.h"
#include "presolve/program.h"

struct row_range {
    int64_t least, most; /* of the row's total */
    int64_t at_lower;    /* its total with every item at its lower bound */
    int64_t widest;      /* no item can move the total by more */
};

enum undo_kind { UNDO_LOWER, UNDO_UPPER, UNDO_WIDEST };

struct undo {
    int64_t before;
    uint32_t index; /* an item, or for UNDO_WIDEST a row */
    enum undo_kind kind;
};

struct domain {
    const struct program *program;
    struct budget *budget;
    int64_t *lower, *upper;
    struct row_range *rows;
    int64_t value_at_lower;
    uint32_t open_count, *open; /* the items whose bounds differ come first, in any order */
    uint32_t *places;           /* of each item in `open` */
    size_t longest_row;         /* a longer one is checked, but narrows no bounds */
    struct undo *trail;
    size_t trail_size, trail_room;
    /* The rows to look at: the short ones fill it from the front, and the long ones from the back.
     */
    uint32_t *queue, short_queued, long_queued;
    bool *queued;
    struct arena arena;
};

/** Every row is due to be propagated. Call domain_close either way. */
bool domain_open(struct domain *domain, const struct program *program, struct budget *budget);
void domain_close(struct domain *domain);

static inline int64_t domain_range(const struct domain *domain, uint32_t item) {
    return domain->upper[item] - domain->lower[item];
}

/** Narrows an item's bounds to within these. False if nothing is left, and then nothing changes.
 * If memory runs out nothing changes either, and the budget says so. */
bool domain_narrow(struct domain *domain, uint32_t item, int64_t lower, int64_t upper);

/** Draws the consequences of the changes so far. False if they prove that there is no solution.
 * Once the budget is spent it only checks the rows. */
bool domain_propagate(struct domain *domain);

static inline bool domain_try(struct domain *domain, uint32_t item, int64_t lower, int64_t upper) {
    return domain_narrow(domain, item, lower, upper) && domain_propagate(domain);
}

/** Goes back to when the trail had that size. */
void domain_undo(struct domain *domain, size_t trail_size);

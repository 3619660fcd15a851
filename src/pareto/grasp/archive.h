/* The solutions that the local search has found and that nothing has beaten. */
#pragma once

#include "pareto/compass.h"
#include "pareto/cover_tree.h"
#include "pareto/front.h"

/** A solution of the archive's front. Its room in each constraint follows, and then its items. */
struct member {
    uint32_t direction; /* in which it comes closest to the bound */
    uint32_t level;     /* of the next neighbourhood to search */
    double gap;         /* from that bound */
};

/** An item's weighted value less the price of its weights. */
struct core_item {
    uint32_t item;
    float profit;
};

/** What the relaxation of one direction says. */
struct outlook {
    double bound; /* INFINITY until it is known */
    double *prices;
    struct core_item *core; /* the items whose profit is nearest to 0, by rising profit */
};

struct archive {
    struct compass compass;
    struct outlook *outlooks;
    uint32_t usable_count, core_size;
    struct front members;
    struct cover_tree tree;
    size_t most;
    double mean_gap;
    /* Once it has overflowed: it keeps a point for each cell of a grid, this share of an
     * objective's total on a side, and takes a new one only if that is ahead by the margins. */
    double cell;
    int64_t margins[MAX_OBJECTIVES];
};

static inline int64_t *room_of(struct member *member) {
    return (int64_t *)(member + 1);
}

static inline void *items_of(const struct archive *archive, struct member *member) {
    return room_of(member) + archive->compass.matrix.rows;
}

/** Call archive_free either way. */
bool archive_create(struct archive *archive, const struct pareto_problem *problem,
                    uint32_t directions, size_t most, struct error *error);
void archive_free(struct archive *archive);

/** Threads may each record a direction of their own. It spoils the bearing's order. */
void archive_record_outlook(struct archive *archive, size_t direction, struct bearing *bearing);

/** Sets a member's direction and gap. */
void archive_orient(const struct archive *archive, struct member *member, const int64_t *point);

/** Takes in oriented newcomers, of which none covers another and no member covers any. The
 * brake may cost newcomers, and leaves only the members fit for use. */
bool archive_admit(struct archive *archive, const struct front *newcomers, struct brake brake,
                   struct error *error);

/* The solutions that the local search has found and that nothing has beaten. */
#pragma once

#include "pareto/cover_tree.h"
#include "pareto/front.h"
#include "pareto/scalarisations.h"

/** A solution of the archive's front. Its room in each constraint follows, and then its items. */
struct archive_member {
    uint32_t direction; /* in which it comes closest to the bound */
    uint32_t level;     /* of the next neighbourhood to search */
    double gap;         /* from that bound */
};

/** An item's weighted value less the price of its weights. */
struct core_item {
    uint32_t item;
    float profit;
};

struct archive {
    struct scalarisations scalarisations;
    /* Of each direction's relaxation: its bound, or INFINITY until that is known; a price for each
     * constraint; and the `core_size` items whose profit is nearest to 0, by rising profit. */
    double *bounds, *prices;
    struct core_item *cores;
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

static inline int64_t *room_of(struct archive_member *member) {
    return (int64_t *)(member + 1);
}

static inline void *items_of(const struct archive *archive, struct archive_member *member) {
    return room_of(member) + archive->scalarisations.matrix.rows;
}

/** Call archive_free either way. */
bool archive_create(struct archive *archive, const struct pareto_problem *problem,
                    uint32_t directions, size_t most, struct error *error);
void archive_free(struct archive *archive);

/** Threads may each record a direction of their own. It overwrites the problem's `order`. */
void archive_record_relaxation(struct archive *archive, size_t direction,
                               struct weighted_problem *weighted);

/** Sets a member's direction and gap. */
void archive_assign_direction(const struct archive *archive, struct archive_member *member,
                              const int64_t *point);

/** Takes in newcomers that have their directions, of which none covers another and no member covers
 * any. If the brake stops it, some newcomers may be lost, and only `members` may still be used. */
bool archive_admit(struct archive *archive, const struct front *newcomers, struct brake brake,
                   struct error *error);

/** For a checkpoint, and back into an archive that is new. */
void archive_save(struct archive *archive, struct word_list *words);
bool archive_restore(struct archive *archive, struct word_cursor *cursor, struct error *error);

/* The neighbours of one member of the archive. A move takes one set of items out and puts another
 * in. At level l, each side offers its 8 x 2^l sets of least regret, which is what moving their
 * items costs at the prices of the member's relaxation. */
#pragma once

#include "pareto/grasp/archive.h"

enum { LEVELS = 11, FIRST_LEVEL_SETS = 8, MOST_SIDE_ITEMS = 64 };

enum side_name { OUTGOING, INCOMING };

/** A neighbour that the archive does not cover. Bit i stands for item i of a side. */
struct move {
    uint64_t sets[2];
    uint32_t visit;
};

struct visit {
    uint32_t member, level;
    uint32_t items[2][MOST_SIDE_ITEMS];
    struct front moves;
    bool finished;    /* it did not stop for the brake, nor for having found plenty */
    bool covered_all; /* its moves led to every solution that there is */
};

/** One thread's room to work in, to be freed with free, or NULL. */
struct explorer *explorer_create(const struct archive *archive);

/** Whether the last level would reach every solution from this member, and soon. */
bool can_cover_all(const struct archive *archive, size_t member);

/** Only reads the archive. The caller sets the visit's member and level, and frees its moves. False
 * if memory runs out. */
bool explore(struct explorer *explorer, struct visit *visit, struct brake brake);

/** Writes the member that a move leads to, with no direction assigned yet. */
void make_move(const struct archive *archive, const struct visit *visit, const struct move *move,
               struct archive_member *neighbour);

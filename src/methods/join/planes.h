/* All solutions of a problem, divided into planes by their count of items. It begins with the count
 * of the relaxation, all counts below, and all above. Single counts are split off as they are
 * needed. */
#pragma once

#include "core/budget.h"
#include "core/word_list.h"
#include "methods/join/plane.h"

/** Counts that are further from the centre stay together. */
enum { FARTHEST_COUNT = 32, MOST_PLANES = 2 * FARTHEST_COUNT + 1 };

struct open_plane {
    struct plane plane;
    uint32_t precedence; /* from 1 at the centre, outwards */
    int64_t ceiling;     /* all its solutions that are worth more have been found */
    double query_work;   /* as its last grid had it, or 0 */
};

struct planes {
    const struct join_problem *problem;
    struct budget *budget;
    int64_t centre;
    uint32_t count;
    struct open_plane *list[MOST_PLANES];
};

/* These give false if the budget is interrupted. Call planes_close either way. */

bool planes_open(struct planes *planes, const struct join_problem *problem, struct budget *budget);

/** Splits off single counts until the plane at that place is one, or cannot beat the value, or is
 * as far out as any. The rest goes to the end of the list. */
bool planes_narrow(struct planes *planes, uint32_t place, int64_t to_beat);

void planes_close(struct planes *planes);

void add_planes_words(struct word_list *words, const struct planes *planes);

/** As planes_open, and false too if the words make no sense. */
bool read_planes_words(struct word_cursor *cursor, struct planes *planes,
                       const struct join_problem *problem, struct budget *budget);

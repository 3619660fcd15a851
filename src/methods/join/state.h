/* All that a join knows, and its words in a checkpoint. */
#pragma once

#include "methods/join/pace.h"
#include "methods/join/planes.h"
#include "methods/join/planner.h"
#include "methods/join/timing.h"

/** A pass finds the solutions of one plane that beat a value. */
struct pass {
    struct join_plan *plan; /* NULL between passes */
    uint64_t plan_number;
    uint32_t place;  /* of the plane */
    int64_t to_beat; /* it rises from the plan's */
    uint64_t next;   /* query */
    enum hardware_pool pool;
    struct pass_pace pace;
    struct census census;
};

struct join {
    const struct proof *proof;
    struct shortlist *list;
    struct budget budget;
    struct join_problem problem;
    struct planes planes;
    int64_t known; /* as the proof gave it last */
    int64_t level; /* what the passes at hand try to beat, unless a solution asks for more */
    struct pass pass;
    uint64_t finds, queries; /* so far */
    double seconds;          /* that those would have taken on all the hardware */
    double start;            /* of this run, on the clock */
    struct timing timing;
    struct census census; /* for estimates */
};

/** A listed solution's precedence is its plane's, and then the order in which it was found. */
enum { FIND_BITS = 48 };

/** What a solution in that plane must beat to get into the list. */
int64_t value_to_beat(const struct join *join, const struct open_plane *open);

/** The first word of what it saves. */
enum { JOIN_STATE = 2 };

/** A state_writer. */
void write_join(const void *state, struct word_list *words);

/** Opens the planes and fills the list. False if the words make no sense, and then it does neither.
 * A pass that was under way is left with its census and its `next`, and `*tabled` gets its split.
 * Otherwise that is NO_INDEX. */
bool read_join(struct join *join, struct word_cursor cursor, uint32_t *tabled);

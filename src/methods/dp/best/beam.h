/* The best few partial solutions. Items are decided one after another, and a list of states tells
 * exactly what the undecided ones can still add. So every entry leads to a solution that is worth
 * its bound, and keeping the best entries loses none of the best solutions. */
#pragma once

#include "core/arrays.h"
#include "methods/dp/state_list.h"

/** A solution is a chain of the counts in which it differs from the optimum. */
struct change {
    int64_t count;
    uint32_t item, next; /* or NO_INDEX */
};

struct changes {
    struct change *at;
    size_t count, room;
};

struct beam_entry {
    int64_t room, value; /* after the decided items */
    int64_t bound;
    int64_t copies; /* so far, of the item that is being decided */
    uint32_t chain; /* of its changes, or NO_INDEX */
};

struct beam {
    struct dp_context *dp;
    uint32_t wanted;
    int64_t least; /* that a solution must be worth; it rises as the beam fills */
    size_t count;
    struct beam_entry *entries, *spare;
    int64_t *bounds; /* scratch */
    struct changes changes;
};

/** Call beam_close either way. */
bool beam_open(struct beam *beam, struct dp_context *dp, uint32_t wanted);
void beam_close(struct beam *beam);

/** Begins again with one entry. The changes of earlier solutions stay. */
void beam_start(struct beam *beam, int64_t room, int64_t value, int64_t least);

struct rooms {
    int64_t least, most;
};

/** Over its entries. */
struct rooms beam_rooms(const struct beam *beam);

/** Copies of an item that are taken together. */
struct bundle {
    struct state total;
    int64_t copies;
    bool overlaps; /* the item's bundles make some counts in two ways */
};

/** Each entry takes the bundle or leaves it. `states` are those of all that is undecided. */
void beam_decide(struct beam *beam, struct bundle bundle, struct state_run states);

/** After the last bundle of an item, whose count is `least_count` more than its copies. False if
 * memory runs out. */
bool beam_finish_item(struct beam *beam, uint32_t item, bool overlaps, int64_t least_count,
                      int64_t optimal_count);

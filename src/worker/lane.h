/* A pool of threads on one kind of hardware. It runs ranges of the search's iterations and of the
 * proof's pieces. Pieces go first. */
#pragma once

#include "methods/method.h"
#include "session/node_memory.h"
#include "worker/protocol.h"

struct lane_setup {
    enum lane_kind kind;
    const struct method *method;
    const struct job *job;
    bool searches;
    struct launch launch;
    const struct node_memory *memory;
    uint32_t threads;
    int niceness; /* added to that of its threads, so that they yield to a prover's own */
    const struct core_share *cores;
    struct comm *comm;     /* to listen to, while a call waits for the threads */
    struct doorbell *bell; /* rung when the state changes or a report is ready */
};

enum lane_state { LANE_OPENING, LANE_READY, LANE_FAILED };

struct lane;

/** Returns at once; the threads open the back end. */
struct lane *lane_start(const struct lane_setup *setup, struct error *error);

/** Fills `error` if the lane has failed to open or to search. It then starts no more iterations. */
enum lane_state lane_state(struct lane *lane, struct error *error);

/** Makes it fail. From now on it reports every range as not run. */
void lane_fail(struct lane *lane, const struct error *error);

/** What was free on the card of a lane that is ready, in bytes. */
size_t lane_card_memory(const struct lane *lane);

/** Waits for the chunks in progress, and frees the lane. */
void lane_stop(struct lane *lane);

/* The search. */

struct lane_pace lane_pace(struct lane *lane);

/** The lane holds up to RANGES_AHEAD ranges, until they are collected. */
void lane_add(struct lane *lane, struct lease lease, const struct epoch *epoch);

/** Starts no iteration from `cutoff` on. */
void lane_cut(struct lane *lane, uint64_t cutoff);

/** Has only so many of its threads search. With none, it finishes what it holds. */
void lane_set_searchers(struct lane *lane, uint32_t threads);

/** The range_report of a range that is over, which lasts until the next lane_add, or no bytes. */
struct bytes lane_collect(struct lane *lane);

/* The proof; piece_work.h has the details. */

void lane_add_pieces(struct lane *lane, const struct piece_order *order);
void lane_call_off(struct lane *lane);

/** Returns once no thread uses the memory that it had before. */
void lane_move(struct lane *lane, const struct node_memory *memory);

/** `error` gets the failure of a back end, or the kind ERROR_NONE. */
bool lane_collect_pieces(struct lane *lane, struct piece_report *report, struct word_list *findings,
                         struct error *error);

/* How a proof uses all ranks: it hands out a round of numbered pieces, which are dealt like
 * iterations, and waits for what they find. Kernels include this too. */
#pragma once

#include "backends/gpu.h"
#include "core/span.h"
#include "core/word_list.h"

/** A block with no pointers, aligned as malloc would. */
struct bytes {
    const void *start;
    size_t size;
};

/** One rank learns from this which code another means. methods/pieces.c has the code of each. */
enum piece_kind { JOIN_QUERIES, SUBTREES };

/** What a piece finds is a pure function of the plan, the orders and its number. */
struct round {
    enum piece_kind kind;
    /** A plan serves many rounds, and reaches each rank once. The numbers of a run's plans rise
     * from 1, whatever their kind; `new_plan_number` in proof.h gives them. */
    uint64_t plan_number;
    struct bytes plan, orders;
    struct span pieces;
    /** First guesses of what a piece takes on one thread and on one card; 0 where it is not to run.
     */
    double thread_seconds, card_seconds;
};

/** What a thread has to work with. */
struct workplace {
    struct launch launch;
    /** Memory that all threads of a node's ranks share, at an address of each rank's own. It is
     * aligned to a page, begins as zeros, and costs nothing until it is touched. */
    void *shared;
    size_t shared_size;
    /** Whether the round has been called off. */
    bool (*must_stop)(void *context);
    void *context;
};

/** Runs pieces on one kind of hardware, for one thread. */
struct piece_backend {
    /** Returns the state, or NULL. The workplace outlasts it. */
    void *(*open)(const struct workplace *workplace, struct error *error);
    /** Comes before the first piece of a plan, which then lasts until the next is in use. All
     * threads of a lane call it as soon as the lane has a piece, so that they can share the work.
     * No thread is then in an older plan that uses the same memory. It may give up, and return
     * true, if the round has been called off. `width` is how many pieces cost no more than one. */
    bool (*load)(void *state, uint64_t number, struct bytes plan, uint64_t *width,
                 struct error *error);
    /** Adds whole records to `findings`. Those of a round are joined in no fixed order. It too may
     * give up. A failure that is_out_of_memory ends the proof, and any other the run. On a card
     * either only drops that card. */
    bool (*run)(void *state, struct bytes orders, struct span pieces, struct word_list *findings,
                struct error *error);
    void (*close)(void *state);
};

struct piece_code {
    const struct piece_backend *cpu, *gpu; /* the second is IF_CUDA, or NULL */
};

/* All that a proof needs, on the calling thread and with no master. */
#pragma once

#include "methods/piece_runner.h"
#include "methods/proof.h"

struct local_proof {
    struct proof proof; /* whose context is this */
    /* The caller may set these two before the proof begins. */
    int device;           /* that runs the rounds which allow a card, or NO_DEVICE */
    uint64_t most_pieces; /* of one call of a back end, or 0 for some milliseconds' worth */
    /* What the proof has told. */
    struct solution best;
    struct shortlist list;
    int64_t bound;
    struct proof_progress progress;

    struct workplace workplace;
    struct piece_runner runner;
    uint64_t plans;
    struct error error; /* of a round that has failed */
};

/** It wants one solution, saves nothing, and must not be moved. */
void local_proof_open(struct local_proof *local, enum effort effort, struct brake brake,
                      size_t memory_limit);
void local_proof_close(struct local_proof *local);

/* What a checkpoint keeps of an unfinished proof: the state that it last wrote, and what has run of
 * the rounds since. A resumed proof that asks for the same rounds gets their findings from here. */
#pragma once

#include "core/word_list.h"
#include "io/words.h"
#include "master/span_set.h"

struct round_record {
    uint64_t checksum; /* of the plan and the orders */
    struct span pieces;
    struct span_set done;
    struct word_list findings; /* of those */
};

/** All zeros is empty. */
struct proof_log {
    struct word_list state;
    struct round_record *rounds;
    size_t count, room;
    size_t reached; /* the rounds that the proof has asked for in this run */
};

static inline bool proof_log_is_empty(const struct proof_log *proof_log) {
    return proof_log->state.count == 0 && proof_log->count == 0;
}

/** The record of the proof's next round, which lasts until the log changes. It is a new one
 * unless an earlier run went the same way. NULL if memory runs out. */
struct round_record *proof_log_next_round(struct proof_log *proof_log, uint64_t checksum,
                                          struct span pieces);

/** Takes over a state, which covers all rounds that have been reached. */
void proof_log_set_state(struct proof_log *proof_log, struct word_list state);

void proof_log_free(struct proof_log *proof_log);

void proof_log_write(struct word_writer *out, const struct proof_log *proof_log);

/** Fills an empty log. False if memory runs out, or if the words make no sense. */
bool proof_log_read(struct word_reader *in, struct proof_log *proof_log);

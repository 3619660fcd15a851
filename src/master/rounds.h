/* Deals the pieces of a proof's rounds to the lanes of all ranks, and gathers what they find. It
 * belongs to the master's own thread. */
#pragma once

#include "core/clock.h"
#include "master/dealer.h"
#include "master/proof_log.h"
#include "methods/proof.h"

struct rank_in_rounds {
    uint64_t plan, round; /* the numbers of the last that it was sent */
    bool uses_old_memory; /* if any, for the pieces that it holds: its node has moved on */
    bool card_has_served;
};

struct dealt_rounds {
    struct comm *comm;
    struct rank_summary *ranks;
    struct proof_log *proof_log;
    bool is_saved; /* the log, in a checkpoint */
    struct proof_hardware hardware;
    struct rank_in_rounds *states;
    bool *is_node_busy;      /* with an old plan, so that its memory cannot take the new one yet */
    struct lane_pace *paces; /* as each lane has reported under this plan, or zeros */
    uint32_t plan_checksum;
    double plan_start;
    bool has_reviewed_nodes; /* under this plan */

    uint64_t number;
    struct round round;
    struct round_record *record; /* NULL between rounds */
    struct dealer dealer;
    struct {
        double pieces, seconds;
    } measured[LANES_PER_RANK]; /* in this round, by the kind of lane */

    bool out_of_memory, wants_cards, ended;
};

/** For one with its first four members set. Call rounds_close either way. */
bool rounds_open(struct dealt_rounds *rounds, struct error *error);
void rounds_close(struct dealt_rounds *rounds);

/** Takes note of a change in `ranks`, or in their presence. */
void rounds_survey(struct dealt_rounds *rounds);

/** Looks for lanes that hold up the round, if that is due. */
void rounds_review(struct dealt_rounds *rounds);

/** Has the ranks start their cards. */
void rounds_call_for_cards(struct dealt_rounds *rounds);

/** The round's bytes must last until rounds_finish. */
void rounds_begin(struct dealt_rounds *rounds, const struct round *round);

/** In seconds, since the plan's first round. */
static inline double rounds_age(const struct dealt_rounds *rounds) {
    return clock_seconds() - rounds->plan_start;
}

/** Gives the lane its next range, if it should have one now. */
void rounds_supply(struct dealt_rounds *rounds, uint32_t lane);

/** False if the report has come before. */
bool rounds_hear(struct dealt_rounds *rounds, const struct message *message);

/** Whether the round is for cards alone, and none is left. */
static inline bool round_lacks_cards(const struct dealt_rounds *rounds) {
    return rounds->record && rounds->round.thread_seconds == 0 && rounds->hardware.cards == 0;
}

static inline bool round_is_done(const struct dealt_rounds *rounds) {
    return rounds->record && rounds->record->done.total == span_size(rounds->round.pieces);
}

/** Deals no more of the round, and adds its findings so far. Returns its seconds, as `run` in
 * proof.h describes them. */
double rounds_finish(struct dealt_rounds *rounds, struct word_list *findings);

/** Tells the ranks, once, that there will be no more. Ranges that are out still come back. */
void rounds_end(struct dealt_rounds *rounds);

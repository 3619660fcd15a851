/* The moves out of one global state. */
#pragma once

#include "san/space/program.h"

/** What is the same for every state. */
struct san_rules {
    const struct san_layout *layout;
    struct san_program program;  /* of the rates and probabilities */
    uint32_t *first_participant; /* of each event, and the end of the last */
    uint32_t *participants;      /* groups */
};

struct san_move {
    double rate;
    const struct san_arc *arc; /* the first of those taken */
};

/** Routing probabilities of an event that do not add up to 1. */
struct san_bad_sum {
    const struct san_arc *arc; /* or NULL */
    double sum;
    size_t state;
};

/** Lists moves, for one thread. */
struct san_lister {
    const struct san_rules *rules;
    struct arena *arena;
    struct error *error;
    struct san_view view; /* of the state that they leave */
    struct san_move *moves;
    uint64_t *targets; /* a key for each move */
    size_t move_count;
    bool swaps;   /* replicas can trade places, which is a move only in the unlumped chain */
    size_t state; /* set by the caller, for `bad_sums` */
    struct san_bad_sum *bad_sums; /* the first of each event */
    /* Working space. */
    const uint64_t *source;
    uint64_t *key;
    double *values;
    struct san_occupancy *arrivals;
    struct san_choice *choices;
    size_t move_room, target_room, choice_count, combinations;
};

bool san_rules_open(struct san_rules *rules, const struct san_layout *layout, struct arena *arena,
                    struct error *error);

/** The lister borrows the arena, which no other thread may use meanwhile. */
bool san_lister_open(struct san_lister *lister, const struct san_rules *rules, struct arena *arena,
                     struct error *error);

/** Lists those of positive rate that change the key; targets may repeat. It fails on a rate or a
 * probability that is negative or not finite. */
bool san_list_moves(struct san_lister *lister, const uint64_t *key);

static inline const uint64_t *san_target(const struct san_lister *lister, size_t move) {
    return lister->targets + move * lister->rules->layout->words;
}

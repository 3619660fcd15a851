/* The join: a proof for models of a few dense rows, and groups. docs/join.md explains it, and
 * plane.h, plan.h and table.h are the places to start reading. */
#pragma once

#include "methods/proof.h"

struct join;

/** It will list solutions in `list`, which is settled. Those that are there win ties. NULL if
 * memory runs out, or with `*obstacle` set if the join cannot take the model. */
struct join *join_open(const struct model *model, struct shortlist *list, const struct proof *proof,
                       const char **obstacle);
void join_close(struct join *join);

/** Roughly what its relaxations take, before any table. */
size_t join_setup_bytes(const struct join *join);

/** Its rules, beside the groups. */
uint32_t join_rows(const struct join *join);

/** How many of an open item can be taken, on average. */
double join_mean_quantity(const struct join *join);

/* These four help to choose a prover. They depend on the model and the list alone, unless the brake
 * acts, and their seconds are those of a nominal core. */

/** The squared mean of a row's weights over their mean square, averaged by the rows' prices. It is
 * 1 if they are all alike, and near 0 if a row is sparse or a few items outweigh the rest. */
double join_evenness(struct join *join);

/** To rule out anything better than the list's first. Past `enough` it may tell too little. */
double join_seconds_for_best(struct join *join, double enough);

/** For the whole proof. */
bool join_takes_at_most(struct join *join, double seconds);

/** Whether its first passes would be short enough to run. */
bool join_can_begin(struct join *join);

/** Whether the words are those that a join has saved. */
bool is_join_state(struct word_cursor saved);

/** Goes on from `proof->saved`, if that is a join's. It tells `found` and `bounded` as it goes, and
 * leaves `listed` to the caller. It gives up where a pass could not even be numbered. */
enum proof_end join_prove(struct join *join);

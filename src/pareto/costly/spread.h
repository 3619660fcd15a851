/* One population, on the master, whose evaluations all ranks share. A generation is a round of the
 * dealer: ranges of solutions go out, and their costs come back. */
#pragma once

#include "master/dealer.h"
#include "pareto/costly/evaluator.h"
#include "pareto/inbox.h"
#include "pareto/search.h"

/** It outlasts the evaluators, which are opened again if a card fails. */
struct spreading {
    struct evaluator evaluator; /* as the master's population sees all ranks */
    struct session *session;
    struct inbox *inbox;

    /* Each rank's work, the master's too. The range at hand is the first in the inbox. */
    struct evaluator *own;
    float *costs; /* NULL unless it is under way */
    double began, last_report;
    struct lane_pace pace;

    /* The master's. */
    struct dealer dealer;
    uint32_t round;
    struct span_set done;
    uint64_t presence_changes;
};

/** Call spread_close either way. */
bool spread_open(struct spreading *spread, struct session *session, struct inbox *inbox,
                 struct error *error);
void spread_close(struct spreading *spread);

/** For the master's search: that of all ranks if the island has a spread, and otherwise its own. */
struct evaluator *open_island_evaluator(const struct island *island, struct error *error);

/** What the other ranks run in place of a search. */
extern const struct front_search serving_search;

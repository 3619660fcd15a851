/* A proof by the tree while it runs, and how it tells what it finds. */
#pragma once

#include "methods/mip/own_search.h"
#include "methods/nearby/passes.h"
#include "methods/proof.h"
#include "methods/tree/resume.h"

/** The first word of the state that it saves. */
enum { TREE_STATE = 1 };

/** All other sizes follow from these. Tests make them small. */
struct tree_sizes {
    int64_t opening;          /* the work before the first round */
    int64_t setups_per_piece; /* a piece does at least so many times the work of its set-up */
    size_t most_open;         /* with more open nodes, the rounds go depth first */
};

struct mip_run {
    const struct proof *proof;
    struct tree_sizes sizes;
    struct shortlist *list;
    struct budget budget;
    struct own_search search;
    struct long_solve long_solve;
    /* It first finds the optimum, from a start that may be none, and then lists the runners-up. */
    struct solution start;
    bool lists;
    struct list_pass pass;
    const struct reduction *reduction; /* of the model, to the solver's programme */
    struct exact_solver solver;
    uint64_t nodes;
};

/** Offers the list a solution of the solver's programme. */
void announce(struct mip_run *run, const int64_t *counts, int64_t value);

/** Gives the solver the best solution of the proof's own search, if that beats its own. */
void take_best_elite(struct mip_run *run);

/** The first words of a saved state, up to the route. */
void add_run_words(struct word_list *words, const struct mip_run *run);

/** Replaces the list and the start, unless the words make no sense. */
bool read_run_words(struct word_cursor *cursor, struct mip_run *run, const struct model *model);

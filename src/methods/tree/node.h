/* One node of a tree: a domain, its relaxation, and what that proves. */
#pragma once

#include "methods/simplex/bound.h"
#include "methods/simplex/simplex.h"

struct node_solver {
    struct program with_cuts; /* empty while there are none */
    uint32_t original_rows;
    struct domain domain;
    struct simplex simplex;
    struct exact_bound exact;
    int64_t bound;      /* of the last node that was not settled */
    int64_t first_work; /* that the first relaxation took, from no basis */
    struct arena arena;
};

/** NULL if memory runs out. It borrows the programme. */
struct node_solver *node_solver_open(const struct program *program, struct budget *budget);
void node_solver_close(struct node_solver *solver);

enum cut_change {
    CUTS_PRUNE, /* those that have gone slack */
    CUTS_ADD,   /* a further round, after pruning */
    CUTS_DROP,  /* all */
};

/** Replaces the solver by one with other cuts. False if there were none to add, or memory ran out.
 */
bool node_solver_cut(struct node_solver **solver, enum cut_change change);

/** Solves the relaxation of the propagated domain. True if that proves that no solution in it is
 * worth `needed`. It makes no bound otherwise. */
bool probe_node(struct node_solver *solver, int64_t needed, uint32_t most_pivots);

/** The same to the end, and it narrows the domain by the profits. */
bool settle_node(struct node_solver *solver, int64_t needed);

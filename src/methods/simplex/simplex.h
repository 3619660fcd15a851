/* The dual simplex method, for the linear relaxation of a domain. A tree solves it some hundred
 * thousand times a second, which no general solver's set-up allows, and its steps must be the same
 * on every machine. Every variable has two bounds, so any basis is a valid start.
 *
 * Nothing that it finds is trusted. Its prices only go into exact bounds; see bound.h. */
#pragma once

#include "core/word_list.h"
#include "methods/simplex/state.h"

enum simplex_end {
    SIMPLEX_OPTIMAL,
    SIMPLEX_CUT_OFF,    /* the objective has fallen below the cutoff */
    SIMPLEX_INFEASIBLE, /* and simplex_prices gives a ray that shows it */
    SIMPLEX_UNFINISHED, /* for want of pivots, budget or room in the basis */
};

/** Call simplex_close either way. */
bool simplex_open(struct simplex *simplex, const struct domain *domain);
void simplex_close(struct simplex *simplex);

/** Starts from the basis of another, which has the same items. `rows` gives the number that each
 * of its tight rows has here, or NO_INDEX. */
void simplex_copy_basis(struct simplex *simplex, const struct simplex *other, const uint32_t *rows);

/** The basis as words, for another simplex of the same programme to start from. */
void add_basis_words(struct word_list *words, const struct simplex *simplex);
void read_basis_words(struct word_cursor *cursor, struct simplex *simplex);

/** Solves for the domain as it is now, from the last basis. */
enum simplex_end simplex_solve(struct simplex *simplex, double cutoff, uint32_t most_pivots);

static inline double simplex_share(const struct simplex *simplex, uint32_t item) {
    const struct domain *domain = simplex->domain;
    return domain_range(domain, item) > 0 ? simplex->level[item] : (double)domain->lower[item];
}

/** Writes the price of a unit of each row, for a solve that ended so. */
void simplex_prices(const struct simplex *simplex, enum simplex_end end, double *prices);

/** Writes multipliers of the rows whose sum has 1 for this basic item, and 0 for the others. */
void simplex_equation(struct simplex *simplex, uint32_t item, double *multipliers);

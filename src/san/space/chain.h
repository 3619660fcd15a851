/* A continuous-time Markov chain, stored by the moves into each state.
 *
 * Its states are cut into slices, within which the leading automata stand still. The generator is
 * then either a sparse matrix, or a tensor descriptor: a sum of Kronecker products A (x) F, in
 * which A links slices and the factor F moves the other automata within them. A factor holds the
 * values that the functional rates take there, and is stored once however many links use it. */
#pragma once

#include "backends/team.h"
#include "core/arena.h"
#include "core/dictionary.h"

enum { SAN_WIDEST_SLICE = 4096 };

/** `from` and `to` are states, or in a factor places within their slices. */
struct san_edge {
    uint32_t from, to;
    double rate;
};

struct san_factor {
    const struct san_edge *edges; /* by `to` */
    /* The first edge into each place, up to the last one entered. NULL if most have none. */
    uint32_t *first;
    uint32_t count;
    bool scalar; /* edge i leads from i to i, and all have one rate */
};

struct san_link {
    uint32_t to, from, factor;
};

struct san_chain {
    struct arena *arena; /* borrowed; it holds all but the descriptor */
    size_t count;
    size_t edge_count;
    double *exit_rates;
    uint32_t slice_count;
    uint32_t *slice_starts;
    /* Sparse, if it has `first_edge`. */
    size_t *first_edge;
    uint32_t *sources;
    double *rates;
    /* Or else a descriptor. */
    struct arena descriptor_arena;
    size_t *first_link; /* into each slice */
    struct san_link *links;
    struct san_factor *factors;
    struct dictionary factor_edges;
    /* The slices in waves, for Gauss-Seidel on threads. No two slices of a wave are linked, and a
     * slice is in a later wave than any slice before it that it is linked to. */
    uint32_t wave_count;
    uint32_t *wave_starts, *waves;
};

struct san_edges {
    struct san_edge *edges;
    size_t count, room;
};

static inline bool san_add_edge(struct san_edges *list, uint32_t from, uint32_t to, double rate) {
    if (!GROW(list->edges, list->room, list->count + 1))
        return false;
    list->edges[list->count++] = (struct san_edge){from, to, rate};
    return true;
}

/** These are false without memory. */
bool san_chain_from_edges(struct san_chain *chain, size_t count, const struct san_edges *list,
                          struct arena *arena);
/** The chain of a closed set of states, which are listed in rising order. */
bool san_chain_part(struct san_chain *part, const struct san_chain *chain, const uint32_t *members,
                    size_t count, struct arena *arena);
/** Turns a descriptor into a sparse matrix. */
bool san_chain_expand(struct san_chain *chain, struct team *team);
bool san_chain_plan_waves(struct san_chain *chain);
void san_free_descriptor(struct san_chain *chain);

static inline bool san_is_sparse(const struct san_chain *chain) {
    return chain->first_edge != NULL;
}

double san_chain_bytes(const struct san_chain *chain);

/** A place among the moves into one state. */
struct san_edge_cursor {
    uint32_t state, slice;
    uint32_t link, edge; /* counted from the first */
};

static inline struct san_edge_cursor san_moves_into(const struct san_chain *chain, uint32_t state) {
    if (san_is_sparse(chain))
        return (struct san_edge_cursor){state, 0, 0, 0};
    uint32_t slice = count_below(chain->slice_starts, chain->slice_count, state + 1) - 1;
    return (struct san_edge_cursor){state, slice, 0, NO_INDEX};
}

static inline uint32_t san_first_edge_into(const struct san_factor *factor, uint32_t place) {
    if (factor->scalar)
        return place;
    if (place > factor->edges[factor->count - 1].to)
        return factor->count;
    if (factor->first)
        return factor->first[place];
    uint32_t low = 0;
    for (uint32_t count = factor->count; count > 1; count -= count / 2)
        low += factor->edges[low + count / 2].to < place ? count / 2 : 0;
    return low + (factor->edges[low].to < place);
}

/** False after the last. */
static inline bool san_next_edge(const struct san_chain *chain, struct san_edge_cursor *cursor,
                                 struct san_edge *edge) {
    if (san_is_sparse(chain)) {
        size_t at = chain->first_edge[cursor->state] + cursor->edge++;
        if (at >= chain->first_edge[cursor->state + 1])
            return false;
        *edge = (struct san_edge){chain->sources[at], cursor->state, chain->rates[at]};
        return true;
    }
    uint32_t place = cursor->state - chain->slice_starts[cursor->slice];
    for (size_t at = chain->first_link[cursor->slice] + cursor->link;
         at < chain->first_link[cursor->slice + 1]; at++, cursor->link++, cursor->edge = NO_INDEX) {
        const struct san_factor *factor = &chain->factors[chain->links[at].factor];
        if (cursor->edge == NO_INDEX)
            cursor->edge = san_first_edge_into(factor, place);
        if (cursor->edge < factor->count && factor->edges[cursor->edge].to == place) {
            const struct san_edge *found = &factor->edges[cursor->edge++];
            *edge = (struct san_edge){chain->slice_starts[chain->links[at].from] + found->from,
                                      cursor->state, found->rate};
            return true;
        }
    }
    return false;
}

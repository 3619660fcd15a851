#include "san/space/chain.h"

enum { PLAIN_SLICE = 1024 };

static bool make_room_for_edges(struct san_chain *chain) {
    return NEW_IN(chain->arena, chain->sources, chain->edge_count) &&
           NEW_IN(chain->arena, chain->rates, chain->edge_count);
}

bool san_chain_from_edges(struct san_chain *chain, size_t count, const struct san_edges *list,
                          struct arena *arena) {
    *chain = (struct san_chain){arena, .count = count, .edge_count = list->count,
                                .slice_count = (uint32_t)divide_up(count, PLAIN_SLICE)};
    if (!NEW_IN(chain->arena, chain->exit_rates, count) ||
        !NEW_IN(chain->arena, chain->first_edge, count + 1) ||
        !NEW_IN(chain->arena, chain->slice_starts, chain->slice_count + 1) ||
        !make_room_for_edges(chain))
        return false;
    for (size_t slice = 0; slice <= chain->slice_count; slice++)
        chain->slice_starts[slice] = (uint32_t)min_u64(slice * PLAIN_SLICE, count);
    for (size_t i = 0; i < list->count; i++) {
        chain->first_edge[list->edges[i].to]++;
        chain->exit_rates[list->edges[i].from] += list->edges[i].rate;
    }
    for (size_t state = 0; state < count; state++)
        chain->first_edge[state + 1] += chain->first_edge[state];
    for (size_t i = list->count; i-- > 0;) {
        size_t at = --chain->first_edge[list->edges[i].to];
        chain->sources[at] = list->edges[i].from;
        chain->rates[at] = list->edges[i].rate;
    }
    return san_chain_plan_waves(chain);
}

bool san_chain_part(struct san_chain *part, const struct san_chain *chain, const uint32_t *members,
                    size_t count, struct arena *arena) {
    struct san_edges list = {0};
    struct san_edge edge;
    bool ok = true;
    for (uint32_t to = 0; ok && to < count; to++)
        for (struct san_edge_cursor cursor = san_moves_into(chain, members[to]);
             ok && san_next_edge(chain, &cursor, &edge);) {
            uint32_t from = count_below(members, count, edge.from);
            if (from < count && members[from] == edge.from)
                ok = san_add_edge(&list, from, to, edge.rate);
        }
    ok = ok && san_chain_from_edges(part, count, &list, arena);
    free(list.edges);
    return ok;
}

/* Each state's entry in `first_edge` falls from the end of its edges to their start. */
static void expand_slices(void *context, size_t begin, size_t end, uint32_t member) {
    struct san_chain *chain = context;
    (void)member;
    for (size_t at = chain->first_link[end]; at-- > chain->first_link[begin];) {
        struct san_link link = chain->links[at];
        const struct san_factor *factor = &chain->factors[link.factor];
        size_t *first = chain->first_edge + chain->slice_starts[link.to];
        for (const struct san_edge *edge = factor->edges + factor->count; edge-- > factor->edges;) {
            size_t place = --first[edge->to];
            chain->sources[place] = chain->slice_starts[link.from] + edge->from;
            chain->rates[place] = edge->rate;
        }
    }
}

void san_free_descriptor(struct san_chain *chain) {
    for (uint32_t i = 0; chain->factors && i < chain->factor_edges.count; i++)
        free(chain->factors[i].first);
    arena_free(&chain->descriptor_arena);
    dictionary_free(&chain->factor_edges);
}

bool san_chain_expand(struct san_chain *chain, struct team *team) {
    if (!make_room_for_edges(chain) || !NEW_IN(chain->arena, chain->first_edge, chain->count + 1))
        return false;
    for (size_t at = 0; at < chain->first_link[chain->slice_count]; at++) {
        const struct san_factor *factor = &chain->factors[chain->links[at].factor];
        size_t *first = chain->first_edge + chain->slice_starts[chain->links[at].to];
        for (uint32_t i = 0; i < factor->count; i++)
            first[factor->edges[i].to]++;
    }
    for (size_t state = 0; state < chain->count; state++)
        chain->first_edge[state + 1] += chain->first_edge[state];
    team_for(team, chain->slice_count, 16, expand_slices, chain);
    san_free_descriptor(chain);
    return true;
}

/* Puts a slice after the earlier slices that feed it, and the later ones that feed it after it. */
static void place_in_wave(const struct san_chain *chain, uint32_t slice, uint32_t *wave_of) {
    bool sparse = san_is_sparse(chain);
    size_t first =
        sparse ? chain->first_edge[chain->slice_starts[slice]] : chain->first_link[slice];
    size_t end =
        sparse ? chain->first_edge[chain->slice_starts[slice + 1]] : chain->first_link[slice + 1];
    for (int later = 0; later < 2; later++)
        for (size_t at = first; at < end; at++) {
            uint32_t other = sparse ? chain->sources[at] / PLAIN_SLICE : chain->links[at].from;
            if (!later && other < slice)
                wave_of[slice] = max_u32(wave_of[slice], wave_of[other] + 1);
            if (later && other > slice)
                wave_of[other] = max_u32(wave_of[other], wave_of[slice] + 1);
        }
}

bool san_chain_plan_waves(struct san_chain *chain) {
    uint32_t *wave_of = NULL;
    if (!NEW_IN(chain->arena, chain->waves, chain->slice_count) ||
        !NEW_IN(chain->arena, chain->wave_starts, chain->slice_count + 1) ||
        !NEW_IN(chain->arena, wave_of, chain->slice_count))
        return false;
    for (uint32_t slice = 0; slice < chain->slice_count; slice++) {
        place_in_wave(chain, slice, wave_of);
        chain->wave_count = max_u32(chain->wave_count, wave_of[slice] + 1);
        chain->wave_starts[wave_of[slice]]++;
    }
    for (uint32_t wave = 0; wave < chain->wave_count; wave++)
        chain->wave_starts[wave + 1] += chain->wave_starts[wave];
    for (uint32_t slice = chain->slice_count; slice-- > 0;)
        chain->waves[--chain->wave_starts[wave_of[slice]]] = slice;
    return true;
}

double san_chain_bytes(const struct san_chain *chain) {
    size_t bytes = chain->count * sizeof *chain->exit_rates;
    if (san_is_sparse(chain))
        return (double)(bytes + chain->count * sizeof *chain->first_edge +
                        chain->edge_count * (sizeof *chain->sources + sizeof *chain->rates));
    return (double)(bytes + chain->factor_edges.byte_count +
                    chain->first_link[chain->slice_count] * sizeof *chain->links);
}

#include "san/solvers/basins.h"

#include "core/hash.h"

#include <math.h>

enum { MOST_BASINS = 1 << 18, STATES_AT_ONCE = 4096, MOST_MERGES = 20 };

/* A move is frequent if it carries this share of the flow through the peak that it feeds. */
static const double FREQUENT_SHARE = 1e-3;

struct basin_search {
    const struct san_iteration *iteration;
    uint32_t *peaks;   /* of each state's basin */
    uint32_t *parents; /* of each state: a higher peak that feeds its basin there, or its own */
    float *shares;     /* the flow from that parent, over the flow through the state's own peak */
};

static double flow_through(const struct san_iteration *iteration, uint32_t state) {
    return iteration->x[state] * iteration->chain->exit_rates[state];
}

/* Orders states by the binary exponent of their flow, and then by number. The exponent is so coarse
 * that rounding among equal flows makes few peaks. The arbitrary factor keeps flows that are powers
 * of two away from where the exponent changes. */
static uint64_t height_of(const struct san_iteration *iteration, uint32_t state) {
    return bits_of_double(flow_through(iteration, state) * 0.7390851) >> 52 << 32 | ~state;
}

/* The parent is the higher basin with the largest move into the state, if that move is frequent. */
static void find_parent(const struct basin_search *search, uint32_t state) {
    const struct san_iteration *iteration = search->iteration;
    uint32_t peak = search->parents[state] = search->peaks[state];
    double peak_flow = flow_through(iteration, peak), most = FREQUENT_SHARE * peak_flow;
    search->shares[state] = 0;
    if (flow_through(iteration, state) < most)
        return;
    uint64_t height = height_of(iteration, peak);
    struct san_edge edge;
    for (struct san_edge_cursor cursor = san_moves_into(iteration->chain, state);
         san_next_edge(iteration->chain, &cursor, &edge);) {
        double flow = iteration->x[edge.from] * edge.rate;
        if (flow > most && height_of(iteration, search->peaks[edge.from]) > height) {
            most = flow;
            search->parents[state] = search->peaks[edge.from];
            search->shares[state] = (float)fmin(flow / peak_flow, 1e9);
        }
    }
}

static void find_parents(void *context, size_t begin, size_t end, uint32_t member) {
    (void)member;
    for (uint32_t state = (uint32_t)begin; state < end; state++)
        find_parent(context, state);
}

/* A peak below the floor may be noise. */
static bool is_basin(const struct basin_search *search, uint32_t state) {
    return search->peaks[state] == state && search->iteration->x[state] >= search->iteration->floor;
}

/* Each basin joins at most one other, and a higher one, so a state between two basins that are
 * seldom left cannot merge them. Returns how many are left. */
static uint32_t merge_basins(struct basin_search *search) {
    const struct san_iteration *iteration = search->iteration;
    uint32_t count = (uint32_t)iteration->chain->count, *parents = search->parents, basins = 0;
    team_for(iteration->team, count, STATES_AT_ONCE, find_parents, search);
    for (uint32_t state = 0; state < count; state++) {
        uint32_t peak = search->peaks[state];
        if (search->shares[state] > search->shares[peak]) {
            parents[peak] = parents[state];
            search->shares[peak] = search->shares[state];
        }
    }
    for (uint32_t state = 0; state < count; state++) {
        search->peaks[state] = find_root(parents, search->peaks[state]);
        basins += is_basin(search, state);
    }
    return basins;
}

/* Turns the peaks into numbers from 0. Any grouping is sound, so where there are too many basins
 * for a smaller chain, neighbours share a number. */
static uint32_t number_basins(struct basin_search *search, uint32_t basins) {
    size_t count = search->iteration->chain->count;
    uint32_t sharing =
        (uint32_t)divide_up(max_u32(basins, 1), min_u64(MOST_BASINS, max_u64(count / 2, 1)));
    for (uint32_t state = 0, number = 0; state < count; state++)
        search->parents[state] = is_basin(search, state) ? number++ / sharing : 0;
    for (size_t state = 0; state < count; state++)
        search->peaks[state] = search->parents[search->peaks[state]];
    return (uint32_t)divide_up(basins, sharing);
}

static bool add_flow(struct dictionary *pairs, struct san_edges *list, struct san_edge flow) {
    uint32_t pair[] = {flow.from, flow.to}, number = dictionary_add(pairs, pair, sizeof pair);
    if (number >= list->count)
        return number != NO_INDEX && san_add_edge(list, flow.from, flow.to, flow.rate);
    list->edges[number].rate += flow.rate;
    return true;
}

static bool link_basins(const struct san_iteration *iteration, struct san_basins *basins,
                        struct arena *arena) {
    const struct san_chain *chain = iteration->chain;
    const double *x = iteration->x;
    struct dictionary pairs = {0};
    struct san_edges list = {0};
    struct san_edge edge;
    bool ok = NEW_IN(arena, basins->weights, basins->count);
    for (size_t state = 0; ok && state < chain->count; state++)
        basins->weights[basins->basin_of[state]] += x[state];
    for (uint32_t state = 0; ok && state < chain->count; state++)
        for (struct san_edge_cursor cursor = san_moves_into(chain, state);
             ok && san_next_edge(chain, &cursor, &edge);) {
            uint32_t from = basins->basin_of[edge.from], to = basins->basin_of[state];
            if (from == to || x[edge.from] < iteration->floor)
                continue;
            double rate = x[edge.from] / basins->weights[from] * edge.rate;
            ok = !isnormal(rate) || add_flow(&pairs, &list, (struct san_edge){from, to, rate});
        }
    dictionary_free(&pairs);
    ok = ok && san_chain_from_edges(&basins->chain, basins->count, &list, arena);
    free(list.edges);
    return ok;
}

bool san_find_basins(const struct san_iteration *iteration, struct san_basins *basins,
                     struct arena *arena) {
    uint32_t count = (uint32_t)iteration->chain->count;
    *basins = (struct san_basins){0};
    struct basin_search search = {.iteration = iteration};
    if (!NEW_IN(arena, basins->basin_of, count) || !NEW_ARRAY(search.parents, count) ||
        !NEW_ARRAY(search.shares, count)) {
        free(search.parents);
        return false;
    }
    search.peaks = basins->basin_of;
    for (uint32_t state = 0; state < count; state++)
        search.peaks[state] = state;
    for (uint32_t merges = 0, before = NO_INDEX;
         merges < MOST_MERGES && count > 1 && count < before; merges++) {
        before = count;
        count = merge_basins(&search);
    }
    basins->count = number_basins(&search, count);
    free(search.parents);
    free(search.shares);
    return basins->count < 2 || link_basins(iteration, basins, arena);
}

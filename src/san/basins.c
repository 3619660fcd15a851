#include "san/basins.h"

#include <math.h>

enum { MOST_BASINS = 1 << 18, STATES_AT_ONCE = 4096, MOST_MERGES = 20 };

/* A move is frequent if it carries this share of the flow through the peak that it feeds. */
static const double FREQUENT_SHARE = 1e-3;

struct survey {
    const struct san_iteration *iteration;
    uint32_t *peaks;   /* of each state's basin */
    uint32_t *parents; /* of each state: a higher peak that feeds its basin there, or its own */
    float *shares;     /* what that brings, beside the flow through its own peak */
};

static double flow_through(const struct san_iteration *iteration, uint32_t state) {
    return iteration->x[state] * iteration->chain->exit_rates[state];
}

/* Roughly the flow's logarithm, so coarse that noise on a plain makes few peaks, and then the
 * state's number. The odd factor keeps round numbers away from the steps. */
static uint64_t height_of(const struct san_iteration *iteration, uint32_t state) {
    return san_bits_of(flow_through(iteration, state) * 0.7390851) >> 52 << 32 | ~state;
}

/* The higher basin that sends most into the state, if that is frequent. */
static void find_parent(const struct survey *survey, uint32_t state) {
    const struct san_iteration *iteration = survey->iteration;
    uint32_t peak = survey->parents[state] = survey->peaks[state];
    double peak_flow = flow_through(iteration, peak), most = FREQUENT_SHARE * peak_flow;
    survey->shares[state] = 0;
    if (flow_through(iteration, state) < most)
        return;
    uint64_t height = height_of(iteration, peak);
    struct san_edge edge;
    for (struct san_cursor cursor = san_moves_into(iteration->chain, state);
         san_next_edge(iteration->chain, &cursor, &edge);) {
        double flow = iteration->x[edge.from] * edge.rate;
        if (flow > most && height_of(iteration, survey->peaks[edge.from]) > height) {
            most = flow;
            survey->parents[state] = survey->peaks[edge.from];
            survey->shares[state] = (float)fmin(flow / peak_flow, 1e9);
        }
    }
}

static void find_parents(void *context, size_t begin, size_t end, uint32_t member) {
    (void)member;
    for (uint32_t state = (uint32_t)begin; state < end; state++)
        find_parent(context, state);
}

/* A peak below the floor may be noise. */
static bool is_basin(const struct survey *survey, uint32_t state) {
    return survey->peaks[state] == state && survey->iteration->x[state] >= survey->iteration->floor;
}

/* Each basin joins at most one other, and a higher one, so two deep wells never merge. Returns how
 * many are left. */
static uint32_t merge_basins(struct survey *survey) {
    const struct san_iteration *iteration = survey->iteration;
    uint32_t count = (uint32_t)iteration->chain->count, *parents = survey->parents, basins = 0;
    team_for(iteration->team, count, STATES_AT_ONCE, find_parents, survey);
    for (uint32_t state = 0; state < count; state++) {
        uint32_t peak = survey->peaks[state];
        if (survey->shares[state] > survey->shares[peak]) {
            parents[peak] = parents[state];
            survey->shares[peak] = survey->shares[state];
        }
    }
    for (uint32_t state = 0; state < count; state++) {
        uint32_t peak = survey->peaks[state];
        while (parents[peak] != peak)
            peak = parents[peak] = parents[parents[peak]];
        survey->peaks[state] = peak;
        basins += is_basin(survey, state);
    }
    return basins;
}

/* Turns the peaks into numbers from 0. Any grouping is sound, so where there are too many basins
 * for a smaller chain, neighbours share a number. */
static uint32_t number_basins(struct survey *survey, uint32_t basins) {
    size_t count = survey->iteration->chain->count;
    uint32_t sharing =
        (uint32_t)divide_up(max_u32(basins, 1), min_u64(MOST_BASINS, max_u64(count / 2, 1)));
    for (uint32_t state = 0, number = 0; state < count; state++)
        survey->parents[state] = is_basin(survey, state) ? number++ / sharing : 0;
    for (size_t state = 0; state < count; state++)
        survey->peaks[state] = survey->parents[survey->peaks[state]];
    return (uint32_t)divide_up(basins, sharing);
}

static bool add_flow(struct dictionary *pairs, struct san_edges *list, struct san_edge flow) {
    uint32_t pair[] = {flow.from, flow.to}, number = dictionary_add(pairs, pair, sizeof pair);
    if (number >= list->count)
        return number != SAN_NONE && san_add_edge(list, flow.from, flow.to, flow.rate);
    list->edges[number].rate += flow.rate;
    return true;
}

static bool link_basins(const struct san_iteration *iteration, struct san_basins *basins) {
    const struct san_chain *chain = iteration->chain;
    const double *x = iteration->x;
    struct dictionary pairs = {0};
    struct san_edges list = {0};
    struct san_edge edge;
    bool ok = NEW_ARRAY(basins->weights, basins->count);
    for (size_t state = 0; ok && state < chain->count; state++)
        basins->weights[basins->basin_of[state]] += x[state];
    for (uint32_t state = 0; ok && state < chain->count; state++)
        for (struct san_cursor cursor = san_moves_into(chain, state);
             ok && san_next_edge(chain, &cursor, &edge);) {
            uint32_t from = basins->basin_of[edge.from], to = basins->basin_of[state];
            if (from == to || x[edge.from] < iteration->floor)
                continue;
            double rate = x[edge.from] / basins->weights[from] * edge.rate;
            ok = !isnormal(rate) || add_flow(&pairs, &list, (struct san_edge){from, to, rate});
        }
    dictionary_free(&pairs);
    ok = ok && san_chain_from_edges(&basins->chain, basins->count, &list);
    free(list.edges);
    return ok;
}

bool san_find_basins(const struct san_iteration *iteration, struct san_basins *basins) {
    uint32_t count = (uint32_t)iteration->chain->count;
    *basins = (struct san_basins){0};
    struct survey survey = {.iteration = iteration};
    if (!NEW_ARRAY(basins->basin_of, count) || !NEW_ARRAY(survey.parents, count) ||
        !NEW_ARRAY(survey.shares, count)) {
        free(survey.parents);
        return false;
    }
    survey.peaks = basins->basin_of;
    for (uint32_t state = 0; state < count; state++)
        survey.peaks[state] = state;
    for (uint32_t merges = 0, before = SAN_NONE;
         merges < MOST_MERGES && count > 1 && count < before; merges++) {
        before = count;
        count = merge_basins(&survey);
    }
    basins->count = number_basins(&survey, count);
    free(survey.parents);
    free(survey.shares);
    return basins->count < 2 || link_basins(iteration, basins);
}

void san_basins_free(struct san_basins *basins) {
    free(basins->basin_of);
    free(basins->weights);
    san_chain_free(&basins->chain);
}

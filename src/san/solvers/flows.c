#include "san/solvers/flows.h"

#include <math.h>

/* Work worth waking a thread for. */
enum { EDGES_AT_ONCE = 40000 };

struct flow_pass {
    const struct san_chain *chain;
    const double *x;
    double *out;
    const uint32_t *slices;
    bool backwards;
};

static size_t slices_at_once(const struct san_chain *chain) {
    return 1 + (size_t)EDGES_AT_ONCE * chain->slice_count / (chain->edge_count + chain->count);
}

static inline double sparse_inflow(const struct san_chain *chain, const double *x, size_t state) {
    const uint32_t *sources = chain->sources;
    const double *rates = chain->rates;
    size_t at = chain->first_edge[state], end = chain->first_edge[state + 1];
    double even = 0, odd = 0;
    for (; at + 1 < end; at += 2) {
        even += rates[at] * x[sources[at]];
        odd += rates[at + 1] * x[sources[at + 1]];
    }
    return even + odd + (at < end ? rates[at] * x[sources[at]] : 0);
}

static void apply_factor(const struct san_factor *factor, const double *restrict x,
                         double *restrict inflows) {
    const struct san_edge *edges = factor->edges;
    if (factor->scalar) {
        double rate = edges->rate;
        for (size_t i = 0; i < factor->count; i++)
            inflows[i] += rate * x[i];
        return;
    }
    for (size_t i = 0; i < factor->count; i++)
        inflows[edges[i].to] += edges[i].rate * x[edges[i].from];
}

/* The flows from other slices. Returns the factor of the moves within this one. */
static struct san_factor flows_from_outside(const struct san_chain *chain, uint32_t slice,
                                            const double *x, double *inflows) {
    struct san_factor inner = {0};
    memset(inflows, 0, (chain->slice_starts[slice + 1] - chain->slice_starts[slice]) * sizeof *x);
    for (size_t at = chain->first_link[slice]; at < chain->first_link[slice + 1]; at++) {
        struct san_link link = chain->links[at];
        if (link.from == slice)
            inner = chain->factors[link.factor];
        else
            apply_factor(&chain->factors[link.factor], x + chain->slice_starts[link.from], inflows);
    }
    return inner;
}

static void find_inflows(void *context, size_t begin, size_t end, uint32_t member) {
    const struct flow_pass *pass = context;
    const struct san_chain *chain = pass->chain;
    (void)member;
    if (san_is_sparse(chain)) {
        for (size_t state = chain->slice_starts[begin]; state < chain->slice_starts[end]; state++)
            pass->out[state] = sparse_inflow(chain, pass->x, state);
        return;
    }
    for (uint32_t slice = (uint32_t)begin; slice < end; slice++) {
        size_t start = chain->slice_starts[slice];
        struct san_factor inner = flows_from_outside(chain, slice, pass->x, pass->out + start);
        apply_factor(&inner, pass->x + start, pass->out + start);
    }
}

void san_inflows(const struct san_chain *chain, struct team *team, const double *x,
                 double *inflows) {
    struct flow_pass pass = {.chain = chain, .x = x, .out = inflows};
    team_for(team, chain->slice_count, slices_at_once(chain), find_inflows, &pass);
}

/* The reciprocal does not depend on x, so the next state need not wait for a division. */
static void relax_sparse(const struct san_chain *chain, uint32_t slice, bool backwards, double *x) {
    size_t start = chain->slice_starts[slice], end = chain->slice_starts[slice + 1];
    for (size_t i = start; i < end; i++) {
        size_t state = backwards ? start + end - 1 - i : i;
        x[state] = sparse_inflow(chain, x, state) * (1 / chain->exit_rates[state]);
    }
}

static void relax_descriptor(const struct san_chain *chain, uint32_t slice, bool backwards,
                             double *x) {
    double inflows[SAN_WIDEST_SLICE];
    struct san_factor inner = flows_from_outside(chain, slice, x, inflows);
    uint32_t start = chain->slice_starts[slice], size = chain->slice_starts[slice + 1] - start;
    const double *exit_rates = chain->exit_rates + start;
    const struct san_edge *edges = inner.edges;
    x += start;
    for (uint32_t place = 0, at = 0; !backwards && place < size; place++) {
        double inflow = inflows[place];
        for (; at < inner.count && edges[at].to == place; at++)
            inflow += edges[at].rate * x[edges[at].from];
        x[place] = inflow * (1 / exit_rates[place]);
    }
    for (uint32_t place = size, at = inner.count; backwards && place-- > 0;) {
        double inflow = inflows[place];
        for (; at > 0 && edges[at - 1].to == place; at--)
            inflow += edges[at - 1].rate * x[edges[at - 1].from];
        x[place] = inflow * (1 / exit_rates[place]);
    }
}

static void relax_slices(void *context, size_t begin, size_t end, uint32_t member) {
    const struct flow_pass *pass = context;
    (void)member;
    for (size_t i = begin; i < end; i++)
        (san_is_sparse(pass->chain) ? relax_sparse : relax_descriptor)(pass->chain, pass->slices[i],
                                                                       pass->backwards, pass->out);
}

void san_relax(const struct san_chain *chain, struct team *team, double *x) {
    size_t grain = slices_at_once(chain);
    for (uint32_t step = 0; step < 2 * chain->wave_count; step++) {
        bool backwards = step >= chain->wave_count;
        uint32_t wave = backwards ? 2 * chain->wave_count - 1 - step : step;
        struct flow_pass pass = {chain, x, x, chain->waves + chain->wave_starts[wave], backwards};
        team_for(team, chain->wave_starts[wave + 1] - chain->wave_starts[wave], grain, relax_slices,
                 &pass);
    }
}

double san_residual(const struct san_chain *chain, struct team *team, const double *x,
                    double *scratch) {
    long double imbalance = 0, flow = 0;
    san_inflows(chain, team, x, scratch);
    for (size_t state = 0; state < chain->count; state++) {
        double outflow = x[state] * chain->exit_rates[state];
        imbalance += fabs(scratch[state] - outflow);
        flow += outflow;
    }
    return flow == 0 ? 0 : (double)(imbalance / flow);
}

void san_normalise(double *x, size_t count) {
    long double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += x[i];
    double scale = (double)(1 / sum);
    for (size_t i = 0; i < count; i++)
        x[i] *= scale;
}

#include "presolve/pair_shares.h"

enum { FEWEST_PASSES = 8, MOST_PASSES = 400, VISITED_PAIRS = 25000000 };

struct sharing {
    const struct model *model;
    struct pairs pairs;
    double *shares;       /* by pair: what goes to its first item */
    double *loads, *uses; /* by item: its value with its shares, and its use of the resources */
};

static int64_t range_of(const struct model *model, uint32_t item) {
    return item_upper(model, item) - item_lower(model, item);
}

/* Otherwise all of it goes to the item with fewer counts, which needs fewer binary digits. A
 * negative value makes for a smaller tree when it stays whole. */
static bool is_divided(const struct model *model, struct item_pair pair) {
    return pair.value > 0 && pair.first != pair.second &&
           range_of(model, pair.first) == range_of(model, pair.second);
}

static void begin_with_halves(struct sharing *job) {
    for (size_t i = 0; i < job->pairs.count; i++) {
        struct item_pair pair = job->pairs.at[i];
        bool to_first = range_of(job->model, pair.first) <= range_of(job->model, pair.second);
        job->shares[i] = (double)pair.value * (is_divided(job->model, pair) ? 0.5 : to_first);
        job->loads[pair.first] += job->shares[i];
        job->loads[pair.second] += (double)pair.value - job->shares[i];
    }
}

/* Moves each value towards the item that has less load for its use. As the loads even out, a
 * knapsack of them nears the relaxation that has a variable for every pair. */
static void even_out(struct sharing *job) {
    for (size_t i = 0; i < job->pairs.count; i++) {
        struct item_pair pair = job->pairs.at[i];
        if (!is_divided(job->model, pair))
            continue;
        double *first = &job->loads[pair.first], *second = &job->loads[pair.second];
        double first_use = job->uses[pair.first], second_use = job->uses[pair.second];
        double share =
            job->shares[i] + (*second * first_use - *first * second_use) / (first_use + second_use);
        share = share < 0 ? 0 : share > (double)pair.value ? (double)pair.value : share;
        *first += share - job->shares[i];
        *second -= share - job->shares[i];
        job->shares[i] = share;
    }
}

static void append(struct row *sum, uint32_t item, int64_t share) {
    if (share != 0 && sum->items) {
        sum->items[sum->size] = item;
        sum->coefficients[sum->size] = share;
    }
    sum->size += share != 0;
}

/* Into sums that have no arrays yet, it only counts. The order of the pairs makes each sum rise. */
static void deal_shares(const struct sharing *job, struct row *sums) {
    for (size_t i = 0; i < job->pairs.count; i++) {
        struct item_pair pair = job->pairs.at[i];
        bool has_all = job->shares[i] == (double)pair.value;
        int64_t share =
            has_all ? pair.value : min_i64((int64_t)(job->shares[i] + 0.5), llabs(pair.value));
        append(&sums[pair.first], pair.second, share);
        append(&sums[pair.second], pair.first, pair.value - share);
    }
}

static bool make_sums(const struct sharing *job, struct row *sums, struct arena *arena) {
    deal_shares(job, sums);
    for (struct row *sum = sums; sum < sums + job->model->items; sum++) {
        if (sum->size > 0 &&
            !(NEW_IN(arena, sum->items, sum->size) && NEW_IN(arena, sum->coefficients, sum->size)))
            return false;
        sum->size = 0;
    }
    deal_shares(job, sums);
    return true;
}

static void choose_shares(struct sharing *job, const struct resources *resources) {
    for (uint32_t item = 0; item < job->model->items; item++) {
        job->loads[item] = (double)job->model->objectives[0].values[item];
        job->uses[item] = resource_use(resources, item);
    }
    begin_with_halves(job);
    size_t passes = min_u64(FEWEST_PASSES + VISITED_PAIRS / job->pairs.count, MOST_PASSES);
    for (size_t pass = 0; pass < passes; pass++)
        even_out(job);
}

struct row *share_pairs(const struct resources *resources, struct arena *arena) {
    const struct model *model = resources->model;
    struct sharing job = {model, .pairs = model->objectives[0].pairs};
    struct arena own = {0};
    struct row *sums = NULL;
    bool ok = NEW_IN(&own, job.shares, job.pairs.count) && NEW_IN(&own, job.loads, model->items) &&
              NEW_IN(&own, job.uses, model->items) && NEW_IN(arena, sums, model->items);
    if (ok)
        choose_shares(&job, resources);
    ok = ok && make_sums(&job, sums, arena);
    arena_free(&own);
    return ok ? sums : NULL;
}

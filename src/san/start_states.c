/* Finds where the reachability function is true without visiting the product space. It places one
 * crowd after another, and bounds the function over whatever is still to be placed. */
#include "san/space.h"

/* Work is counted in steps and parts of the function's program. */
static const double IDLE_WORK = 4e8, WORK_PER_FIND = 200, PROBING_WORK = 2e7;
enum { MOST_PROBES = 4000 };

struct search {
    struct san_space *space;
    struct error *error;
    struct san_program program;
    struct san_view view;
    struct san_range *ranges;
    double *values;
    uint64_t *key;
    double work, cost; /* of one look at the function */
};

/* The next crowd belongs to `group`, of which `left` members are still to be placed. */
struct frontier {
    uint32_t group, left;
};

enum verdict { NOWHERE, SOMEWHERE, EVERYWHERE };

static struct frontier start_of(const struct san_layout *layout, uint32_t group) {
    return (struct frontier){group, group < layout->group_count ? layout->groups[group].size : 0};
}

static uint32_t next_state(const struct search *search, struct frontier at) {
    uint32_t length = search->view.lengths[at.group];
    uint32_t offset = search->space->layout.groups[at.group].offset;
    return length ? search->view.crowds[offset + length - 1].state + 1 : 0;
}

/* Steps through the crowds that can come next, starting from a count of 0. */
static bool next_crowd(const struct search *search, struct frontier at, struct san_crowd *crowd) {
    uint32_t states = search->space->layout.groups[at.group].body->state_count;
    if (crowd->count == 0)
        crowd->state = next_state(search, at);
    else if (crowd->count == at.left)
        *crowd = (struct san_crowd){crowd->state + 1, 0};
    crowd->count = crowd->state + 1 == states ? at.left : crowd->count + 1;
    return crowd->state < states;
}

static struct frontier place(struct search *search, struct frontier at, struct san_crowd crowd) {
    const struct san_layout *layout = &search->space->layout;
    search->view.crowds[layout->groups[at.group].offset + search->view.lengths[at.group]++] = crowd;
    return crowd.count < at.left ? (struct frontier){at.group, at.left - crowd.count}
                                 : start_of(layout, at.group + 1);
}

static enum verdict judge(struct search *search, struct frontier at) {
    uint32_t root = search->space->layout.model->reachability.node;
    search->work += search->cost;
    if (at.left == 0) {
        san_evaluate(&search->program, &search->view, search->values);
        return search->values[root] != 0 ? EVERYWHERE : NOWHERE;
    }
    san_bound(&search->program, &search->view, search->ranges);
    return san_surely_false(search->ranges[root])  ? NOWHERE
           : san_surely_true(search->ranges[root]) ? EVERYWHERE
                                                   : SOMEWHERE;
}

static bool refuse_search(const struct search *search) {
    const struct san_model *model = search->space->layout.model;
    char product[SAN_COUNT_TEXT_SIZE];
    return SAN_FAIL(model, model->reachability.place, search->error,
                    "the model is too large to search its %s product states for those where this "
                    "function is true; name a starting state under 'partial reachability'",
                    san_count_text(san_product_states(model), product));
}

static bool add_below(struct search *search, struct frontier at, enum verdict verdict) {
    struct san_space *space = search->space;
    if (verdict == SOMEWHERE)
        verdict = judge(search, at);
    if (verdict == NOWHERE)
        return search->work <
                   IDLE_WORK + WORK_PER_FIND * search->cost * (double)space->states.count ||
               refuse_search(search);
    if (at.left == 0) {
        san_pack(&space->layout, &search->view, search->key);
        return san_add_state(space, search->key, search->error);
    }
    for (struct san_crowd crowd = {0}; next_crowd(search, at, &crowd);) {
        if (!add_below(search, place(search, at, crowd), verdict))
            return false;
        search->view.lengths[at.group]--;
    }
    return true;
}

static long double log_of_completions(const struct search *search, struct frontier at) {
    const struct san_layout *layout = &search->space->layout;
    long double log = 0;
    for (; at.left; at = start_of(layout, at.group + 1))
        log += san_arrangements(at.left,
                                layout->groups[at.group].body->state_count - next_state(search, at))
                   .log;
    return log;
}

/* Knuth's estimate of the size of a tree: one random path, weighted by its branching. Returns the
 * logarithm. */
static long double probe(struct search *search, uint64_t *random) {
    const struct san_layout *layout = &search->space->layout;
    struct frontier at = start_of(layout, 0);
    long double log = 0;
    enum verdict verdict = SOMEWHERE;
    while (verdict == SOMEWHERE) {
        struct san_crowd chosen = {0};
        uint64_t branches = 0;
        verdict = NOWHERE;
        for (struct san_crowd crowd = {0};
             search->work < 2 * PROBING_WORK && next_crowd(search, at, &crowd);) {
            enum verdict there = judge(search, place(search, at, crowd));
            search->view.lengths[at.group]--;
            *random = san_mix(*random, branches);
            if (there != NOWHERE && *random % ++branches == 0) {
                chosen = crowd;
                verdict = there;
            }
        }
        if (verdict != NOWHERE) {
            at = place(search, at, chosen);
            log += logl((long double)branches);
        }
    }
    log = verdict == NOWHERE ? -(long double)INFINITY : log + log_of_completions(search, at);
    memset(search->view.lengths, 0, layout->group_count * sizeof *search->view.lengths);
    return log;
}

/* The estimate is unbiased, so it is seldom far above the truth. */
static bool check_size(struct search *search) {
    struct san_space *space = search->space;
    long double most = (long double)space->most_states, sum = 0, squares = 0, probes = 0;
    if (san_count_value(space->layout.product) <= (double)most)
        return true;
    if (judge(search, start_of(&space->layout, 0)) == EVERYWHERE)
        return san_refuse_size(space, space->layout.model->partial ? "at least" : "",
                               space->layout.product, search->error);
    for (uint64_t random = 1; probes < MOST_PROBES && search->work < PROBING_WORK; probes++) {
        long double estimate = expl(fminl(probe(search, &random), 5000));
        sum += estimate;
        squares += estimate * estimate;
    }
    long double mean = sum / fmaxl(probes, 1);
    long double spread = sqrtl(fmaxl(squares - sum * mean, 0)) / fmaxl(probes, 1);
    search->work = 0;
    if (mean < 1000 * most && (probes < 100 || mean - 5 * spread < most))
        return true;
    struct san_count estimate = {logl(mean), mean < 1e18L ? (uint128)mean : 0};
    return san_refuse_size(space, "roughly", estimate, search->error);
}

bool san_add_start_states(struct san_space *space, struct error *error) {
    const struct san_layout *layout = &space->layout;
    const struct san_model *model = layout->model;
    struct search search = {.space = space,
                            .error = error,
                            .ranges = san_new_ranges(model),
                            .values = san_new_values(model)};
    bool ok = (search.ranges && search.values && san_view_open(&search.view, layout) &&
               NEW_ARRAY(search.key, layout->words)) ||
              out_of_memory(error);
    ok = ok && san_program_open(&search.program, layout, &model->reachability.node, 1, error);
    search.cost = (double)(search.program.step_count + search.program.part_count + 4);
    ok = ok && check_size(&search) && add_below(&search, start_of(layout, 0), SOMEWHERE);
    san_program_close(&search.program);
    san_view_close(&search.view);
    free(search.ranges);
    free(search.values);
    free(search.key);
    return ok;
}

/* Finds where the reachability function is true without visiting the product space. It fills in a
 * state one occupancy at a time, and prunes by bounding the function over what is still open. */
#include "san/space/start_states.h"

#include "core/hash.h"

/* Work is counted in steps and parts of the function's program. The search gives up after
 * IDLE_WORK, plus WORK_PER_FIND evaluations for each state that it has found. */
static const double IDLE_WORK = 4e8, WORK_PER_FIND = 200, PROBING_WORK = 2e7;
enum { MOST_PROBES = 4000 };

struct start_search {
    struct san_space *space;
    struct error *error;
    struct san_program program;
    struct san_view view;
    struct san_range *ranges;
    double *values;
    uint64_t *key;
    double work, cost; /* so far, and of one evaluation of the function */
};

/* The next occupancy belongs to `group`, of which `left` members are still to be placed. */
struct unplaced {
    uint32_t group, left;
};

enum where_true { NOWHERE, SOMEWHERE, EVERYWHERE };

static struct unplaced start_of(const struct san_layout *layout, uint32_t group) {
    return (struct unplaced){group, group < layout->group_count ? layout->groups[group].size : 0};
}

static uint32_t next_state(const struct start_search *search, struct unplaced at) {
    uint32_t length = search->view.lengths[at.group];
    uint32_t offset = search->space->layout.groups[at.group].offset;
    return length ? search->view.occupancies[offset + length - 1].state + 1 : 0;
}

/* Steps through the occupancies that can come next, starting from a count of 0. */
static bool next_occupancy(const struct start_search *search, struct unplaced at,
                           struct san_occupancy *occupancy) {
    uint32_t states = search->space->layout.groups[at.group].body->state_count;
    if (occupancy->count == 0)
        occupancy->state = next_state(search, at);
    else if (occupancy->count == at.left)
        *occupancy = (struct san_occupancy){occupancy->state + 1, 0};
    occupancy->count = occupancy->state + 1 == states ? at.left : occupancy->count + 1;
    return occupancy->state < states;
}

static struct unplaced place(struct start_search *search, struct unplaced at,
                             struct san_occupancy occupancy) {
    const struct san_layout *layout = &search->space->layout;
    search->view.occupancies[layout->groups[at.group].offset + search->view.lengths[at.group]++] =
        occupancy;
    return occupancy.count < at.left ? (struct unplaced){at.group, at.left - occupancy.count}
                                     : start_of(layout, at.group + 1);
}

static enum where_true find_where_true(struct start_search *search, struct unplaced at) {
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

static bool refuse_search(const struct start_search *search) {
    const struct san_model *model = search->space->layout.model;
    char product[SAN_COUNT_TEXT_SIZE];
    return SAN_FAIL(model, model->reachability.place, search->error,
                    "the model is too large to search its %s product states for those where this "
                    "function is true; name a starting state under 'partial reachability'",
                    san_count_text(san_product_states(model), product));
}

static bool add_below(struct start_search *search, struct unplaced at, enum where_true where) {
    struct san_space *space = search->space;
    if (where == SOMEWHERE)
        where = find_where_true(search, at);
    if (where == NOWHERE)
        return search->work <
                   IDLE_WORK + WORK_PER_FIND * search->cost * (double)space->states.count ||
               refuse_search(search);
    if (at.left == 0) {
        san_pack(&space->layout, &search->view, search->key);
        return san_add_state(space, search->key, search->error);
    }
    for (struct san_occupancy occupancy = {0}; next_occupancy(search, at, &occupancy);) {
        if (!add_below(search, place(search, at, occupancy), where))
            return false;
        search->view.lengths[at.group]--;
    }
    return true;
}

static long double log_of_completions(const struct start_search *search, struct unplaced at) {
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
static long double probe(struct start_search *search, uint64_t *random) {
    const struct san_layout *layout = &search->space->layout;
    struct unplaced at = start_of(layout, 0);
    long double log = 0;
    enum where_true where = SOMEWHERE;
    while (where == SOMEWHERE) {
        struct san_occupancy chosen = {0};
        uint64_t branches = 0;
        where = NOWHERE;
        for (struct san_occupancy occupancy = {0};
             search->work < 2 * PROBING_WORK && next_occupancy(search, at, &occupancy);) {
            enum where_true there = find_where_true(search, place(search, at, occupancy));
            search->view.lengths[at.group]--;
            *random = hash_mix(*random, branches);
            if (there != NOWHERE && *random % ++branches == 0) {
                chosen = occupancy;
                where = there;
            }
        }
        if (where != NOWHERE) {
            at = place(search, at, chosen);
            log += logl((long double)branches);
        }
    }
    log = where == NOWHERE ? -(long double)INFINITY : log + log_of_completions(search, at);
    memset(search->view.lengths, 0, layout->group_count * sizeof *search->view.lengths);
    return log;
}

/* The estimate is unbiased, so it is seldom far above the truth. */
static bool check_size(struct start_search *search) {
    struct san_space *space = search->space;
    long double most = (long double)space->most_states, sum = 0, squares = 0, probes = 0;
    if (san_count_value(space->layout.product) <= (double)most)
        return true;
    if (find_where_true(search, start_of(&space->layout, 0)) == EVERYWHERE)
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
    struct arena arena = {0};
    struct start_search search = {space, error, .ranges = san_new_ranges(model, &arena),
                                  .values = san_new_values(model, &arena)};
    bool ok = (search.ranges && search.values && san_view_open(&search.view, layout, &arena) &&
               NEW_IN(&arena, search.key, layout->words)) ||
              out_of_memory(error);
    ok = ok &&
         san_program_open(&search.program, layout, &model->reachability.node, 1, &arena, error);
    search.cost = (double)(search.program.step_count + search.program.part_count + 4);
    ok = ok && check_size(&search) && add_below(&search, start_of(layout, 0), SOMEWHERE);
    arena_free(&arena);
    return ok;
}

#include "pareto/exact/enumerate.h"

#include "core/arrays.h"
#include "methods/grasp/prepared.h"
#include "pareto/cover_tree.h"
#include "presolve/domain.h"

/* It gives up as soon as its work runs ahead of the share of the tree that it has settled. */
static const double TRIAL_WORK = 1e7, WHOLE_WORK = 4e9;

enum { FEWEST_NEWCOMERS = 256, WORK_OF_A_NODE = 100 };

struct enumeration {
    const struct pareto_problem *problem;
    size_t most;
    struct budget budget;
    struct reduction reduction;
    struct domain domain;
    int64_t base[MAX_OBJECTIVES]; /* the point with no count above the reduction's base */
    int64_t *values;              /* item after item, those of every objective */
    struct front front;
    struct cover_tree tree; /* of the front as it was last pruned */
    double settled;
};

static bool prune(struct enumeration *search) {
    struct front *front = &search->front;
    struct error ignored;
    cover_tree_free(&search->tree);
    spend(&search->budget, front->count * front->objectives * WORK_OF_A_NODE);
    return allocated(&search->budget,
                     front_prune(front, NO_BRAKE, &ignored) &&
                         cover_tree_build(&search->tree, front->points, front->count,
                                          front->objectives, &ignored)) &&
           front->count <= search->most;
}

static bool add_leaf(struct enumeration *search, const int64_t *point) {
    struct front *front = &search->front;
    struct error ignored;
    struct solution leaf;
    if (!allocated(&search->budget, front_extend(front, 1, &ignored) &&
                                        solution_of_counts(&search->reduction, search->domain.lower,
                                                           &leaf, &ignored)))
        return false;
    spend(&search->budget, search->problem->variables);
    memcpy(front_point(front, front->count - 1), point, point_size(front));
    store_selection(search->problem, &leaf.selection, front_solution(front, front->count - 1));
    solution_free(&leaf);
    return front->count < search->tree.count * 5 / 4 + FEWEST_NEWCOMERS || prune(search);
}

/* Writes the best that each objective can be in the domain. Returns the first item that is not
 * fixed, or NO_INDEX. */
static uint32_t find_ideal(struct enumeration *search, int64_t *ideal) {
    const struct domain *domain = &search->domain;
    uint32_t objectives = search->problem->objectives, items = domain->program->size.items;
    uint32_t first_open = NO_INDEX;
    memcpy(ideal, search->base, objectives * sizeof *ideal);
    for (uint32_t item = items; item-- > 0;) {
        const int64_t *values = search->values + (size_t)item * objectives;
        for (uint32_t k = 0; domain->upper[item] > 0 && k < objectives; k++)
            ideal[k] += values[k] * (values[k] > 0 ? domain->upper : domain->lower)[item];
        first_open = domain_range(domain, item) > 0 ? item : first_open;
    }
    spend(&search->budget, WORK_OF_A_NODE + (size_t)items * objectives);
    return first_open;
}

/* Settles the propagated domain, which is that share of the tree, and leaves it narrowed. False if
 * it gives up. */
static bool settle(struct enumeration *search, double share) {
    struct domain *domain = &search->domain;
    for (bool feasible = true; feasible;) {
        int64_t ideal[MAX_OBJECTIVES];
        uint32_t item = find_ideal(search, ideal);
        search->budget.limit = (int64_t)(TRIAL_WORK + WHOLE_WORK * search->settled);
        if (is_spent(&search->budget))
            return false;
        if (find_cover(&search->tree, ideal))
            break;
        if (item == NO_INDEX) {
            search->settled += share;
            return add_leaf(search, ideal);
        }
        int64_t split = domain->lower[item] + domain_range(domain, item) / 2;
        size_t trail_size = domain->trail_size;
        share /= 2;
        if (!domain_try(domain, item, split + 1, INT64_MAX))
            search->settled += share;
        else if (!settle(search, share))
            return false;
        domain_undo(domain, trail_size);
        feasible = domain_try(domain, item, 0, split);
    }
    search->settled += share;
    return true;
}

static bool describe_items(struct enumeration *search) {
    const struct model *model = &search->problem->knapsack->model;
    const struct reduction *reduction = &search->reduction;
    uint32_t objectives = model->objective_count, items = reduction->program.size.items;
    if (!NEW_ARRAY(search->values, (size_t)items * objectives))
        return false;
    for (uint32_t k = 0; k < objectives; k++) {
        const int64_t *values = model->objectives[k].values;
        search->base[k] = model->objectives[k].constant;
        for (uint32_t item = 0; item < model->items; item++)
            search->base[k] += values[item] * reduction->base[item];
        for (uint32_t item = 0; item < items; item++)
            search->values[(size_t)item * objectives + k] = values[reduction->origins[item]];
    }
    return true;
}

bool enumerate_front(const struct pareto_problem *problem, size_t most, struct brake brake,
                     struct front *front, bool *complete, struct error *error) {
    struct enumeration search = {problem, most, .budget = {.limit = INT64_MAX, .brake = brake},
                                 .front = empty_front(front->objectives, front->solution_size)};
    struct budget *budget = &search.budget;
    bool ok = front_append(&search.front, front, error) &&
              reduce_model(&search.reduction, &problem->knapsack->model, budget) &&
              domain_open(&search.domain, &search.reduction.program, budget) &&
              describe_items(&search);
    *complete = ok && prune(&search) && domain_propagate(&search.domain) && settle(&search, 1) &&
                prune(&search) && !is_interrupted(budget);
    front_free(*complete ? front : &search.front);
    if (*complete)
        *front = search.front;
    cover_tree_free(&search.tree);
    domain_close(&search.domain);
    reduction_free(&search.reduction);
    free(search.values);
    return (ok && !budget->out_of_memory) || out_of_memory(error);
}

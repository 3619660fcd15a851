#include "methods/nearby/nearby.h"

#include "core/check.h"
#include "methods/grasp/neighbourhood.h"
#include "methods/grasp/prepared.h"
#include "methods/nearby/coarse.h"
#include "methods/tree/solver.h"
#include "presolve/finish.h"

/* Its work is a fixed amount, some passes over the programme, and some for each wanted solution and
 * for each of its items. It may take several times that to fill the list at all. */
enum { LEAST_WORK = 50000000, PASSES = 150, SOLUTION_WORK = 20000, ITEM_WORK = 40, OVERTIME = 4 };

/* One neighbourhood may take this part of it. */
enum { NEIGHBOURHOOD_PART = 8 };

/* A neighbourhood grows by a part of itself if the last was listed to the end, and else shrinks. */
enum { FIRST_SIZE = 16, GROWTH_PART = 2, SHRINKING_PART = 5 };

enum { OFFER_WORK = 2000 }; /* beside a pass over the items */

static const struct solver_settings SETTINGS = {.presolve_work = 100000, .reliable = 1};

struct nearby_search {
    const struct model *model;
    struct shortlist *list;
    int64_t bound;
    struct budget *budget;
    struct coarse_model coarse; /* or zeros, if the model has small sums */
    struct reduction reduction;
    struct guide guide;
    struct generator generator;
    int64_t *counts;
};

/* In the programme's values. A coarse one may be short by a unit for each item. */
static int64_t value_to_enter(const struct nearby_search *search) {
    const struct listed_solution *last = shortlist_last(search->list);
    int64_t unit = search->coarse.value_unit;
    if (!last)
        return NO_VALUE;
    return unit > 1 ? last->solution.value / unit - last->solution.selection.count - 1
                    : last->solution.value;
}

static bool is_finished(const struct nearby_search *search) {
    const struct listed_solution *last = shortlist_last(search->list);
    return last && last->solution.value >= search->bound;
}

static bool is_true_solution(const struct nearby_search *search, struct solution *solution) {
    const struct model *model = search->model;
    struct error ignored;
    spend(search->budget, (size_t)model->row_count * solution->selection.count);
    return selection_value(model->objectives, &solution->selection, &solution->value, &ignored) &&
           check_selection(model, &solution->selection, solution->value, NULL, &ignored);
}

static void offer_solution(struct exact_solver *solver, int64_t value) {
    struct nearby_search *search = solver->context;
    struct solution solution;
    struct error ignored;
    (void)value;
    if (!allocated(search->budget,
                   solution_of_counts(&search->reduction, solver->counts, &solution, &ignored)))
        return;
    if (search->coarse.value_unit == 0 || is_true_solution(search, &solution))
        allocated(search->budget, shortlist_offer(search->list, solution, 0));
    else
        solution_free(&solution);
    spend(search->budget, OFFER_WORK + 4 * (size_t)search->model->items);
    solver->best = value_to_enter(search);
    if (is_finished(search))
        budget_narrow(search->budget, 0);
}

/* Most often the best, and otherwise any of the list. */
static bool open_centre(struct nearby_search *search, struct point *centre) {
    const struct shortlist *list = search->list;
    uint32_t place = draw_below(&search->generator, 2 * list->count);
    return allocated(search->budget,
                     counts_of_solution(&search->reduction,
                                        &list->entries[place < list->count ? place : 0].solution,
                                        search->counts)) &&
           point_open(centre, &search->guide.program, search->counts, search->budget);
}

static void free_some_items(struct free_items *set) {
    static void (*const tactics[])(struct free_items *) = {free_doubtful, free_doubtful,
                                                           free_focused, free_by_rows};
    struct program_size size = set->guide->program.size;
    bool has_choice = size.rows > 0 && set->wanted < size.items;
    tactics[has_choice ? draw_below(set->generator, COUNT_OF(tactics)) : 0](set);
}

/* True if it has listed one to the end. */
static bool list_neighbourhood(struct nearby_search *search, uint32_t size, int64_t work) {
    struct point centre = {0};
    struct free_items set = {0};
    struct exact_solver solver = {&search->guide.program,  SETTINGS,       search->budget,
                                  value_to_enter(search),  search->counts, .context = search,
                                  .listed = offer_solution};
    bool solved = false;
    if (open_centre(search, &centre) &&
        free_items_open(&set, &search->guide, &centre, size, &search->generator)) {
        free_some_items(&set);
        int64_t limit = budget_narrow(search->budget, work);
        solved = solve_exactly(&solver, set.lower, set.upper);
        search->budget->limit = limit;
    }
    free_items_close(&set);
    point_close(&centre);
    shortlist_settle(search->list);
    return solved;
}

static void list_neighbourhoods(struct nearby_search *search) {
    const struct program *program = &search->guide.program;
    struct budget *budget = search->budget;
    int64_t start = budget->used;
    int64_t work =
        LEAST_WORK + PASSES * (int64_t)program_work(program) +
        search->list->wanted * (SOLUTION_WORK + ITEM_WORK * (int64_t)search->model->items);
    for (uint32_t size = FIRST_SIZE;
         !is_finished(search) && !is_spent(budget) &&
         budget->used - start < work * (shortlist_last(search->list) ? 1 : OVERTIME);) {
        if (!list_neighbourhood(search, size, work / NEIGHBOURHOOD_PART))
            size -= size / SHRINKING_PART;
        else if (size < program->size.items)
            size += size / GROWTH_PART;
        else
            break;
    }
}

void search_nearby(const struct model *model, struct shortlist *list, int64_t bound,
                   struct budget *budget) {
    struct nearby_search search = {model, list, bound, .budget = budget};
    bool is_small = has_small_sums(model);
    void *block = NULL;
    size_t bytes;
    int64_t relaxed;
    shortlist_settle(list);
    if (list->count > 0 && !is_finished(&search) && !is_spent(budget) &&
        (is_small || allocated(budget, coarsen(&search.coarse, model, list->wanted))) &&
        reduce_model(&search.reduction, is_small ? model : &search.coarse.model, budget) &&
        (block = guide_create(&search.reduction.program, &bytes, &relaxed, budget)) &&
        allocated(budget, NEW_ARRAY(search.counts, model->items))) {
        search.guide = guide_in(block);
        search.bound = is_small ? min_i64(bound, relaxed) : bound;
        list_neighbourhoods(&search);
    }
    free(search.counts);
    free(block);
    reduction_free(&search.reduction);
    arena_free(&search.coarse.arena);
}

bool list_nearby(const struct model *model, struct shortlist *list, struct brake brake) {
    struct budget budget = {.limit = INT64_MAX, .brake = brake};
    search_nearby(model, list, INT64_MAX, &budget);
    return !budget.out_of_memory;
}

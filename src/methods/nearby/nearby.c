#include "methods/nearby/nearby.h"

#include "core/check.h"
#include "methods/grasp/neighbourhood.h"
#include "methods/grasp/prepared.h"
#include "methods/nearby/coarse.h"
#include "methods/nearby/passes.h"
#include "methods/tree/solver.h"
#include "presolve/finish.h"

/* The work of a pass is a fixed amount, some sweeps of the programme, and some for each wanted
 * solution and for each of its items. */
enum { LEAST_WORK = 60000000, SWEEPS = 150, SOLUTION_WORK = 15000, ITEM_WORK = 20 };

enum { MOST_UNFILLED = 3 }; /* passes that end with room in the list */

/* One neighbourhood may take these parts of the first two, and of the rest. */
enum { FIXED_PART = 16, LIST_PART = 4 };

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
    uint32_t size; /* of the next neighbourhood */
    struct list_pass pass;
};

/* In the programme's values. A coarse one may be short by a unit for each item. */
static int64_t value_to_enter(const struct nearby_search *search) {
    const struct shortlist *list = search->list;
    int64_t value = value_to_beat(&search->pass), unit = search->coarse.value_unit;
    return unit > 1 && value != NO_VALUE
               ? value / unit - list->entries[list->settled - 1].solution.selection.count - 1
               : value;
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
static bool list_neighbourhood(struct nearby_search *search, int64_t work) {
    struct point centre = {0};
    struct free_items set = {0};
    struct exact_solver solver = {&search->guide.program,  SETTINGS,       search->budget,
                                  value_to_enter(search),  search->counts, .context = search,
                                  .listed = offer_solution};
    bool solved = false;
    if (open_centre(search, &centre) &&
        free_items_open(&set, &search->guide, &centre, search->size, &search->generator)) {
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

static void run_pass(struct nearby_search *search) {
    const struct program *program = &search->guide.program;
    struct budget *budget = search->budget;
    int64_t fixed_work = LEAST_WORK + SWEEPS * (int64_t)program_work(program);
    int64_t list_work =
        search->list->wanted * (SOLUTION_WORK + ITEM_WORK * (int64_t)search->model->items);
    for (int64_t end = budget->used + fixed_work + list_work;
         budget->used < end && !is_finished(search) && !is_spent(budget);) {
        if (!list_neighbourhood(search, fixed_work / FIXED_PART + list_work / LIST_PART))
            search->size -= search->size / SHRINKING_PART;
        else if (search->size < program->size.items)
            search->size += search->size / GROWTH_PART;
        else
            break;
    }
}

static void run_passes(struct nearby_search *search) {
    struct list_pass *pass = &search->pass;
    *pass = first_pass(search->list);
    for (int unfilled = 0; unfilled < MOST_UNFILLED && !is_spent(search->budget);) {
        run_pass(search);
        unfilled += !shortlist_last(search->list);
        if (!next_pass(pass))
            break;
        /* The last try takes whatever it can get. */
        pass->floor = unfilled + 1 < MOST_UNFILLED ? pass->floor : NO_VALUE;
    }
    search->list->wanted = pass->wanted;
}

void search_nearby(const struct model *model, struct shortlist *list, int64_t bound,
                   struct budget *budget) {
    struct nearby_search search = {model, list, bound, .budget = budget, .size = FIRST_SIZE};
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
        run_passes(&search);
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

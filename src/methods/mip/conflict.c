#include "methods/mip/conflict.h"

#include "core/arena.h"
#include "core/solution.h"
#include "methods/tree/solver.h"

/* Beside what depends on the model's size: for one set of rows, and for all that are tried. */
static const int64_t TRIAL_WORK = 100000000, ALL_WORK = 3000000000;
enum { WORK_PER_ENTRY = 100, TRIALS = 100 };

struct conflict_search {
    const struct model *whole;
    struct model trial; /* some of its rows, with no values */
    int64_t *counts;
    int64_t trial_work;
    struct budget budget;
};

static bool clash_without(struct conflict_search *search, const struct selection *rows,
                          uint32_t first, uint32_t end) {
    struct reduction reduction = {0};
    struct budget *budget = &search->budget;
    search->trial.row_count = 0;
    for (uint32_t place = 0; place < rows->count; place++)
        if (place < first || place >= end)
            search->trial.rows[search->trial.row_count++] = search->whole->rows[rows->items[place]];
    struct exact_solver solver = {
        &reduction.program,
        {.presolve_work = search->trial_work / 10, .cut_rounds = 10, .reliable = 1},
        budget,
        NO_VALUE,
        .counts = search->counts};
    int64_t limit = budget_narrow(budget, search->trial_work);
    bool clashes = reduce_model(&reduction, &search->trial, budget) &&
                   (reduction.infeasible || (solve_exactly(&solver, NULL, NULL) && !solver.found));
    budget->limit = limit;
    reduction_free(&reduction);
    return clashes;
}

/* Halves at first, then quarters, and at last single rows. */
static void drop_rows(struct conflict_search *search, struct selection *rows) {
    for (uint32_t size = rows->count; size > 0;
         size = size == 1 ? 0 : (min_u32(size, rows->count) + 1) / 2)
        for (uint32_t end = rows->count; end > 0 && !is_spent(&search->budget);) {
            uint32_t first = end - min_u32(size, end);
            if (clash_without(search, rows, first, end)) {
                memmove(rows->items + first, rows->items + end,
                        (rows->count - end) * sizeof *rows->items);
                rows->count -= end - first;
            }
            end = first;
        }
}

bool find_clashing_rows(const struct model *model, struct brake brake, struct selection *rows,
                        struct error *error) {
    struct conflict_search search = {model, .trial = {.items = model->items,
                                                      .objective_count = 1,
                                                      .lower = model->lower,
                                                      .upper = model->upper}};
    struct model *trial = &search.trial;
    struct arena arena = {0};
    bool ok = selection_create(rows, model->row_count, false, error) &&
              ((NEW_IN(&arena, trial->rows, model->row_count) &&
                NEW_IN(&arena, trial->objectives[0].values, model->items) &&
                NEW_IN(&arena, search.counts, model->items)) ||
               out_of_memory(error));
    int64_t pass = WORK_PER_ENTRY * (int64_t)model->items;
    for (rows->count = 0; ok && rows->count < model->row_count; rows->count++) {
        rows->items[rows->count] = rows->count;
        pass += WORK_PER_ENTRY * (int64_t)model->rows[rows->count].size;
    }
    search.trial_work = TRIAL_WORK + pass;
    search.budget = (struct budget){.limit = ALL_WORK + TRIALS * pass, .brake = brake};
    drop_rows(&search, rows);
    arena_free(&arena);
    return ok;
}

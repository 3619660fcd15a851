#include "methods/tree/resume.h"

#include "methods/tree/count_words.h"

void add_solver_words(struct word_list *words, const struct exact_solver *solver) {
    add_words(words, (int64_t[]){solver->best, solver->bound, solver->budget->used, solver->found},
              4);
    if (solver->found)
        add_count_words(words, solver->program, solver->counts);
}

bool read_solver_words(struct word_cursor *cursor, struct exact_solver *solver) {
    int64_t best = (int64_t)next_word(cursor), bound = (int64_t)next_word(cursor);
    uint64_t used = next_word(cursor);
    bool found = next_word(cursor) != 0;
    solver->found = found && read_count_words(cursor, solver->program, solver->counts) &&
                    program_allows(solver->program, solver->counts);
    if (solver->found != found || !could_be_best(best) || used > INT64_MAX / 4 || cursor->overrun)
        return false;
    solver->best = best;
    solver->bound = bound;
    solver->budget->used = (int64_t)used;
    return true;
}

static void add_start(struct word_list *words, const struct solver_stage *stage, int64_t *upper) {
    const struct exact_solver *solver = stage->solver;
    reduction_expand(&stage->reduction, stage->program->upper, upper);
    add_count_words(words, solver->program, stage->reduction.base);
    add_count_words(words, solver->program, upper);
    add_word(words, solver->long_solve->begun);
    add_word(words, stage->groups_failed);
    add_word(words, stage->optimism_failed);
    add_solver_words(words, solver);
}

static bool read_start(struct word_cursor *cursor, struct solver_stage *stage, int64_t *lower,
                       int64_t *upper) {
    struct exact_solver *solver = stage->solver;
    if (!read_count_words(cursor, solver->program, lower) ||
        !read_count_words(cursor, solver->program, upper))
        return false;
    solver->long_solve->begun |= next_word(cursor) != 0;
    stage->groups_failed = next_word(cursor) != 0;
    stage->optimism_failed = next_word(cursor) != 0;
    stage->is_long = false;
    stage->next_call = 0;
    reduction_free(&stage->reduction);
    return reduce_to_bounds(&stage->reduction, solver->program, lower, upper, stage->budget) &&
           read_solver_words(cursor, solver);
}

/* A new start is read back from its words, so that a resumed solve cannot differ from it. */
static bool write_and_read(struct solver_stage *stage, int64_t *lower, int64_t *upper) {
    struct word_list *route = &stage->solver->long_solve->route;
    add_start(route, stage, upper);
    if (!allocated(stage->budget, !route->out_of_memory))
        return false;
    struct word_cursor cursor = cursor_at_start(route);
    next_words(&cursor, stage->route_start);
    return read_start(&cursor, stage, lower, upper);
}

static bool read_and_copy(struct solver_stage *stage, int64_t *lower, int64_t *upper) {
    struct long_solve *solve = stage->solver->long_solve;
    struct word_cursor before = solve->saved;
    bool ok = made_sense(stage, read_start(&solve->saved, stage, lower, upper));
    add_words(&solve->route, before.words, before.left - solve->saved.left);
    return ok;
}

enum stage_end start_route(struct solver_stage *stage) {
    struct long_solve *solve = stage->solver->long_solve;
    uint32_t items = stage->solver->program->size.items;
    int64_t *lower = NULL, *upper = NULL;
    if (stage->reduction.infeasible)
        return STAGE_SOLVED;
    solve->route.count = stage->route_start;
    bool ok = allocated(stage->budget, NEW_ARRAY(lower, items) && NEW_ARRAY(upper, items)) &&
              (solve->resuming ? read_and_copy : write_and_read)(stage, lower, upper);
    free(lower);
    free(upper);
    return ok ? STAGE_SHRUNK : STAGE_UNFINISHED;
}

#include "methods/assign/structure.h"

enum { MOST_JOBS = 8192, MOST_KNAPSACKS = 1024, MOST_CHOICES = 1 << 20 };

struct job_finder {
    struct assign_structure *structure;
    const struct program *program;
    uint32_t *roots; /* by item: those that share a knapsack have one root */
    bool *is_job;    /* by row */
};

static void join_items(const struct job_finder *finder, uint32_t row) {
    const struct program *program = finder->program;
    uint32_t root = find_root(finder->roots, program->row_entries[program->row_starts[row]].index);
    FOR_ROW (entry, program, row)
        finder->roots[find_root(finder->roots, entry->index)] = root;
}

/* A group is a job unless it overlaps one, or lies within one knapsack, whose rule it then is. */
static bool can_be_job(const struct job_finder *finder, uint32_t row) {
    uint32_t last = NO_INDEX;
    FOR_ROW (entry, finder->program, row) {
        uint32_t root = find_root(finder->roots, entry->index);
        if (finder->structure->job_of[entry->index] != NO_INDEX || root == last)
            return false;
        last = root;
    }
    return true;
}

/* Those that must be done come first, as they cannot be a knapsack's rule. */
static void find_jobs(const struct job_finder *finder) {
    struct assign_structure *structure = finder->structure;
    const struct program *program = finder->program;
    for (int is_due = 1; is_due >= 0; is_due--)
        for (uint32_t row = 0; row < program->size.rows; row++) {
            if (!is_group(program, row) || (program->low[row] > 0) != is_due ||
                !(finder->is_job[row] = can_be_job(finder, row)))
                continue;
            FOR_ROW (entry, program, row)
                structure->job_of[entry->index] = structure->jobs;
            structure->is_due[structure->jobs++] = is_due;
        }
    for (uint32_t item = 0; item < program->size.items; item++)
        if (structure->job_of[item] == NO_INDEX)
            structure->job_of[item] = structure->jobs++;
}

static bool add_to_knapsack(const struct job_finder *finder, uint32_t row) {
    struct assign_structure *structure = finder->structure;
    const struct program *program = finder->program;
    FOR_ROW (entry, program, row)
        if (entry->coefficient < 0)
            return false;
    uint32_t root = find_root(finder->roots, program->row_entries[program->row_starts[row]].index);
    if (structure->choice_of[root] == NOWHERE)
        structure->choice_of[root] = ++structure->knapsacks;
    struct knapsack_rows *rows = &structure->rows[structure->choice_of[root]];
    if (program->low[row] != NO_LOW || structure->knapsacks > MOST_KNAPSACKS ||
        rows->count == KNAPSACK_ROWS)
        return false;
    rows->count += plain_capacities(program, row, rows->capacities + rows->count);
    return true;
}

static bool find_knapsacks(const struct job_finder *finder) {
    struct assign_structure *structure = finder->structure;
    const struct program *program = finder->program;
    for (uint32_t row = 0; row < program->size.rows; row++)
        if (!finder->is_job[row])
            join_items(finder, row);
    for (uint32_t row = 0; row < program->size.rows; row++)
        if (!finder->is_job[row] && !add_to_knapsack(finder, row))
            return false;
    for (uint32_t item = 0; item < program->size.items; item++)
        structure->choice_of[item] = structure->choice_of[find_root(finder->roots, item)];
    return true;
}

bool find_assign_structure(struct assign_structure *structure, const struct program *program,
                           struct budget *budget) {
    struct job_finder finder = {structure, .program = program};
    struct arena *arena = &structure->arena;
    uint32_t items = program->size.items;
    *structure = (struct assign_structure){0};
    if (items > MOST_CHOICES || program->size.rows > MOST_JOBS + KNAPSACK_ROWS * MOST_KNAPSACKS ||
        !is_binary(program) ||
        !allocated(budget, NEW_IN(arena, structure->job_of, items) &&
                               NEW_IN(arena, structure->choice_of, items) &&
                               NEW_IN(arena, structure->is_due, items) &&
                               NEW_IN(arena, structure->rows, MOST_KNAPSACKS + 2) &&
                               NEW_IN(arena, finder.roots, items) &&
                               NEW_IN(arena, finder.is_job, program->size.rows)))
        return false;
    for (uint32_t item = 0; item < items; item++) {
        finder.roots[item] = item;
        structure->job_of[item] = NO_INDEX;
    }
    for (uint32_t row = 0; row < program->size.rows; row++)
        if (!is_group(program, row))
            join_items(&finder, row);
    find_jobs(&finder);
    return find_knapsacks(&finder) && structure->knapsacks > 1 && structure->jobs <= MOST_JOBS &&
           structure->jobs * structure->knapsacks <= MOST_CHOICES;
}

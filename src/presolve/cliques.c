#include "presolve/cliques.h"

#include "core/arena.h"

struct group_merger {
    const struct program *program;
    struct budget *budget;
    bool *is_group, *dropped; /* by row */
    uint32_t *hits;           /* by row: its items in the clique at hand */
    uint64_t stamp, *stamps;  /* by item */
    uint32_t member_count, *members;
    uint32_t candidate_count, *candidates;
    struct row_list rows;
};

/* Stamps the items that share a group with this one, and with `list` makes them the candidates. */
static void stamp_neighbours(struct group_merger *merger, uint32_t item, bool list) {
    FOR_COLUMN (group, merger->program, item) {
        if (!merger->is_group[group->index])
            continue;
        FOR_ROW (entry, merger->program, group->index) {
            if (list && merger->stamps[entry->index] != merger->stamp)
                merger->candidates[merger->candidate_count++] = entry->index;
            merger->stamps[entry->index] = merger->stamp;
        }
        spend(merger->budget, 2 * row_size(merger->program, group->index));
    }
}

static void add_member(struct group_merger *merger, uint32_t item) {
    merger->members[merger->member_count++] = item;
    if (merger->candidate_count == 0)
        return;
    merger->stamp++;
    stamp_neighbours(merger, item, false);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < merger->candidate_count; i++)
        if (merger->stamps[merger->candidates[i]] == merger->stamp && merger->candidates[i] != item)
            merger->candidates[kept++] = merger->candidates[i];
    merger->candidate_count = is_spent(merger->budget) ? 0 : kept;
}

static void widen(struct group_merger *merger, uint32_t row) {
    const struct program *program = merger->program;
    merger->member_count = merger->candidate_count = 0;
    merger->stamp++;
    FOR_ROW (entry, program, row)
        merger->stamps[entry->index] = merger->stamp;
    stamp_neighbours(merger, program->row_entries[program->row_starts[row]].index, true);
    FOR_ROW (entry, program, row)
        add_member(merger, entry->index);
    while (merger->candidate_count > 0)
        add_member(merger, merger->candidates[0]);
}

/* Returns true if it drops a group other than `row`. */
static bool drop_covered(struct group_merger *merger, uint32_t row) {
    const struct program *program = merger->program;
    const uint32_t *end = merger->members + merger->member_count;
    bool any = false;
    for (const uint32_t *item = merger->members; item < end; item++)
        FOR_COLUMN (entry, program, *item) {
            uint32_t other = entry->index;
            if (++merger->hits[other] == row_size(program, other) && other != row &&
                merger->is_group[other] && program->low[other] == NO_LOW)
                any = merger->dropped[other] = true;
        }
    for (const uint32_t *item = merger->members; item < end; item++) {
        FOR_COLUMN (entry, program, *item)
            merger->hits[entry->index] = 0;
        spend(merger->budget, 4 * column_size(program, *item));
    }
    return any;
}

static bool replace_by_clique(struct group_merger *merger, uint32_t row) {
    struct entry *entries = row_list_reserve(&merger->rows, merger->member_count);
    if (!entries)
        return false;
    for (uint32_t i = 0; i < merger->member_count; i++)
        entries[i] = (struct entry){1, merger->members[i]};
    sort_entries(entries, merger->member_count);
    row_list_commit(&merger->rows, merger->member_count, NO_LOW, 1);
    return merger->dropped[row] = true;
}

static bool find_cliques(struct group_merger *merger) {
    const struct program *program = merger->program;
    for (uint32_t row = 0; row < program->size.rows; row++)
        merger->is_group[row] = is_group(program, row);
    for (uint32_t row = 0; row < program->size.rows && !is_spent(merger->budget); row++) {
        if (!merger->is_group[row] || merger->dropped[row] || program->low[row] != NO_LOW)
            continue;
        widen(merger, row);
        /* A wider row alone would only slow the relaxation; clique cuts add it where it helps. */
        if (drop_covered(merger, row) && !replace_by_clique(merger, row))
            return false;
    }
    for (uint32_t row = 0; merger->rows.count > 0 && row < program->size.rows; row++)
        if (!merger->dropped[row] && !row_list_copy(&merger->rows, program, row))
            return false;
    return true;
}

bool merge_groups(struct program *program, struct budget *budget) {
    struct group_merger merger = {program, .budget = budget};
    struct program_size size = program->size;
    struct arena arena = {0};
    struct program merged;
    bool ok = allocated(
        budget,
        NEW_IN(&arena, merger.is_group, size.rows) && NEW_IN(&arena, merger.dropped, size.rows) &&
            NEW_IN(&arena, merger.hits, size.rows) && NEW_IN(&arena, merger.stamps, size.items) &&
            NEW_IN(&arena, merger.members, size.items) &&
            NEW_IN(&arena, merger.candidates, size.items) && find_cliques(&merger));
    if (ok && merger.rows.count > 0 &&
        (ok = program_with_rows(&merged, program, &merger.rows, budget))) {
        program_free(program);
        *program = merged;
    }
    row_list_free(&merger.rows);
    arena_free(&arena);
    return ok;
}

#include "methods/cuts/cuts.h"

#include "core/heap.h"
#include "methods/cuts/separation.h"
#include "presolve/rows.h"

static const double LEAST_DEPTH = 1e-4; /* how far the solution lies outside a cut */
static const double MOST_COSINE = 0.8;  /* between two cuts of one round */
enum { MOST_CUTS = 200 };

static double length_of(const struct row_list *cuts, struct listed_row cut) {
    double squares = 0;
    for (const struct entry *entry = cuts->entries + cut.first; entry < cuts->entries + cut.end;
         entry++)
        squares += (double)entry->coefficient * (double)entry->coefficient;
    return sqrt(squares);
}

static double product_with(const struct row_list *cuts, struct listed_row cut,
                           const double *point) {
    double sum = 0;
    for (const struct entry *entry = cuts->entries + cut.first; entry < cuts->entries + cut.end;
         entry++)
        sum += (double)entry->coefficient * point[entry->index];
    return sum;
}

static void keep_cut(struct row_list *rows, const struct separation *separation,
                     struct listed_row cut) {
    size_t size = cut.end - cut.first;
    struct entry *entries = row_list_reserve(rows, size);
    if (!allocated(separation->budget, entries))
        return;
    memcpy(entries, separation->cuts.entries + cut.first, size * sizeof *entries);
    sort_entries(entries, size);
    spend(separation->budget, 30 * size);
    add_tightened(rows, (struct loose_row){entries, size, NO_LOW, cut.high},
                  separation->program->upper);
}

/* The deepest first, as far as they point in new directions. A dense one slows every node, so it
 * must be deeper. */
static void select_cuts(struct row_list *rows, struct separation *separation) {
    const struct row_list *cuts = &separation->cuts;
    struct heap_entry *heap;
    double *lengths = NULL, *normal = NULL;
    uint32_t chosen[MOST_CUTS], chosen_count = 0, items = separation->program->size.items;
    size_t count = 0, room = separation->program->row_starts[separation->original_rows] + 2000;
    if (!allocated(separation->budget, NEW_IN(&separation->arena, heap, cuts->count) &&
                                           NEW_IN(&separation->arena, lengths, cuts->count) &&
                                           NEW_IN(&separation->arena, normal, items)))
        return;
    for (uint32_t number = 0; number < cuts->count; number++) {
        struct listed_row cut = cuts->rows[number];
        lengths[number] = length_of(cuts, cut);
        double depth =
            (product_with(cuts, cut, separation->shares) - (double)cut.high) / lengths[number];
        if (cut.end > cut.first && depth > LEAST_DEPTH)
            heap_push(
                heap, &count,
                (struct heap_entry){-depth / sqrt(sqrt((double)(cut.end - cut.first))), number});
    }
    while (count > 0 && chosen_count < MOST_CUTS) {
        uint32_t number = heap_pop(heap, &count).number;
        struct listed_row cut = cuts->rows[number];
        bool is_new = cut.end - cut.first <= room;
        for (size_t at = cut.first; at < cut.end; at++)
            normal[cuts->entries[at].index] =
                (double)cuts->entries[at].coefficient / lengths[number];
        for (const uint32_t *other = chosen; is_new && other < chosen + chosen_count; other++) {
            is_new = product_with(cuts, cuts->rows[*other], normal) < MOST_COSINE * lengths[*other];
            spend(separation->budget, cuts->rows[*other].end - cuts->rows[*other].first);
        }
        for (size_t at = cut.first; at < cut.end; at++)
            normal[cuts->entries[at].index] = 0;
        if (is_new) {
            chosen[chosen_count++] = number;
            room -= cut.end - cut.first;
            keep_cut(rows, separation, cut);
        }
    }
}

void add_cuts(struct row_list *rows, struct simplex *simplex, struct domain *domain,
              uint32_t original_rows) {
    struct separation separation = {domain, domain->program, domain->budget,
                                    .original_rows = original_rows};
    uint32_t items = domain->program->size.items;
    if (allocated(domain->budget, NEW_IN(&separation.arena, separation.shares, items))) {
        for (uint32_t item = 0; item < items; item++)
            separation.shares[item] = simplex_share(simplex, item);
        separate_covers(&separation);
        separate_cliques(&separation);
        separate_roundings(&separation, simplex);
        select_cuts(rows, &separation);
    }
    row_list_free(&separation.cuts);
    arena_free(&separation.arena);
}

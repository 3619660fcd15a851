#include "presolve/reduction.h"

#include "core/arrays.h"
#include "presolve/rows.h"

struct reducer {
    struct reduction *reduction;
    struct budget *budget;
    uint32_t items, *places; /* of each of the source's items, or NO_INDEX */
    int64_t *ranges;
    struct row_list rows;
    /* The row at hand. */
    struct entry *entries;
    size_t size;
    int64_t fixed_total;
};

static bool open_reducer(struct reducer *reducer, struct reduction *reduction,
                         uint32_t source_items, struct budget *budget) {
    *reduction = (struct reduction){.source_items = source_items};
    *reducer = (struct reducer){reduction, .budget = budget};
    return allocated(budget, NEW_ARRAY(reduction->base, source_items) &&
                                 NEW_ARRAY(reduction->origins, source_items) &&
                                 NEW_ARRAY(reducer->places, source_items) &&
                                 NEW_ARRAY(reducer->ranges, source_items));
}

static void add_item(struct reducer *reducer, uint32_t item, int64_t lower, int64_t upper) {
    reducer->reduction->infeasible |= lower > upper;
    reducer->reduction->base[item] = lower;
    reducer->places[item] = lower < upper ? reducer->items : NO_INDEX;
    if (lower < upper) {
        reducer->reduction->origins[reducer->items] = item;
        reducer->ranges[reducer->items++] = upper - lower;
    }
}

static bool begin_row(struct reducer *reducer, size_t size) {
    reducer->entries = row_list_reserve(&reducer->rows, size);
    reducer->size = 0;
    reducer->fixed_total = 0;
    spend(reducer->budget, size + 8);
    return allocated(reducer->budget, reducer->entries);
}

static inline void add_entry(struct reducer *reducer, uint32_t item, int64_t coefficient) {
    reducer->fixed_total += coefficient * reducer->reduction->base[item];
    if (coefficient != 0 && reducer->places[item] != NO_INDEX)
        reducer->entries[reducer->size++] = (struct entry){coefficient, reducer->places[item]};
}

static void end_row(struct reducer *reducer, int64_t low, int64_t high) {
    struct loose_row row = {reducer->entries, reducer->size, (int128)low - reducer->fixed_total,
                            (int128)high - reducer->fixed_total};
    reducer->reduction->infeasible |= !add_tightened(&reducer->rows, row, reducer->ranges);
    spend(reducer->budget, 4 * reducer->size);
}

static bool close_reducer(struct reducer *reducer, bool ok, const int64_t *values,
                          int64_t constant) {
    struct reduction *reduction = reducer->reduction;
    struct program *program = &reduction->program;
    ok = ok && merge_parallel_rows(&reducer->rows, &reduction->infeasible, reducer->budget) &&
         program_create(program, reducer->items, &reducer->rows, reducer->budget);
    for (uint32_t item = 0; ok && item < reduction->source_items; item++)
        constant += values[item] * reduction->base[item];
    for (uint32_t item = 0; ok && item < reducer->items; item++) {
        program->values[item] = values[reduction->origins[item]];
        program->upper[item] = reducer->ranges[item];
    }
    program->constant = constant;
    spend(reducer->budget, 3 * (size_t)reduction->source_items);
    row_list_free(&reducer->rows);
    free(reducer->places);
    free(reducer->ranges);
    return ok;
}

bool reduce_to_bounds(struct reduction *reduction, const struct program *source,
                      const int64_t *lower, const int64_t *upper, struct budget *budget) {
    struct reducer reducer;
    bool ok = open_reducer(&reducer, reduction, source->size.items, budget);
    for (uint32_t item = 0; ok && item < source->size.items; item++)
        add_item(&reducer, item, lower ? lower[item] : 0, (upper ? upper : source->upper)[item]);
    for (uint32_t row = 0; ok && row < source->size.rows; row++) {
        if (!(ok = begin_row(&reducer, row_size(source, row))))
            break;
        FOR_ROW (entry, source, row)
            add_entry(&reducer, entry->index, entry->coefficient);
        end_row(&reducer, source->low[row], source->high[row]);
    }
    return close_reducer(&reducer, ok, source->values, source->constant);
}

bool reduce_model(struct reduction *reduction, const struct model *model, struct budget *budget) {
    struct reducer reducer;
    bool ok = open_reducer(&reducer, reduction, model->items, budget);
    for (uint32_t item = 0; ok && item < model->items; item++)
        add_item(&reducer, item, item_lower(model, item), item_upper(model, item));
    for (uint32_t number = 0; ok && number < model->row_count; number++) {
        const struct row *row = &model->rows[number];
        if (!(ok = begin_row(&reducer, row->size)))
            break;
        for (uint32_t entry = 0; entry < row->size; entry++)
            add_entry(&reducer, row_item(row, entry), row->coefficients[entry]);
        end_row(&reducer, row->low, row->high);
    }
    return close_reducer(&reducer, ok, model->objectives->values, model->objectives->constant);
}

void reduction_chain(struct reduction *reduction, struct reduction *further) {
    for (uint32_t item = 0; item < further->source_items; item++)
        reduction->base[reduction->origins[item]] += further->base[item];
    for (uint32_t item = 0; item < further->program.size.items; item++)
        reduction->origins[item] = reduction->origins[further->origins[item]];
    reduction->infeasible |= further->infeasible;
    program_free(&reduction->program);
    reduction->program = further->program;
    further->program = (struct program){0};
    reduction_free(further);
}

void reduction_free(struct reduction *reduction) {
    program_free(&reduction->program);
    free(reduction->origins);
    free(reduction->base);
    *reduction = (struct reduction){0};
}

void reduction_expand(const struct reduction *reduction, const int64_t *counts,
                      int64_t *source_counts) {
    memcpy(source_counts, reduction->base, reduction->source_items * sizeof *source_counts);
    for (uint32_t item = 0; item < reduction->program.size.items; item++)
        source_counts[reduction->origins[item]] += counts[item];
}

void reduction_project(const struct reduction *reduction, const int64_t *source_counts,
                       int64_t *counts) {
    for (uint32_t item = 0; item < reduction->program.size.items; item++) {
        uint32_t origin = reduction->origins[item];
        counts[item] = min_i64(max_i64(source_counts[origin] - reduction->base[origin], 0),
                               reduction->program.upper[item]);
    }
}

#include "pareto/evolve/members.h"

#include "core/arrays.h"

enum { WINDOW_BYTES = 1 << 22, FEW_ROWS = 64 };

bool gene_rows_create(struct gene_rows *rows, const struct population *p, uint32_t count,
                      struct error *error) {
    free(rows->words);
    rows->count = NEW_ARRAY(rows->words, (size_t)count * p->row_words) ? count : 0;
    return rows->words || out_of_memory(error);
}

bool list_members(struct machine *machine, const struct population *p, uint32_t count,
                  struct front *members, struct error *error) {
    uint32_t *order = calloc(count, sizeof *order);
    float *values = calloc(p->rows, sizeof *values);
    bool ok = ((order && values) || out_of_memory(error)) &&
              machine->copy(machine, order, p->order, count * sizeof *order, error) &&
              front_extend(members, count, error);
    for (uint32_t i = 0; ok && i < count; i++)
        *row_in(members, i) = order[i];
    for (uint32_t k = 0; ok && k < p->objectives; k++) {
        ok = machine->copy(machine, values, p->row_points + (size_t)k * p->rows,
                           (order[count - 1] + 1) * sizeof *values, error);
        for (uint32_t i = 0; i < count; i++)
            front_point(members, i)[k] = cost_key(values[order[i]]);
    }
    free(order);
    free(values);
    return ok;
}

/* Many rows come over at a time, since each copy from a card has a fixed cost. */
bool fetch_rows(struct machine *machine, const struct population *p, const struct front *members,
                row_taker *take, void *context, struct error *error) {
    size_t size = row_size(p);
    uint32_t most =
        members->count <= FEW_ROWS ? 1 : min_u32((uint32_t)(WINDOW_BYTES / size) + 1, p->rows);
    uint32_t first = 0, end = 0;
    char *window = malloc(most * size);
    bool ok = window || out_of_memory(error);
    for (size_t i = 0; ok && i < members->count; i++) {
        uint32_t row = *row_in(members, i);
        if (row < first || row >= end) {
            first = row;
            end = min_u32(first + most, p->rows);
            ok = machine->copy(machine, window, genes_of(p, first), (end - first) * size, error);
        }
        if (ok)
            take(context, i, window + (row - first) * size);
    }
    free(window);
    return ok;
}

struct row_adder {
    struct word_list *list;
    size_t words;
};

static void add_row(void *context, size_t i, const void *genes) {
    const struct row_adder *adder = context;
    (void)i;
    add_words(adder->list, genes, adder->words);
}

bool add_rows(struct machine *machine, const struct population *p, const struct front *members,
              struct word_list *list, struct error *error) {
    struct row_adder adder = {list, row_size(p) / sizeof(uint64_t)};
    return fetch_rows(machine, p, members, add_row, &adder, error) &&
           (!list->out_of_memory || out_of_memory(error));
}

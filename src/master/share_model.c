#include "master/share_model.h"

#include "core/arrays.h"

/* The pointers in `outline` and `rows` are the master's, and say only which arrays there are. */
static bool make_like(struct model *model, const struct model *outline, const struct row *rows,
                      struct error *error) {
    if (!model_create(model, outline->items, outline->objective_count, error))
        return false;
    if ((outline->lower && !NEW_ARRAY(model->lower, model->items)) ||
        (outline->upper && !NEW_ARRAY(model->upper, model->items)))
        return out_of_memory(error);
    for (uint32_t k = 0; k < model->objective_count; k++) {
        model->objectives[k].constant = outline->objectives[k].constant;
        model->objectives[k].minimised = outline->objectives[k].minimised;
    }
    struct pairs *pairs = &model->objectives[0].pairs;
    if (has_pairs(outline) && !NEW_ARRAY(pairs->at, outline->objectives[0].pairs.count))
        return out_of_memory(error);
    pairs->count = outline->objectives[0].pairs.count;
    for (const struct row *wanted = rows; wanted < rows + outline->row_count; wanted++) {
        struct row *row = wanted->items ? model_add_row(model, wanted->size, error)
                                        : model_add_dense_row(model, error);
        if (!row)
            return false;
        row->low = wanted->low;
        row->high = wanted->high;
        row->scale = wanted->scale;
    }
    return true;
}

static void share_arrays(struct model *model, const struct model *outline, struct comm *comm) {
    size_t size = model->items * sizeof(int64_t);
    for (uint32_t k = 0; k < model->objective_count; k++)
        comm_broadcast(comm, model->objectives[k].values, size);
    struct pairs pairs = model->objectives[0].pairs;
    if (pairs.count > 0)
        comm_broadcast(comm, pairs.at, pairs.count * sizeof *pairs.at);
    if (outline->lower)
        comm_broadcast(comm, model->lower, size);
    if (outline->upper)
        comm_broadcast(comm, model->upper, size);
    for (uint32_t number = 0; number < model->row_count; number++) {
        struct row *row = &model->rows[number];
        comm_broadcast(comm, row->coefficients, row->size * sizeof *row->coefficients);
        if (row->items)
            comm_broadcast(comm, row->items, row->size * sizeof *row->items);
    }
}

bool share_model(struct model *model, struct comm *comm, struct error *error) {
    bool master = comm->rank == MASTER;
    struct model outline = *model;
    comm_broadcast(comm, &outline, sizeof outline);
    struct row *rows = model->rows;
    bool ok = comm_agree(comm, master || NEW_ARRAY(rows, outline.row_count) || out_of_memory(error),
                         error);
    if (ok && outline.row_count > 0)
        comm_broadcast(comm, rows, outline.row_count * sizeof *rows);
    ok = ok && comm_agree(comm, master || make_like(model, &outline, rows, error), error);
    if (ok)
        share_arrays(model, &outline, comm);
    if (!master)
        free(rows);
    return ok;
}

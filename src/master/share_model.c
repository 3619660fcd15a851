#include "master/share_model.h"

#include "core/arrays.h"

enum { MOST_ARRAYS = 1 << 12, BATCH_BYTES = 1 << 22 };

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

/* Arrays that are short travel together, as a model may have millions of rows. */
struct array_batch {
    struct comm *comm;
    char *bytes;
    size_t size, count;
    struct {
        void *start;
        size_t size;
    } arrays[MOST_ARRAYS];
};

static void flush(struct array_batch *batch) {
    bool leads = batch->comm->rank == MASTER;
    char *at = batch->bytes;
    for (size_t i = 0; leads && i < batch->count; i++)
        at = mempcpy(at, batch->arrays[i].start, batch->arrays[i].size);
    comm_broadcast(batch->comm, batch->bytes, batch->size);
    for (size_t i = 0; !leads && i < batch->count; at += batch->arrays[i++].size)
        memcpy(batch->arrays[i].start, at, batch->arrays[i].size);
    batch->size = batch->count = 0;
}

static void share(struct array_batch *batch, void *start, size_t size) {
    if (size > BATCH_BYTES) {
        comm_broadcast(batch->comm, start, size);
    } else if (size > 0) {
        if (batch->count == MOST_ARRAYS || batch->size + size > BATCH_BYTES)
            flush(batch);
        batch->arrays[batch->count].start = start;
        batch->arrays[batch->count++].size = size;
        batch->size += size;
    }
}

static void share_arrays(struct model *model, struct array_batch *batch) {
    size_t size = model->items * sizeof(int64_t);
    for (uint32_t k = 0; k < model->objective_count; k++)
        share(batch, model->objectives[k].values, size);
    struct pairs pairs = model->objectives[0].pairs;
    share(batch, pairs.at, pairs.count * sizeof *pairs.at);
    share(batch, model->lower, model->lower ? size : 0);
    share(batch, model->upper, model->upper ? size : 0);
    for (struct row *row = model->rows; row < model->rows + model->row_count; row++) {
        share(batch, row->coefficients, row->size * sizeof *row->coefficients);
        share(batch, row->items, row->items ? row->size * sizeof *row->items : 0);
    }
    flush(batch);
}

bool share_model(struct model *model, struct comm *comm, struct error *error) {
    if (comm->size == 1)
        return true;
    bool master = comm->rank == MASTER;
    struct array_batch batch = {comm, .bytes = malloc(BATCH_BYTES)};
    struct model outline = *model;
    comm_broadcast(comm, &outline, sizeof outline);
    struct row *rows = master ? model->rows : NULL;
    bool ok = comm_agree(comm,
                         (batch.bytes && (master || NEW_ARRAY(rows, outline.row_count))) ||
                             out_of_memory(error),
                         error);
    if (ok && outline.row_count > 0)
        comm_broadcast(comm, rows, outline.row_count * sizeof *rows);
    ok = ok && comm_agree(comm, master || make_like(model, &outline, rows, error), error);
    if (ok)
        share_arrays(model, &batch);
    if (!master)
        free(rows);
    free(batch.bytes);
    return ok && comm_agree(comm, true, error); /* a rank that is cut off has only zeros */
}

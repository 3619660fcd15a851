#include "presolve/restate.h"

#include "core/arena.h"
#include "presolve/instance.h"
#include "presolve/rows.h"

static const char NO_SOLUTION[] = "rules that cannot hold";

struct restater {
    const struct model *model;
    struct restatement *restatement;
    int64_t *lower, *upper;
    uint32_t *places; /* of the items in the plain model */
    uint32_t row_count;
    struct {
        const struct row *row;
        int sign; /* that makes its limit a high one */
    } capacities[MAX_CONSTRAINTS];
};

/* A row of one item is a bound. */
static const char *take_bound(struct restater *job, const struct row *row) {
    uint32_t only = NO_INDEX;
    for (uint32_t entry = 0; entry < row->size; entry++) {
        if (row->coefficients[entry] != 0 && only != NO_INDEX)
            return NULL;
        only = row->coefficients[entry] != 0 ? entry : only;
    }
    if (only == NO_INDEX)
        return NULL;
    uint32_t item = row_item(row, only);
    int128 each = row->coefficients[only], size = each < 0 ? -each : each;
    int128 lower = -floor_divide(each > 0 ? -(int128)row->low : row->high, size);
    int128 upper = floor_divide(each > 0 ? row->high : -(int128)row->low, size);
    if (lower > job->upper[item] || upper < job->lower[item] || lower > upper)
        return NO_SOLUTION;
    job->lower[item] = lower > job->lower[item] ? (int64_t)lower : job->lower[item];
    job->upper[item] = upper < job->upper[item] ? (int64_t)upper : job->upper[item];
    return NULL;
}

/* Each item must move away from all limits in the same direction. */
static const char *take_capacity(struct restater *job, const struct row *row) {
    int64_t least = 0, most = 0;
    for (uint32_t entry = 0; entry < row->size; entry++) {
        int64_t at_lower = row->coefficients[entry] * job->lower[row_item(row, entry)];
        int64_t at_upper = row->coefficients[entry] * job->upper[row_item(row, entry)];
        least += min_i64(at_lower, at_upper);
        most += max_i64(at_lower, at_upper);
    }
    if (least > row->high || most < row->low)
        return NO_SOLUTION;
    int sign = (most > row->high) - (least < row->low);
    if (sign == 0)
        return most > row->high ? "a rule with two limits" : NULL;
    if (job->row_count == MAX_CONSTRAINTS)
        return "more than 256 rules";
    job->capacities[job->row_count].row = row;
    job->capacities[job->row_count++].sign = sign;
    for (uint32_t entry = 0; entry < row->size; entry++) {
        uint32_t item = row_item(row, entry);
        int8_t *direction = &job->restatement->directions[item];
        if (row->coefficients[entry] == 0 || job->lower[item] == job->upper[item])
            continue;
        if (*direction * sign * row->coefficients[entry] < 0)
            return "an item that helps one rule and harms another";
        *direction = sign * row->coefficients[entry] > 0 ? 1 : -1;
    }
    return NULL;
}

static const char *find_obstacle(struct restater *job) {
    const struct model *model = job->model;
    const struct row *end = model->rows + model->row_count;
    const char *obstacle = has_pairs(model) ? "pair values" : NULL;
    for (uint32_t item = 0; !obstacle && item < model->items; item++) {
        job->lower[item] = item_lower(model, item);
        job->upper[item] = item_upper(model, item);
        obstacle = job->lower[item] > job->upper[item] ? NO_SOLUTION : NULL;
    }
    for (const struct row *row = model->rows; !obstacle && row < end; row++)
        obstacle = take_bound(job, row);
    for (const struct row *row = model->rows; !obstacle && row < end; row++)
        obstacle = take_capacity(job, row);
    return obstacle || job->row_count > 0 ? obstacle : "a model with no rule that binds";
}

/* An item that is in no capacity is fixed at its best. */
static bool make_items(struct restater *job, struct error *error) {
    struct restatement *restatement = job->restatement;
    const struct objective *objective = &job->model->objectives[0];
    struct model *plain = &restatement->plain;
    uint32_t items = 0;
    bool has_counts = false;
    restatement->offset = objective->constant;
    for (uint32_t item = 0; item < job->model->items; item++) {
        int8_t direction = restatement->directions[item];
        bool starts_high = direction == 0 ? objective->values[item] > 0 : direction < 0;
        restatement->base[item] = starts_high ? job->upper[item] : job->lower[item];
        restatement->spans[item] = job->upper[item] - job->lower[item];
        restatement->offset += objective->values[item] * restatement->base[item];
        job->places[item] = direction != 0 ? items++ : NO_INDEX;
        has_counts |= direction != 0 && restatement->spans[item] > 1;
    }
    if (!model_create(plain, items, 1, error) ||
        (has_counts && !(NEW_ARRAY(plain->upper, items) || out_of_memory(error))))
        return false;
    plain->objectives[0].scale = objective->scale;
    for (uint32_t item = 0; item < job->model->items; item++) {
        if (job->places[item] == NO_INDEX)
            continue;
        plain->objectives[0].values[job->places[item]] =
            restatement->directions[item] * objective->values[item];
        if (has_counts)
            plain->upper[job->places[item]] = restatement->spans[item];
    }
    return true;
}

static bool make_row(struct restater *job, const struct row *row, int sign, struct error *error) {
    struct row *made = model_add_row(&job->restatement->plain, row->size, error);
    if (!made)
        return false;
    made->size = 0;
    made->scale = row->scale;
    made->high = sign > 0 ? row->high : -row->low;
    for (uint32_t entry = 0; entry < row->size; entry++) {
        uint32_t item = row_item(row, entry);
        made->high -= sign * row->coefficients[entry] * job->restatement->base[item];
        if (job->places[item] != NO_INDEX) {
            made->items[made->size] = job->places[item];
            made->coefficients[made->size++] = llabs(row->coefficients[entry]);
        }
    }
    return true;
}

bool restate(struct restatement *restatement, const struct model *model, struct error *error) {
    *restatement = (struct restatement){.source_items = model->items};
    struct restater job = {model, .restatement = restatement};
    struct arena arena = {0};
    bool ok = (NEW_ARRAY(restatement->base, model->items) &&
               NEW_ARRAY(restatement->spans, model->items) &&
               NEW_ARRAY(restatement->directions, model->items) &&
               NEW_IN(&arena, job.lower, model->items) && NEW_IN(&arena, job.upper, model->items) &&
               NEW_IN(&arena, job.places, model->items)) ||
              out_of_memory(error);
    if (ok && !(restatement->obstacle = find_obstacle(&job))) {
        ok = make_items(&job, error);
        for (uint32_t row = 0; ok && row < job.row_count; row++)
            ok = make_row(&job, job.capacities[row].row, job.capacities[row].sign, error);
    }
    arena_free(&arena);
    return ok;
}

void restatement_free(struct restatement *restatement) {
    model_free(&restatement->plain);
    free(restatement->base);
    free(restatement->spans);
    free(restatement->directions);
    *restatement = (struct restatement){0};
}

/* The count of `item`, for items that are asked for in rising order. */
static int64_t next_count(const struct selection *selection, uint32_t *place, uint32_t item) {
    bool is_next = *place < selection->count && selection->items[*place] == item;
    return is_next ? selection_count(selection, (*place)++) : 0;
}

static void append_count(struct selection *selection, uint32_t item, int64_t count) {
    selection->items[selection->count] = item;
    selection->counts[selection->count] = count;
    selection->count += count != 0;
}

bool restated_to_model(const struct restatement *restatement, const struct selection *plain,
                       struct selection *selection, struct error *error) {
    if (!selection_create(selection, restatement->source_items, true, error))
        return false;
    for (uint32_t item = 0, next = 0, place = 0; item < restatement->source_items; item++) {
        int8_t direction = restatement->directions[item];
        int64_t steps = direction != 0 ? next_count(plain, &place, next++) : 0;
        append_count(selection, item, restatement->base[item] + direction * steps);
    }
    return true;
}

bool restated_from_model(const struct restatement *restatement, const struct selection *selection,
                         struct selection *plain, struct error *error) {
    if (!selection_create(plain, restatement->plain.items, true, error))
        return false;
    for (uint32_t item = 0, next = 0, place = 0; item < restatement->source_items; item++) {
        int64_t count = next_count(selection, &place, item);
        if (restatement->directions[item] != 0)
            append_count(plain, next++, llabs(count - restatement->base[item]));
    }
    return true;
}

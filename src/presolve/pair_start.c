#include "presolve/pair_start.h"

#include "core/solution.h"
#include "core/sort.h"

/* Between two looks at the gains, the excess falls to this part of itself. */
static const double KEPT_EXCESS = 0.9;

/* A look visits each pair, and sorts the items. The last one drops all that is still too much. */
enum { MOST_LOOKS = 200, MOST_WORK = 200000000, WORK_FOR_ITEM = 20 };

struct dropping {
    const struct resources *resources;
    int64_t *counts;
    double *scores; /* higher for an item that should go sooner */
    uint32_t *order;
    int128 totals[MOST_RESOURCES]; /* above those at the lower bounds */
};

static void set_count(struct dropping *job, uint32_t item, int64_t count) {
    for (uint32_t i = 0; i < job->resources->count; i++)
        job->totals[i] += (int128)job->resources->at[i].weights[item] * (count - job->counts[item]);
    job->counts[item] = count;
}

static double excess_of(const struct dropping *job) {
    double excess = 0;
    for (uint32_t i = 0; i < job->resources->count; i++) {
        int128 room = job->resources->at[i].room;
        if (job->totals[i] > room)
            excess += (double)(job->totals[i] - room) / (double)(room > 0 ? room : 1);
    }
    return excess;
}

static bool order_items(struct dropping *job) {
    const struct model *model = job->resources->model;
    const struct objective *objective = &model->objectives[0];
    for (uint32_t item = 0; item < model->items; item++)
        job->scores[item] = (double)objective->values[item];
    for (size_t i = 0; i < objective->pairs.count; i++) {
        struct item_pair pair = objective->pairs.at[i];
        job->scores[pair.first] += (double)(pair.value * job->counts[pair.second]);
        job->scores[pair.second] += (double)(pair.value * job->counts[pair.first]);
    }
    for (uint32_t item = 0; item < model->items; item++)
        job->scores[item] /= -resource_use(job->resources, item);
    return order_by_score(job->order, model->items, job->scores);
}

static bool drop_items(struct dropping *job) {
    const struct model *model = job->resources->model;
    size_t work = model->objectives[0].pairs.count + (size_t)WORK_FOR_ITEM * model->items;
    size_t looks = min_u64(1 + MOST_WORK / work, MOST_LOOKS);
    for (size_t look = 1; look <= looks && excess_of(job) > 0; look++) {
        double goal = look < looks ? KEPT_EXCESS * excess_of(job) : 0;
        if (!order_items(job))
            return false;
        for (uint32_t i = 0; i < model->items && excess_of(job) > goal; i++)
            set_count(job, job->order[i], item_lower(model, job->order[i]));
    }
    return true;
}

bool drop_to_fit(const struct resources *resources, struct selection *selection,
                 struct error *error) {
    const struct model *model = resources->model;
    struct dropping job = {.resources = resources};
    struct arena arena = {0};
    bool ok = NEW_IN(&arena, job.counts, model->items) &&
              NEW_IN(&arena, job.scores, model->items) && NEW_IN(&arena, job.order, model->items);
    for (uint32_t item = 0; ok && item < model->items; item++) {
        job.counts[item] = item_lower(model, item);
        if (is_yes_or_no(model, item))
            set_count(&job, item, 1);
    }
    ok = ((ok && drop_items(&job)) || out_of_memory(error)) &&
         selection_from_counts(selection, job.counts, model->items, error);
    arena_free(&arena);
    return ok;
}

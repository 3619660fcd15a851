#include "presolve/reduced_pairs.h"

#include "core/arrays.h"

/* `places` has each item of the model's place in the programme, or NO_INDEX. */
static void reduce_pair(struct reduction *reduction, struct item_pair pair, const uint32_t *places,
                        struct pairs *pairs) {
    struct program *program = &reduction->program;
    uint32_t first = places[pair.first], second = places[pair.second];
    program->constant += pair.value * reduction->base[pair.first] * reduction->base[pair.second];
    if (first != NO_INDEX)
        program->values[first] += pair.value * reduction->base[pair.second];
    if (second != NO_INDEX)
        program->values[second] += pair.value * reduction->base[pair.first];
    if (first == NO_INDEX || second == NO_INDEX)
        return;
    if (first == second && program->upper[first] == 1)
        program->values[first] += pair.value;
    else
        pairs->at[pairs->count++] = (struct item_pair){first, second, pair.value};
}

bool reduce_with_pairs(struct reduction *reduction, struct pairs *pairs, const struct model *model,
                       struct budget *budget) {
    struct pairs all = model->objectives[0].pairs;
    uint32_t *places = NULL;
    *pairs = (struct pairs){0};
    bool ok = reduce_model(reduction, model, budget) &&
              allocated(budget, NEW_ARRAY(places, model->items) && NEW_ARRAY(pairs->at, all.count));
    if (ok && !reduction->infeasible) {
        memset(places, 0xff, model->items * sizeof *places);
        for (uint32_t item = 0; item < reduction->program.size.items; item++)
            places[reduction->origins[item]] = item;
        for (size_t i = 0; i < all.count; i++)
            reduce_pair(reduction, all.at[i], places, pairs);
    }
    free(places);
    return ok;
}

#include "io/written_pairs.h"

#include "core/pairs.h"
#include "io/row_scale.h"
#include "io/scaling.h"
#include "presolve/finish.h"

#include <math.h>

bool add_pair(struct reading *reading, struct term term, uint32_t other, bool halved) {
    struct written_pairs *pairs = &reading->pairs;
    if (!GROW_IN(&reading->arena, pairs->terms, pairs->term_room, pairs->count + 1) ||
        !GROW_IN(&reading->arena, pairs->partners, pairs->partner_room, pairs->count + 1))
        return out_of_memory(reading->error);
    pairs->terms[pairs->count] = term;
    pairs->partners[pairs->count++] = (struct pair_partner){other, halved};
    reading->is_general = true;
    return true;
}

static double size_of(const struct model *model, int64_t number, uint32_t item) {
    return fabs((double)number) * (double)max_i64(known_count(model, item), 1);
}

/* How far the objective can add up, as the limit on sums counts it, in the user's units. */
static double total_size(const struct row_scaling *scaled) {
    const struct model *model = &scaled->reading->input->model;
    const struct objective *objective = &model->objectives[0];
    const struct written_pairs *pairs = &scaled->reading->pairs;
    double of_items = fabs((double)objective->constant), of_pairs = 0;
    for (uint32_t item = 0; item < model->items; item++)
        of_items += size_of(model, objective->values[item], item);
    for (size_t i = 0; i < pairs->count; i++)
        of_pairs += size_of(model, scaled->numbers[i], pairs->terms[i].item) *
                    size_of(model, 1, pairs->partners[i].item);
    for (int place = 0; place < objective->scale.places; place++)
        of_items /= 10;
    for (int place = 0; place < scaled->scale.places; place++)
        of_pairs /= 10;
    return of_items + PAIR_HEADROOM * of_pairs;
}

/* All that the values, the pairs and their halves need, unless that is more than fits. */
static int shared_places(const struct row_scaling *scaled) {
    const struct reading *reading = scaled->reading;
    int decimals = reading->options->decimals, needed = scaled->scale.places, fitting = 0;
    for (size_t i = 0; i < reading->pairs.count; i++)
        if (reading->pairs.partners[i].halved && scaled->numbers[i] % 2 != 0)
            needed = scaled->scale.places + 1;
    needed = (int)max_i64(needed, reading->input->model.objectives[0].scale.places);
    if (decimals >= 0)
        return (int)min_i64(needed, decimals);
    double size = total_size(scaled);
    for (; fitting < DECIMAL_MAX_PLACES && 10 * size < (double)SUM_LIMIT / 2; fitting++)
        size *= 10;
    return (int)min_i64(needed, max_i64(fitting, FEWEST_AUTOMATIC_PLACES));
}

/* From so many places to those of `scale`, which notes any rounding. False if it passes 63 bits. */
static bool rescale(int64_t *number, int places, bool halved, struct scale *scale) {
    struct decimal exact = {(uint128)llabs(*number) * (halved ? 5 : 1), -places - halved,
                            .negative = *number < 0};
    int64_t below, above;
    if (!decimal_scale(&exact, scale->places, ROUND_DOWN, &below) ||
        !decimal_scale(&exact, scale->places, ROUND_UP, &above))
        return false;
    scale->rounded |= below != above;
    return decimal_scale(&exact, scale->places, ROUND_NEAREST, number);
}

static bool join_objective(struct row_scaling *scaled) {
    struct reading *reading = scaled->reading;
    struct model *model = &reading->input->model;
    struct objective *objective = &model->objectives[0];
    struct scale scale = {.places = shared_places(scaled)};
    bool fits = rescale(&objective->constant, objective->scale.places, false, &scale);
    for (uint32_t item = 0; fits && item < model->items; item++)
        fits = rescale(&objective->values[item], objective->scale.places, false, &scale);
    for (size_t i = 0; fits && i < reading->pairs.count; i++) {
        struct pair_partner partner = reading->pairs.partners[i];
        fits = rescale(&scaled->numbers[i], scaled->scale.places, partner.halved, &scale);
        objective->pairs.at[objective->pairs.count++] = (struct item_pair){
            reading->pairs.terms[i].item, partner.item, in_own_sign(objective, scaled->numbers[i])};
    }
    if (fits && scale.rounded && reading->options->decimals < 0)
        warn_user(reading->warnings,
                  "%s: the values and pair values have too many digits; rounding them to %d places",
                  reading->source->name, scale.places);
    scale.rounded |= objective->scale.rounded || scaled->scale.rounded;
    objective->scale = scaled->scale = scale;
    return fits || refuse_sum(scaled);
}

bool scale_pairs(struct reading *reading) {
    const struct written_pairs *pairs = &reading->pairs;
    struct model *model = &reading->input->model;
    struct row_scaling scaling = {
        reading, {pairs->terms, pairs->count, .origin = reading->options->pairs}, .objective = 1};
    if (pairs->count == 0)
        return true;
    if (!NEW_IN(&reading->arena, scaling.numbers, pairs->count) ||
        !NEW_ARRAY(model->objectives[0].pairs.at, pairs->count))
        return out_of_memory(reading->error);
    if (!scale_row(&scaling) || !join_objective(&scaling) || !settle_pairs(model, reading->error))
        return false;
    drop_spare_value_places(&model->objectives[0], model->items);
    return true;
}

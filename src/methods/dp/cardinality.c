#include "methods/dp/cardinality.h"

#include <math.h>

enum { MOST_PASSES = 24 };

struct open_piece {
    double value, weight;
};

/* The pieces that the relaxation leaves open, with the others decided. */
struct open_part {
    struct open_piece *entries;
    uint32_t count, fitting;
    double capacity, most_value, margin;
    struct brake brake;
};

/* The relaxation with a price on each piece, as a function of that price. */
struct priced_bound {
    double price, bound, slope;
};

/* Moves entries with a positive profit to the front, and returns how many there are. */
static uint32_t gather_profitable(const struct open_part *part, double price) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < part->count; i++) {
        struct open_piece entry = part->entries[i];
        part->entries[i] = part->entries[count];
        part->entries[count] = entry;
        count += entry.value > price;
    }
    return count;
}

struct band {
    uint32_t end;
    double weight;
};

/* Moves entries whose profit is over `ratio` times their weight to the front of first to end - 1.
 */
static struct band gather_above(struct open_piece *entries, uint32_t first, uint32_t end,
                                double price, double ratio) {
    struct band band = {first, 0};
    for (uint32_t i = first; i < end; i++) {
        struct open_piece entry = entries[i];
        entries[i] = entries[band.end];
        entries[band.end] = entry;
        band.end += entry.value - price > ratio * entry.weight;
    }
    for (uint32_t i = first; i < band.end; i++)
        band.weight += entries[i].weight;
    return band;
}

/* The ratio at which the capacity runs out, and in `taken` the pieces that fill it. Neither needs
 * to be exact: any ratio gives a true bound. */
static double critical_ratio(const struct open_part *part, double price, double *taken) {
    uint32_t first = 0, end = gather_profitable(part, price);
    double room = part->capacity;
    while (first < end) {
        struct open_piece pivot = part->entries[first + (end - first) * 3 / 7];
        double ratio = (pivot.value - price) / pivot.weight;
        struct band above = gather_above(part->entries, first, end, price, ratio * (1 + 1e-13));
        if (above.weight > room) {
            end = above.end;
            continue;
        }
        struct band level = gather_above(part->entries, above.end, end, price, ratio * (1 - 1e-13));
        room -= above.weight;
        if (level.weight > room || level.end == first) {
            *taken = above.end + (level.end - above.end) * room / fmax(level.weight, 1);
            return ratio;
        }
        room -= level.weight;
        first = level.end;
    }
    *taken = first;
    return 0;
}

static struct priced_bound relax(const struct open_part *part, double price, double count) {
    double taken, ratio = critical_ratio(part, price, &taken), size = 0;
    long double bound = ratio * part->capacity + price * count;
    for (uint32_t i = 0; i < part->count; i++) {
        struct open_piece entry = part->entries[i];
        double cost = ratio * entry.weight, profit = entry.value - price - cost;
        bound += profit > 0 ? profit : 0;
        size += cost;
    }
    size += ratio * part->capacity + fabs(price) * (part->count + count);
    double error = (part->margin + 16 * DBL_EPSILON * size) *
                   (1 + part->count * (double)(LDBL_EPSILON / DBL_EPSILON));
    return (struct priced_bound){price, (double)bound + error, count - taken};
}

/* The least bound over prices of one sign, by cutting planes: the function is convex. It stops as
 * soon as the bound is under `enough`. */
static double bound_one_case(const struct open_part *part, struct priced_bound near, double sign,
                             double count, double enough) {
    near.slope += count;
    struct priced_bound far = relax(part, sign * part->most_value, count);
    double least = fmin(near.bound, far.bound);
    for (int pass = 0; pass < MOST_PASSES && least >= enough && near.slope * sign < 0; pass++) {
        if (must_stop(part->brake))
            break;
        double price = far.price * 8;
        if (far.slope * sign >= 0) {
            price = (far.bound - near.bound + near.slope * near.price - far.slope * far.price) /
                    (near.slope - far.slope);
            if (floor(near.bound + near.slope * (price - near.price)) >= floor(least))
                break;
        }
        if (!(price * sign > 0))
            break;
        struct priced_bound sample = relax(part, price, count);
        least = fmin(least, sample.bound);
        if (far.slope * sign < 0)
            near = far, far = sample;
        else if (sample.slope * sign < 0)
            near = sample;
        else
            far = sample;
    }
    return least;
}

int64_t cardinality_bound(struct dp_context *dp, const struct problem *problem,
                          const struct split *split, int64_t best) {
    size_t size = ((size_t)problem->count + 1) * sizeof(struct open_piece);
    struct open_part part = {dp_resize(dp, NULL, 0, size), .margin = rounding_margin(problem),
                             .brake = dp->proof->brake};
    if (!part.entries)
        return INT64_MAX;
    int64_t room = problem->capacity, decided = 0;
    double allowed = allowed_loss(problem, split, best);
    for (uint32_t i = 0; i < problem->count; i++) {
        struct piece piece = problem->pieces[i];
        if (loss_if_flipped(split, piece) <= allowed) {
            part.entries[part.count++] =
                (struct open_piece){(double)piece.value, (double)piece.weight};
            part.fitting += i < split->fitting;
            part.most_value = fmax(part.most_value, (double)piece.value);
        } else if (i < split->fitting) {
            room -= piece.weight;
            decided += piece.value;
        }
    }
    part.capacity = (double)room;
    double enough = (double)(next_value(problem, best) - decided);
    struct priced_bound unpriced = relax(&part, 0, 0);
    double bound = fmax(bound_one_case(&part, unpriced, 1, part.fitting, enough),
                        bound_one_case(&part, unpriced, -1, part.fitting + 1.0, enough));
    dp_release(dp, part.entries, size);
    dp->work += 4 * (uint64_t)part.count;
    return bound < 0                                                 ? best
           : bound < 0x1p62 && (int64_t)bound <= INT64_MAX - decided ? decided + (int64_t)bound
                                                                     : INT64_MAX;
}

int64_t surplus_bound(const struct problem *problem, const struct split *split) {
    /* Only then is the relaxation of the surplus alone the same as that of the value. */
    if (split->fitting == problem->count ||
        problem->pieces[split->fitting].value < problem->pieces[split->fitting].weight)
        return split->bound;
    int64_t step = 0;
    for (uint32_t i = 0; i < problem->count; i++) {
        int64_t surplus = problem->pieces[i].value - problem->pieces[i].weight;
        step = common_divisor(step, surplus < 0 ? -surplus : surplus);
    }
    return split->bound - (split->bound - problem->capacity) % max_i64(step, 1);
}

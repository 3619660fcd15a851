/* Lifted cover cuts, in the order of Gu, Nemhauser and Savelsbergh (1998). */
#include "methods/cuts/separation.h"

enum { LONGEST_ROW = 3000, MOST_SCORE = 400 };

/* A yes-or-no item, or its absence, so that the weight is positive. */
struct literal {
    uint32_t item;
    bool absence;
    int64_t weight, score; /* in the row, and in the cut */
    double share, rounded; /* the second is exactly 0 or 1 where the share is nearly that */
};

/* The scores of the literals so far add up to at most `most`, within the `room`. */
struct lifting {
    int64_t room, most;
    int64_t reach, lightest[MOST_SCORE + 1]; /* the least weight for each score up to `reach` */
};

static int by_falling_share(const void *left, const void *right) {
    const struct literal *a = left, *b = right;
    if (a->rounded != b->rounded)
        return a->rounded < b->rounded ? 1 : -1;
    if (a->weight != b->weight)
        return a->weight < b->weight ? 1 : -1;
    return a->item < b->item ? -1 : 1;
}

/* Other items count for the least that they can. Returns 0 if no literal is fractional. */
static size_t list_literals(const struct separation *separation, uint32_t row, int sign,
                            struct literal *literals) {
    const struct domain *domain = separation->domain;
    size_t count = 0;
    bool any_fractional = false;
    FOR_ROW (entry, separation->program, row) {
        if (domain_range(domain, entry->index) != 1)
            continue;
        bool absence = sign * entry->coefficient < 0;
        double share = separation->shares[entry->index] - (double)domain->lower[entry->index];
        share = absence ? 1 - share : share;
        any_fractional |= is_fractional(share);
        literals[count++] = (struct literal){entry->index,
                                             absence,
                                             llabs(entry->coefficient),
                                             0,
                                             share,
                                             is_fractional(share) ? share : rint(share)};
    }
    spend(separation->budget, 4 * row_size(separation->program, row));
    return any_fractional ? count : 0;
}

static int64_t best_score(const struct lifting *lifting, int64_t room) {
    int64_t score = lifting->reach;
    while (score > 0 && lifting->lightest[score] > room)
        score--;
    return score;
}

/* Scores past the table's end count as its last, which is then above any `most`. */
static void include(struct lifting *lifting, const struct literal *literal) {
    int64_t reach = min_i64(lifting->reach + literal->score, MOST_SCORE);
    for (int64_t score = reach; score > 0 && literal->score > 0; score--) {
        int64_t with = lifting->lightest[max_i64(score - literal->score, 0)] + literal->weight;
        lifting->lightest[score] =
            score > lifting->reach ? with : min_i64(lifting->lightest[score], with);
    }
    lifting->reach = reach;
}

/* For a literal that was held at 0, unless it does not fit yet. */
static void lift_up(struct lifting *lifting, struct literal *literal, bool *lifted) {
    if (*lifted || literal->weight > lifting->room)
        return;
    *lifted = true;
    literal->score = lifting->most - best_score(lifting, lifting->room - literal->weight);
    include(lifting, literal);
}

/* For one that was held at 1. False if the scores outgrow the table. */
static bool lift_down(struct lifting *lifting, struct literal *literal) {
    lifting->room += literal->weight;
    literal->score = max_i64(best_score(lifting, lifting->room) - lifting->most, 0);
    lifting->most += literal->score;
    include(lifting, literal);
    return lifting->most < MOST_SCORE;
}

static void add_cover_cut(struct separation *separation, const struct literal *literals,
                          size_t count, int64_t most) {
    struct entry *entries = begin_cut(separation, count);
    size_t size = 0;
    for (const struct literal *literal = literals; entries && literal < literals + count;
         literal++) {
        if (literal->score == 0)
            continue;
        int64_t lower = separation->domain->lower[literal->item];
        int64_t coefficient = literal->absence ? -literal->score : literal->score;
        if (lower > INT32_MAX) /* the limit could overflow */
            return;
        most += coefficient * (lower + literal->absence);
        entries[size++] = (struct entry){coefficient, literal->item};
    }
    if (entries)
        row_list_commit(&separation->cuts, size, NO_LOW, most);
}

/* The literals are in order: those taken in full, the fractional ones, and those left out. */
static void lift_cover(struct separation *separation, struct literal *literals, size_t count,
                       int64_t room) {
    bool lifted[LONGEST_ROW] = {false};
    size_t held = 0, end = 0;
    int64_t weight = 0;
    while (end < count && weight <= room)
        weight += literals[end++].weight;
    if (weight <= room || literals[end - 1].rounded == 0)
        return;
    for (; held + 1 < end && literals[held].rounded == 1; held++)
        room -= literals[held].weight;
    struct lifting lifting = {.room = room};
    for (size_t i = held; i < end; i++) {
        literals[i].score = 1;
        lifted[i] = true;
        include(&lifting, &literals[i]);
    }
    if ((lifting.most = best_score(&lifting, room)) == MOST_SCORE)
        return;
    for (size_t i = end; i < count && literals[i].rounded > 0; i++)
        lift_up(&lifting, &literals[i], &lifted[i]);
    double total = 0;
    for (size_t i = held; i < count; i++)
        total += (double)literals[i].score * literals[i].share;
    if (total < (double)lifting.most + 1e-3)
        return;
    spend(separation->budget, count * (size_t)(2 * lifting.reach + 100));
    for (size_t i = 0; i < held; i++)
        if (!lift_down(&lifting, &literals[i]))
            return;
    for (size_t i = end; i < count; i++)
        lift_up(&lifting, &literals[i], &lifted[i]);
    add_cover_cut(separation, literals, count, lifting.most);
}

void separate_covers(struct separation *separation) {
    const struct program *program = separation->program;
    struct literal *literals;
    if (!allocated(separation->budget,
                   NEW_IN(&separation->arena, literals, min_u32(program->size.items, LONGEST_ROW))))
        return;
    for (uint32_t row = 0; row < separation->original_rows && !is_spent(separation->budget);
         row++) {
        const struct row_range *range = &separation->domain->rows[row];
        if (row_size(program, row) > LONGEST_ROW || range->widest < 2)
            continue;
        for (int sign = -1; sign <= 1; sign += 2) {
            bool binds =
                sign > 0 ? range->most > program->high[row] : range->least < program->low[row];
            size_t count = binds ? list_literals(separation, row, sign, literals) : 0;
            if (count < 2)
                continue;
            qsort(literals, count, sizeof *literals, by_falling_share);
            spend(separation->budget, 60 * count);
            lift_cover(separation, literals, count,
                       sign > 0 ? program->high[row] - range->least
                                : range->most - program->low[row]);
        }
    }
}

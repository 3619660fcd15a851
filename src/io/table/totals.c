#include "io/table/totals.h"

#include "core/decimal.h"

#include <math.h>

/* NaN for an empty cell. */
static double approximate(const char *cell, int *places) {
    static const double tenths[] = {1, 1e-1, 1e-2, 1e-3, 1e-4};
    struct decimal number;
    if (!cell || !decimal_scan(cell, &number))
        return NAN;
    *places = (int)max_i64(*places, decimal_places(&number));
    bool usual = number.exponent <= 0 && number.exponent > -(int)COUNT_OF(tenths);
    double size = number.digits >> 64 ? (double)number.digits : (double)(uint64_t)number.digits;
    return (number.negative ? -size : size) *
           (usual ? tenths[-number.exponent] : pow(10, number.exponent));
}

/* Numbers that are shown rounded can each be off by half a place; `loosely` allows for that. */
static bool equals(const struct running_totals *totals, const double *sums, const double *row,
                   uint32_t count, size_t items, bool loosely) {
    bool any = false;
    for (uint32_t i = 0; i < count; i++) {
        double miss = fabs(sums[i] - row[i]), size = fabs(row[i]);
        if (miss > 1e-11 * size && (!loosely || miss > size / 100 ||
                                    miss > pow(10, -totals->places[i]) * (double)(items + 1) / 2))
            return false;
        any |= size > 0;
    }
    return any;
}

/* How many items the row sums, or 0. */
static size_t items_summed(const struct running_totals *totals, const double *row, uint32_t count,
                           bool loosely) {
    const struct column_sums *tried[] = {&totals->all, &totals->group};
    for (size_t i = 0; i < COUNT_OF(tried); i++)
        if (equals(totals, tried[i]->plain, row, count, tried[i]->items, loosely) ||
            equals(totals, tried[i]->weighted, row, count, tried[i]->items, loosely))
            return tried[i]->items;
    return 0;
}

static bool tops_every_item(const struct running_totals *totals, const double *row,
                            uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        if (row[i] < totals->largest[i])
            return false;
    return totals->all.items >= 2;
}

static void add_item(struct running_totals *totals, const struct header *header, const char *row,
                     const double *numbers) {
    double copies = has_quantities(header) ? numbers[amount_count(header)] : 1;
    for (uint32_t i = 0; i < amount_count(header); i++) {
        totals->all.plain[i] += numbers[i];
        totals->group.plain[i] += numbers[i];
        totals->all.weighted[i] += copies * numbers[i];
        totals->group.weighted[i] += copies * numbers[i];
        totals->largest[i] = numbers[i] > totals->largest[i] ? numbers[i] : totals->largest[i];
        totals->first[i] = totals->first_item ? totals->first[i] : numbers[i];
    }
    totals->first_item = totals->first_item ? totals->first_item : row;
    totals->group_start = totals->group.items++ ? totals->group_start : row;
    totals->all.items++;
    totals->nameless += *row == KIND_NAMELESS;
}

static bool refuse_row(const struct reading *reading, const char *row) {
    return REFUSE_AT(reading, row,
                     "the row may be an item or a summary of others; remove it, or say which lines "
                     "are the table with --lines FIRST-LAST");
}

bool totals_judge(struct running_totals *totals, const struct header *header,
                  const struct reading *reading, const char *row, const char *const *cells,
                  bool last, bool *is_total) {
    double numbers[MAX_NUMERIC_COLUMNS] = {0};
    uint32_t count = amount_count(header);
    for (uint32_t i = 0; i < header->numeric_count; i++)
        numbers[i] = approximate(cells[i], &totals->places[i]);
    bool says = *row == KIND_SAYS_TOTAL, mentions = *row == KIND_MENTIONS_TOTAL;
    bool nameless = *row == KIND_NAMELESS && 2 * totals->nameless < totals->all.items;
    size_t summed = items_summed(totals, numbers, count, says || mentions || nameless);
    *is_total = summed >= (says ? 1 : 2) && (says || mentions || nameless);
    if (*is_total) {
        totals->group = (struct column_sums){0};
        totals->first_total = totals->first_total ? totals->first_total : row;
        return true;
    }
    /* In a small table, a third item can be the sum of two by chance. */
    if (says || (mentions && (summed || tops_every_item(totals, numbers, count))) ||
        (summed >= 2 && *row == KIND_SET_APART) || (summed >= 3 && last))
        return refuse_row(reading, row);
    if (!totals->suspect && (mentions || summed >= 3 || (summed == 2 && last)))
        totals->suspect = row;
    add_item(totals, header, row, numbers);
    return true;
}

static bool first_sums_the_rest(const struct running_totals *totals, uint32_t count) {
    double rest[MAX_NUMERIC_COLUMNS];
    for (uint32_t i = 0; i < count; i++)
        rest[i] = totals->all.plain[i] - totals->first[i];
    return totals->all.items > 2 && *totals->first_item != KIND_ITEM &&
           equals(totals, rest, totals->first, count, totals->all.items, true);
}

bool totals_finish(const struct running_totals *totals, const struct header *header,
                   const struct reading *reading) {
    if (first_sums_the_rest(totals, amount_count(header)))
        return refuse_row(reading, totals->first_item);
    if (totals->first_total && totals->group.items > 0) /* such as a mean, under the last total */
        return refuse_row(reading, totals->group_start);
    if (totals->first_total)
        warn_user(reading->warnings, "%s:%zu: rows of totals, such as this, are left out",
                  reading->source->name, source_line(reading->source, totals->first_total));
    if (totals->suspect)
        warn_user(reading->warnings, "%s:%zu: the row resembles a total, but is taken as an item",
                  reading->source->name, source_line(reading->source, totals->suspect));
    return true;
}

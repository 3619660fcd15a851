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
static bool sums_items(const struct running_totals *totals, enum total_scope scope, bool weighted,
                       bool loosely) {
    bool any = false;
    for (uint32_t i = 0; i < totals->header->amount_count; i++) {
        const struct column_totals *column = &totals->columns[i];
        double sum = weighted ? column->weighted[scope] : column->plain[scope];
        double miss = fabs(sum - column->number), size = fabs(column->number);
        if (miss > 1e-11 * size &&
            (!loosely || miss > size / 100 ||
             miss > pow(10, -column->places) * (double)(totals->items[scope] + 1) / 2))
            return false;
        any |= size > 0;
    }
    return any;
}

/* How many items the row at hand sums, or 0. */
static size_t items_summed(const struct running_totals *totals, bool loosely) {
    for (enum total_scope scope = 0; scope < SCOPE_COUNT; scope++)
        if (sums_items(totals, scope, false, loosely) || sums_items(totals, scope, true, loosely))
            return totals->items[scope];
    return 0;
}

static bool tops_every_item(const struct running_totals *totals) {
    for (uint32_t i = 0; i < totals->header->amount_count; i++)
        if (totals->columns[i].number < totals->columns[i].largest)
            return false;
    return totals->items[SCOPE_ALL] >= 2;
}

static void add_item(struct running_totals *totals, const char *row) {
    const struct header *header = totals->header;
    double copies =
        header->quantity_column != NO_COLUMN ? totals->columns[header->amount_count].number : 1;
    for (uint32_t i = 0; i < header->amount_count; i++) {
        struct column_totals *column = &totals->columns[i];
        double number = isnan(column->number) ? 0 : column->number;
        for (enum total_scope scope = 0; scope < SCOPE_COUNT; scope++) {
            column->plain[scope] += number;
            column->weighted[scope] += copies * number;
        }
        column->largest = number > column->largest ? number : column->largest;
        column->first = totals->first_item ? column->first : column->number;
    }
    totals->first_item = totals->first_item ? totals->first_item : row;
    totals->group_start = totals->items[SCOPE_GROUP]++ ? totals->group_start : row;
    totals->items[SCOPE_ALL]++;
    totals->nameless += *row == KIND_NAMELESS;
}

static void end_group(struct running_totals *totals, const char *row) {
    for (uint32_t i = 0; i < totals->header->amount_count; i++)
        totals->columns[i].plain[SCOPE_GROUP] = totals->columns[i].weighted[SCOPE_GROUP] = 0;
    totals->items[SCOPE_GROUP] = 0;
    totals->first_total = totals->first_total ? totals->first_total : row;
}

static bool refuse_row(const struct running_totals *totals, const char *row) {
    return FAIL_AT(totals->staged, row, totals->error,
                   "the row may be an item or a summary of others; remove it, or %s",
                   totals->header->totals == TOTALS_ANYWHERE
                       ? "say which lines are the table with --lines FIRST-LAST"
                       : "give it another name");
}

bool totals_judge(struct running_totals *totals, const char *row, const char *const *cells,
                  bool last, bool *is_total) {
    const struct header *header = totals->header;
    *is_total = false;
    if (header->totals == TOTALS_NOWHERE)
        return true;
    for (uint32_t i = 0; i < header->numeric_count; i++)
        totals->columns[i].number = approximate(cells[i], &totals->columns[i].places);
    bool says = *row == KIND_SAYS_TOTAL, mentions = *row == KIND_MENTIONS_TOTAL;
    bool nameless = *row == KIND_NAMELESS && 2 * totals->nameless < totals->items[SCOPE_ALL];
    bool trusted = *row == KIND_ITEM && header->totals == TOTALS_IF_SET_APART;
    size_t summed = trusted ? 0 : items_summed(totals, says || mentions || nameless);
    *is_total = summed >= (says ? 1 : 2) && (says || mentions || nameless);
    if (*is_total && header->source->has_only_rows)
        return FAIL_AT(totals->staged, row, totals->error,
                       "the row is a total of the others; remove it");
    if (*is_total) {
        end_group(totals, row);
        return true;
    }
    /* In a small table, a third item can be the sum of two by chance. */
    if (says || (mentions && (summed || tops_every_item(totals))) ||
        (summed >= 2 && *row == KIND_SET_APART) || (summed >= 3 && last))
        return refuse_row(totals, row);
    if (!totals->suspect && (mentions || summed >= 3 || (summed == 2 && last)))
        totals->suspect = row;
    add_item(totals, row);
    return true;
}

/* Puts the first item in the place of the row at hand, and takes it out of the sums. */
static bool first_sums_the_rest(struct running_totals *totals) {
    for (uint32_t i = 0; i < totals->header->amount_count; i++) {
        struct column_totals *column = &totals->columns[i];
        column->number = column->first;
        column->plain[SCOPE_ALL] -= column->first;
    }
    return totals->items[SCOPE_ALL] > 2 && *totals->first_item != KIND_ITEM &&
           sums_items(totals, SCOPE_ALL, false, true);
}

bool totals_finish(struct running_totals *totals, const struct warnings *warnings) {
    const struct source *staged = totals->staged;
    if (first_sums_the_rest(totals))
        return refuse_row(totals, totals->first_item);
    if (totals->first_total && totals->items[SCOPE_GROUP] > 0) /* such as a mean, under the last */
        return refuse_row(totals, totals->group_start);
    if (totals->first_total)
        warn_user(warnings, "%s:%zu: rows of totals, such as this, are left out", staged->name,
                  source_line(staged, totals->first_total));
    if (totals->suspect)
        warn_user(warnings, "%s:%zu: the row resembles a total, but is taken as an item",
                  staged->name, source_line(staged, totals->suspect));
    return true;
}

#include "io/row_scale.h"

#include "core/reading_change.h"
#include "io/float_noise.h"
#include "presolve/finish.h"

#include <limits.h>
#include <stdarg.h>
#include <stdio.h>

enum { MOST_ROUNDING_WARNINGS = 5, PREFETCHED_TERMS = 64, PLACE_SIZE = 512, REMARK_SIZE = 256 };

/* One try at a scale. */
struct places {
    int count;
    bool drops_noise;
    bool is_last;       /* no fewer will be tried */
    bool rounds_inward; /* the limits, which changes no solution while the terms are exact */
};

static bool in_source(const struct source *source, const char *at) {
    return (uintptr_t)at - (uintptr_t)source->text <= source->size;
}

static const char *place_of(const struct row_scaling *scaling, const char *number,
                            char place[PLACE_SIZE]) {
    const struct source *source = scaling->reading->source;
    const char *at = in_source(source, number) ? number : scaling->written.origin;
    if (!in_source(source, at))
        return at ? at : source->name;
    snprintf(place, PLACE_SIZE, "%s:%zu", source->name, source_line(source, at));
    return place;
}

static int number_length(const char *text) {
    struct decimal number;
    return (int)min_i64(decimal_scan(text, &number) - text, 40);
}

bool refuse_row(const struct row_scaling *scaling, const char *number, const char *format, ...) {
    char place[PLACE_SIZE], cause[REMARK_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    return FAIL(scaling->reading->error, ERROR_INPUT, "%s: %s", place_of(scaling, number, place),
                cause);
}

static const char *plural_name(const struct row_scaling *scaling) {
    return scaling->objective ? "values" : "weights";
}

static const char *rounding_hint(int places) {
    return places > 0 ? "; --decimals D rounds to fewer places" : "";
}

static bool refuse_sum_at(const struct row_scaling *scaling, const char *number, int places) {
    if (scaling->objective && scaling->reading->input->model.objective_count > 1)
        return refuse_row(scaling, number, "the values of objective %u add up past 62 bits%s",
                          scaling->objective, rounding_hint(places));
    return refuse_row(scaling, number, "the %s add up past 64 bits at %d decimal places%s",
                      plural_name(scaling), places, rounding_hint(places));
}

bool refuse_sum(const struct row_scaling *scaling) {
    return refuse_sum_at(scaling, scaling->written.origin, scaling->scale.places);
}

static inline struct term term_at(const struct row_scaling *scaling, size_t i) {
    return scaling->is_column ? (struct term){scaling->cells[i], (uint32_t)i, false}
                              : scaling->written.terms[i];
}

static inline bool scale_number(const char *text, struct places places, enum rounding rounding,
                                int64_t *scaled) {
    struct decimal number;
    if (!decimal_scan(text, &number))
        return false;
    if (places.count == 0 && number.exponent == 0 && !number.negative) { /* as most are */
        *scaled = (int64_t)number.digits;
        return number.digits <= INT64_MAX;
    }
    if (places.drops_noise)
        drop_float_noise(&number);
    return decimal_scale(&number, places.count, rounding, scaled);
}

/* The steps of a try return the number at which something grows too large, or NULL. */
static const char *scale_limits(struct row_scaling *scaling, struct places places) {
    const struct written_row *row = &scaling->written;
    bool inward = places.rounds_inward;
    scaling->low = NO_LOW;
    scaling->high = NO_HIGH;
    if (row->low &&
        !scale_number(row->low, places, inward ? ROUND_UP : ROUND_NEAREST, &scaling->low))
        return row->low;
    if (row->high &&
        !scale_number(row->high, places, inward ? ROUND_DOWN : ROUND_NEAREST, &scaling->high))
        return row->high;
    if (!row->range)
        return NULL;
    int64_t range, *other = row->low ? &scaling->high : &scaling->low;
    *other = row->low ? scaling->low : scaling->high;
    bool fits = scale_number(row->range, places, ROUND_NEAREST, &range) &&
                add_within_63_bits(other, row->low ? llabs(range) : -llabs(range));
    return fits ? NULL : row->range;
}

static bool add_constant(struct row_scaling *scaling, int64_t constant) {
    const struct written_row *row = &scaling->written;
    if (scaling->objective)
        return add_within_63_bits(&scaling->constant, constant);
    return (!(row->low || row->range) || add_within_63_bits(&scaling->low, -constant)) &&
           (!(row->high || row->range) || add_within_63_bits(&scaling->high, -constant));
}

static const char *scale_terms(struct row_scaling *scaling, struct places places) {
    scaling->constant = 0;
    for (size_t i = 0; i < scaling->written.count; i++) {
        struct term term = term_at(scaling, i);
        int64_t *number = &scaling->numbers[i];
        if (!scale_number(term.number, places, ROUND_NEAREST, number))
            return term.number;
        *number = term.negated ? -*number : *number;
        if (term.item == CONSTANT_TERM && !add_constant(scaling, *number))
            return term.number;
    }
    return NULL;
}

static int64_t copies_within(const struct row_scaling *scaling, uint32_t item, int64_t each) {
    const int64_t *counts = scaling->reading->counts;
    if (item == CONSTANT_TERM)
        return 0;
    if (!counts)
        return each <= scaling->high;
    return !scaling->objective && each > 0 ? min_i64(counts[item], scaling->high / each)
                                           : counts[item];
}

/* Numbers that no solution can hold (negative values, weights over the capacity) stay out of the
 * sum. But the sizes of one objective among several must add up within 62 bits. */
static const char *check_knapsack_sum(const struct row_scaling *scaling) {
    bool among_several = scaling->objective && scaling->reading->input->model.objective_count > 1;
    int64_t sum = among_several ? INT64_MAX - INT64_MAX / 2 : 0;
    for (size_t i = 0; i < scaling->written.count; i++) {
        struct term term = term_at(scaling, i);
        int64_t total, size = among_several ? llabs(scaling->numbers[i]) : scaling->numbers[i];
        if (size > 0 &&
            (__builtin_mul_overflow(size, copies_within(scaling, term.item, size), &total) ||
             __builtin_add_overflow(sum, total, &sum)))
            return term.number;
    }
    return NULL;
}

int64_t known_count(const struct model *model, uint32_t item) {
    int64_t lower = item_lower(model, item), upper = item_upper(model, item);
    return max_i64(lower == NO_LOW ? 0 : llabs(lower), upper == NO_HIGH ? 0 : llabs(upper));
}

static int64_t largest_count(const struct reading *reading, uint32_t item) {
    return max_i64(
        reading->counts ? reading->counts[item] : known_count(&reading->input->model, item), 1);
}

static const char *check_general_sum(const struct row_scaling *scaling) {
    uint128 sum = 0;
    for (size_t i = 0; i < scaling->written.count; i++) {
        struct term term = term_at(scaling, i);
        int64_t count = term.item == CONSTANT_TERM ? scaling->objective != 0
                                                   : largest_count(scaling->reading, term.item);
        sum += (uint128)llabs(scaling->numbers[i]) * (uint64_t)count;
        if (sum >= SUM_LIMIT)
            return term.number;
    }
    return NULL;
}

/* Where no rounding can help a general model, input_finish may yet find tighter bounds. */
static const char *try_places(struct row_scaling *scaling, struct places places) {
    const char *number = scale_limits(scaling, places);
    if (number || (number = scale_terms(scaling, places)))
        return number;
    /* A sweep may lift the capacity that keeps a knapsack's sums small. */
    if (!scaling->reading->is_general && (!scaling->reading->options->sweep || places.is_last))
        return check_knapsack_sum(scaling);
    return places.is_last ? NULL : check_general_sum(scaling);
}

static bool refuse_overflow(const struct row_scaling *scaling, const char *number,
                            struct places places) {
    int64_t alone;
    if (scale_number(number, places, ROUND_NEAREST, &alone))
        return refuse_sum_at(scaling, number, places.count);
    return refuse_row(scaling, number, "%.*s passes 64 bits at %d decimal places%s",
                      number_length(number), number, places.count, rounding_hint(places.count));
}

static void warn_of_number(const struct row_scaling *scaling, const char *number,
                           const char *remark) {
    struct reading *reading = scaling->reading;
    char place[PLACE_SIZE];
    if (!reading->warnings || reading->rounding_warnings > MOST_ROUNDING_WARNINGS)
        return;
    if (reading->rounding_warnings++ == MOST_ROUNDING_WARNINGS)
        warn_user(reading->warnings,
                  "%s: more rows are rounded or have noise, as the result records",
                  reading->source->name);
    else
        warn_user(reading->warnings, "%s: %.*s %s", place_of(scaling, number, place),
                  number_length(number), number, remark);
}

/* Three times 0.3333333333333333 is not 1 here, as it is within a MIP solver's tolerance. */
static void warn_of_cut_fraction(const struct row_scaling *scaling, const char *text,
                                 const struct decimal *number) {
    struct reading *reading = scaling->reading;
    char place[PLACE_SIZE];
    if (scaling->objective || !reading->warnings || reading->has_cut_fraction ||
        !is_cut_fraction(number))
        return;
    reading->has_cut_fraction = true;
    warn_user(reading->warnings,
              "%s: %.*s is taken as written, with no tolerance; if it stands for a fraction, "
              "multiply the rule by the denominator",
              place_of(scaling, text, place), number_length(text), text);
}

static void note_number(struct row_scaling *scaling, const char *text) {
    struct decimal number;
    if (!text || !decimal_scan(text, &number) || (number.exponent >= 0 && !number.cut))
        return;
    note_digits(&scaling->digits, text, &number);
    warn_of_cut_fraction(scaling, text, &number);
}

/* Returns the digits of all but the limits that could be rounded inward. */
static struct digits note_numbers(struct row_scaling *scaling) {
    const struct written_row *row = &scaling->written;
    if (scaling->is_column)
        return scaling->digits;
    for (size_t first = 0; first < row->count; first += PREFETCHED_TERMS) {
        size_t end = min_u64(first + PREFETCHED_TERMS, row->count);
        for (size_t i = first; i < end; i++) /* MPS spreads a row over the whole file */
            __builtin_prefetch(row->terms[i].number);
        for (size_t i = first; i < end; i++)
            note_number(scaling, row->terms[i].number);
    }
    struct digits of_terms = scaling->digits;
    note_number(scaling, row->low);
    note_number(scaling, row->high == row->low ? NULL : row->high);
    note_number(scaling, row->range);
    return row->range ? scaling->digits : of_terms;
}

static void report_changes(struct row_scaling *scaling, struct places places,
                           struct precision needed) {
    struct reading *reading = scaling->reading;
    bool rounded = places.count < needed.places && !places.rounds_inward;
    scaling->scale = (struct scale){places.count, places.drops_noise || rounded};
    if (rounded && reading->options->decimals < 0) {
        char remark[REMARK_SIZE];
        snprintf(remark, sizeof remark, "has too many digits; rounding the %s to %d places",
                 plural_name(scaling), places.count);
        warn_of_number(scaling, needed.cell, remark);
    } else if (places.drops_noise) {
        warn_of_number(scaling, scaling->digits.first_noisy,
                       "ends in float noise, which is dropped; --decimals exact keeps it");
    }
    reading->input->noisy_count += places.drops_noise ? scaling->digits.noisy_count : 0;
    reading->changes |= places.drops_noise ? CHANGE_FLOAT_NOISE : 0;
}

bool scale_row(struct row_scaling *scaling) {
    struct reading *reading = scaling->reading;
    int decimals = reading->options->decimals;
    bool automatic = decimals < 0;
    if (!source_goes_on(reading->source, reading->error))
        return false;
    struct digits of_terms = note_numbers(scaling);
    bool drops_noise = decimals == AUTOMATIC_DECIMALS && scaling->digits.noisy_count > 0;
    struct precision needed = places_needed(&scaling->digits, drops_noise);
    int exact = automatic ? places_needed(&of_terms, drops_noise).places : INT_MAX;
    struct places places = {(int)min_i64(needed.places, automatic ? DECIMAL_MAX_PLACES : decimals),
                            .drops_noise = drops_noise};
    for (;; places.count--) {
        places.is_last = !automatic || places.count <= min_i64(FEWEST_AUTOMATIC_PLACES, exact);
        places.rounds_inward = places.count >= exact;
        const char *number = try_places(scaling, places);
        if (!number)
            break;
        if (places.is_last)
            return refuse_overflow(scaling, number, places);
    }
    report_changes(scaling, places, needed);
    for (size_t i = 0; reading->counts && !reading->is_general && i < scaling->written.count; i++) {
        uint32_t item = term_at(scaling, i).item;
        if (item != CONSTANT_TERM)
            reading->counts[item] = copies_within(scaling, item, scaling->numbers[i]);
    }
    return true;
}

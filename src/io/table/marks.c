#include "io/table/marks.h"

#include "core/decimal.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void sight(struct sighting *sighting, const char *cell, const char *row) {
    if (sighting->row)
        return;
    sighting->row = row;
    snprintf(sighting->cell, sizeof sighting->cell, "%s", cell);
}

bool evidence_add(struct evidence *evidence, const struct numeral *numeral, const char *cell,
                  const char *row) {
    size_t length = (size_t)(numeral->end - numeral->digits);
    if (numeral->only_mark) {
        evidence->doubtful_marks_differ |=
            evidence->doubtful.row && evidence->doubtful_mark != numeral->only_mark;
        evidence->doubtful_mark = numeral->only_mark;
        evidence->doubtful_ends_in_zero |= numeral->end[-1] == '0';
        evidence->doubtful_has_fraction |= memcmp(numeral->end - 3, "000", 3) != 0;
        char digits[16];
        *numeral_write(numeral, numeral->only_mark == '.' ? MARK_COMMA : MARK_POINT, digits) = '\0';
        uint64_t amount = strtoull(digits + numeral->negative, NULL, 10);
        evidence->doubtful_least =
            evidence->doubtful.row ? min_u64(evidence->doubtful_least, amount) : amount;
        evidence->doubtful_sum += amount;
        sight(&evidence->doubtful, cell, row);
    } else if (numeral->by_point != numeral->by_comma) {
        sight(numeral->by_point ? &evidence->point : &evidence->comma, cell, row);
    } else {
        evidence->has_whole = true;
        evidence->has_hundreds |= length == 3;
        evidence->has_thousands |= length > 3;
    }
    if (!*evidence->currency)
        memcpy(evidence->currency, numeral->currency, CURRENCY_SIZE);
    return !*numeral->currency || strcmp(evidence->currency, numeral->currency) == 0;
}

static enum decimal_mark shown_mark(bool point, bool comma) {
    return point == comma ? MARK_AUTO : point ? MARK_POINT : MARK_COMMA;
}

/* What the table as a whole says, for a column in which every mark is like that of 1,234. */
struct context {
    enum decimal_mark custom;
    bool has_custom;
    enum decimal_mark of_used_columns; /* MARK_AUTO if they show none, or both */
    bool used_columns_clash;
    bool custom_is_shown, other_is_shown; /* by any cell; an unused one may be a code such as 1.2 */
    bool capacity_is_in_thousands;
};

/* As decimals all of those weights together would fit, and as thousands some still would. */
static bool suits_thousands(const struct evidence *seen, const char *capacity) {
    struct decimal number;
    int64_t whole;
    return seen->doubtful.row && decimal_scan(capacity, &number) &&
           decimal_scale(&number, 0, ROUND_NEAREST, &whole) &&
           (uint64_t)whole >= max_u64(seen->doubtful_least, seen->doubtful_sum / 1000);
}

static struct context context_of(const struct header *header, const struct table_evidence *table,
                                 const struct column *columns) {
    bool by_comma = header->delimiter == ';', point = false, comma = false, thousands = false;
    for (uint32_t i = 0; i < header->numeric_count; i++) {
        point |= table->columns[i].point.row != NULL;
        comma |= table->columns[i].comma.row != NULL;
        thousands |=
            i < header->weight_count && suits_thousands(&table->columns[i], columns[i].capacity);
    }
    return (struct context){
        .custom = by_comma ? MARK_COMMA : MARK_POINT,
        .has_custom = by_comma || header->delimiter == ',',
        .of_used_columns = shown_mark(point, comma),
        .used_columns_clash = point && comma,
        .custom_is_shown = by_comma ? table->any_comma : table->any_point,
        .other_is_shown = by_comma ? table->any_point : table->any_comma,
        .capacity_is_in_thousands = thousands,
    };
}

/* Hints only ever back the custom or cast doubt on it; none overturns it. A sheet that showed 1.2
 * as 1.200 would show 950 as 950.000, and money has two places. */
static enum decimal_mark doubtful_mark(const struct evidence *seen, const struct context *context,
                                       bool is_quantity) {
    enum decimal_mark as_decimals = seen->doubtful_mark == '.' ? MARK_POINT : MARK_COMMA;
    bool money = *seen->currency, padded = seen->doubtful_ends_in_zero && !seen->has_thousands;
    if (seen->doubtful_marks_differ || context->used_columns_clash)
        return context->of_used_columns;
    if (context->of_used_columns) {
        bool odd = as_decimals == context->of_used_columns && as_decimals != context->custom;
        return odd && (money || (padded && seen->has_hundreds)) ? MARK_AUTO
                                                                : context->of_used_columns;
    }
    if (as_decimals == context->custom) {
        bool hinted =
            seen->has_whole || context->other_is_shown || context->capacity_is_in_thousands;
        bool mixed = !context->has_custom && seen->has_hundreds && !seen->has_thousands;
        return money || mixed || (padded && hinted) ? MARK_AUTO : context->custom;
    }
    bool backed = context->custom_is_shown || context->capacity_is_in_thousands ||
                  (context->custom == MARK_POINT && padded && seen->has_hundreds);
    return money || (is_quantity && seen->doubtful_has_fraction) || (context->has_custom && backed)
               ? context->custom
               : MARK_AUTO;
}

/* Whoever writes 12.000,00 in the table may well type 20.000 for the capacity. */
static bool check_capacity(const char *capacity, enum decimal_mark mark, struct error *error) {
    size_t whole = strspn(capacity, "0123456789"), length = strcspn(capacity, ",");
    bool doubtful = mark == MARK_COMMA && *capacity != '0' && whole >= 1 && whole <= 3 &&
                    capacity[whole] == '.' && length == whole + 4 && capacity[length - 1] == '0';
    return !doubtful || FAIL(error, ERROR_INPUT,
                             "--capacity: %.*s could have decimals or thousands; write thousands "
                             "with no separator, or decimals with no final zero",
                             (int)length, capacity);
}

static bool check_consistent(const struct source *source, const struct evidence *seen,
                             enum decimal_mark given, struct error *error) {
    const struct sighting *against = given == MARK_POINT ? &seen->comma : &seen->point;
    if (given && against->row)
        return FAIL_AT(source, against->row, error,
                       "\"%s\" is not a number with the --decimal-mark that was given",
                       against->cell);
    return !(seen->point.row && seen->comma.row) ||
           FAIL_AT(source, seen->comma.row, error,
                   "\"%s\" has its marks the other way round from \"%s\" on line %zu; write the "
                   "column in one way",
                   seen->comma.cell, seen->point.cell, source_line(source, seen->point.row));
}

bool marks_decide(const struct reading *reading, const struct header *header,
                  const struct table_evidence *evidence, const struct column *columns,
                  enum decimal_mark *marks, struct error *error) {
    const struct source *source = reading->source;
    enum decimal_mark given = reading->options->decimal_mark;
    struct context context = context_of(header, evidence, columns);
    for (uint32_t column = 0; column < header->numeric_count; column++) {
        const struct evidence *seen = &evidence->columns[column];
        enum decimal_mark shown = given ? given : shown_mark(seen->point.row, seen->comma.row);
        if (!check_consistent(source, seen, given, error))
            return false;
        marks[column] = shown ? shown
                        : seen->doubtful.row
                            ? doubtful_mark(seen, &context, column == amount_count(header))
                        : context.of_used_columns == MARK_COMMA ? MARK_COMMA
                                                                : MARK_POINT;
        if (!marks[column])
            return FAIL_AT(source, seen->doubtful.row, error,
                           "\"%s\" in column \"%.40s\" could have decimals or thousands; settle it "
                           "with --decimal-mark point or --decimal-mark comma",
                           seen->doubtful.cell, numeric_name(header, column));
        bool is_plain =
            header->delimiter == ',' && seen->doubtful_mark == '.' && !seen->doubtful_ends_in_zero;
        if (!shown && seen->doubtful.row && !context.of_used_columns && !is_plain)
            warn_user(reading->warnings, "%s:%zu: reading \"%s\" with --decimal-mark %s",
                      source->name, source_line(source, seen->doubtful.row), seen->doubtful.cell,
                      marks[column] == MARK_POINT ? "point" : "comma");
        if (column < header->weight_count &&
            !check_capacity(columns[column].capacity, marks[column], error))
            return false;
    }
    return true;
}

#include "io/table/marks.h"

#include <stdio.h>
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
        sight(&evidence->doubtful, cell, row);
    } else if (numeral->by_point != numeral->by_comma) {
        sight(numeral->by_point ? &evidence->point : &evidence->comma, cell, row);
    } else {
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

/* For a column in which every mark is like that of 1,234, in a file that shows no other. */
static enum decimal_mark customary_mark(const struct evidence *seen, char delimiter,
                                        bool is_quantity, bool is_backed) {
    enum decimal_mark custom = delimiter == ';' ? MARK_COMMA : MARK_POINT;
    bool has_custom = delimiter == ';' || delimiter == ',';
    /* A sheet that showed 1.2 as 1.200 would show 950 as 950.000; and money has two places. */
    bool looks_grouped =
        seen->has_hundreds && !seen->has_thousands && (seen->doubtful_ends_in_zero || !has_custom);
    if (seen->doubtful_marks_differ)
        return MARK_AUTO;
    if (seen->doubtful_mark == (custom == MARK_COMMA ? ',' : '.'))
        return looks_grouped || *seen->currency ? MARK_AUTO : custom;
    bool surely_grouped = *seen->currency || (is_quantity && seen->doubtful_has_fraction) ||
                          (looks_grouped && delimiter == ',') || (is_backed && has_custom);
    return surely_grouped ? custom : MARK_AUTO;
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

bool marks_decide(const struct source *source, const struct header *header,
                  const struct table_evidence *table, enum decimal_mark given,
                  const struct warnings *warnings, enum decimal_mark *marks, struct error *error) {
    const struct evidence *evidence = table->columns;
    bool any_point = false, any_comma = false;
    for (const struct evidence *seen = evidence; seen < evidence + header->numeric_count; seen++) {
        if (!check_consistent(source, seen, given, error))
            return false;
        any_point |= seen->point.row != NULL;
        any_comma |= seen->comma.row != NULL;
    }
    for (uint32_t column = 0; column < header->numeric_count; column++) {
        const struct evidence *seen = &evidence[column];
        enum decimal_mark *mark = &marks[column];
        *mark = given ? given : shown_mark(seen->point.row, seen->comma.row);
        if (!*mark)
            *mark = seen->doubtful.row ? shown_mark(any_point, any_comma) : MARK_POINT;
        if (*mark)
            continue;
        bool is_quantity = column == header->weight_count + header->value_count;
        if (!any_point)
            *mark = customary_mark(seen, header->delimiter, is_quantity, table->custom_is_backed);
        if (!*mark)
            return FAIL_AT(source, seen->doubtful.row, error,
                           "\"%s\" in column \"%.40s\" could have decimals or thousands; settle it "
                           "with --decimal-mark point or --decimal-mark comma",
                           seen->doubtful.cell, numeric_name(header, column));
        if (header->delimiter != ',' || seen->doubtful_mark == ',')
            warn_user(warnings, "%s:%zu: reading \"%s\" with --decimal-mark %s", source->name,
                      source_line(source, seen->doubtful.row), seen->doubtful.cell,
                      *mark == MARK_POINT ? "point" : "comma");
    }
    return true;
}

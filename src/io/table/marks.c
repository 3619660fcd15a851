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
    if (numeral->only_mark) {
        evidence->doubtful_marks_differ |=
            evidence->doubtful.row && evidence->doubtful_mark != numeral->only_mark;
        evidence->doubtful_mark = numeral->only_mark;
        evidence->doubtful_ends_in_zero |= numeral->end[-1] == '0';
        sight(&evidence->doubtful, cell, row);
    } else if (numeral->by_point != numeral->by_comma) {
        sight(numeral->by_point ? &evidence->point : &evidence->comma, cell, row);
    }
    if (!*evidence->currency)
        memcpy(evidence->currency, numeral->currency, CURRENCY_SIZE);
    return !*numeral->currency || strcmp(evidence->currency, numeral->currency) == 0;
}

static enum decimal_mark shown_mark(bool point, bool comma) {
    return point == comma ? MARK_AUTO : point ? MARK_POINT : MARK_COMMA;
}

/* Only the customary mark is settled: scripts write 1.234 between semicolons too, for decimals. */
static enum decimal_mark customary_mark(const struct evidence *seen, char delimiter) {
    if (seen->doubtful_marks_differ)
        return MARK_AUTO;
    return shown_mark(delimiter == ',' && seen->doubtful_mark == '.',
                      delimiter == ';' && seen->doubtful_mark == ',');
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

/* Decimals seldom end in a zero, and round thousands always do. */
static void warn_of_decimals(const struct reading *reading, const struct evidence *seen,
                             enum decimal_mark mark) {
    if (seen->doubtful_ends_in_zero && seen->doubtful_mark == (mark == MARK_POINT ? '.' : ','))
        warn_user(reading->warnings, "%s:%zu: reading \"%s\" with --decimal-mark %s",
                  reading->source->name, source_line(reading->source, seen->doubtful.row),
                  seen->doubtful.cell, mark == MARK_POINT ? "point" : "comma");
}

bool marks_decide(const struct reading *reading, const struct header *header,
                  const struct evidence *evidence, const struct column *columns,
                  enum decimal_mark *marks, struct error *error) {
    const struct source *source = reading->source;
    enum decimal_mark given = reading->options->decimal_mark;
    bool point = false, comma = false;
    for (uint32_t column = 0; column < header->numeric_count; column++) {
        point |= evidence[column].point.row != NULL;
        comma |= evidence[column].comma.row != NULL;
    }
    for (uint32_t column = 0; column < header->numeric_count; column++) {
        const struct evidence *seen = &evidence[column];
        if (!check_consistent(source, seen, given, error))
            return false;
        enum decimal_mark own = given ? given : shown_mark(seen->point.row, seen->comma.row);
        enum decimal_mark mark = own              ? own
                                 : point || comma ? shown_mark(point, comma)
                                                  : customary_mark(seen, header->delimiter);
        if (!mark && seen->doubtful.row)
            return FAIL_AT(source, seen->doubtful.row, error,
                           "\"%s\" in column \"%.40s\" could have decimals or thousands; settle it "
                           "with --decimal-mark point or --decimal-mark comma",
                           seen->doubtful.cell, numeric_name(header, column));
        marks[column] = mark ? mark : MARK_POINT;
        if (!own)
            warn_of_decimals(reading, seen, mark);
        if (column < header->weight_count &&
            !check_capacity(columns[column].capacity, marks[column], error))
            return false;
    }
    return true;
}

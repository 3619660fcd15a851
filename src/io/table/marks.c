#include "io/table/marks.h"

#include <stdio.h>
#include <string.h>

static void note_first(struct cell_example *example, const char *cell, const char *row) {
    if (example->row)
        return;
    example->row = row;
    snprintf(example->cell, sizeof example->cell, "%s", cell);
}

bool marks_observe(struct column_marks *column, const struct numeral *numeral, const char *cell,
                   const struct rows *row, struct error *error) {
    if (numeral->only_mark) {
        column->doubtful_marks_differ |=
            column->doubtful.row && column->doubtful_mark != numeral->only_mark;
        column->doubtful_mark = numeral->only_mark;
        column->doubtful_ends_in_zero |= numeral->end[-1] == '0';
        note_first(&column->doubtful, cell, row->place.at);
    } else if (numeral->by_point != numeral->by_comma) {
        note_first(numeral->by_point ? &column->point : &column->comma, cell, row->place.at);
    }
    if (!*column->currency)
        memcpy(column->currency, numeral->currency, CURRENCY_SIZE);
    return !*numeral->currency || strcmp(column->currency, numeral->currency) == 0 ||
           FAIL_IN_ROW(row, error,
                       "\"%.40s\" is in another currency than the %s of column \"%.40s\"", cell,
                       column->currency, column->title);
}

static enum decimal_mark shown_mark(bool point, bool comma) {
    return point == comma ? MARK_AUTO : point ? MARK_POINT : MARK_COMMA;
}

/* 1.234 between commas and 1,234 between semicolons are decimals. The opposite is not taken for
 * thousands, as scripts also write decimals with a point between semicolons. */
static enum decimal_mark customary_mark(const struct column_marks *seen, char delimiter) {
    if (seen->doubtful_marks_differ)
        return MARK_AUTO;
    return shown_mark(delimiter == ',' && seen->doubtful_mark == '.',
                      delimiter == ';' && seen->doubtful_mark == ',');
}

static bool check_consistent(const struct source *source, const struct column_marks *seen,
                             struct mark_choice choice, struct error *error) {
    const struct cell_example *against = choice.given == MARK_POINT ? &seen->comma : &seen->point;
    if (choice.given && against->row)
        return FAIL_AT(source, against->row, error,
                       "\"%s\" is not a number with the %s that was given", against->cell,
                       choice.option);
    return !(seen->point.row && seen->comma.row) ||
           FAIL_AT(source, seen->comma.row, error,
                   "\"%s\" has its marks the other way round from \"%s\" on line %zu; write the "
                   "column in one way",
                   seen->comma.cell, seen->point.cell, source_line(source, seen->point.row));
}

static bool refuse_doubtful(const struct source *source, const struct column_marks *seen,
                            const char *option, struct error *error) {
    char cure[128] = "write thousands with no separator";
    if (option)
        snprintf(cure, sizeof cure, "settle it with %s point or %s comma", option, option);
    return FAIL_AT(source, seen->doubtful.row, error,
                   "\"%s\" in column \"%.40s\" could have decimals or thousands; %s",
                   seen->doubtful.cell, seen->title, cure);
}

bool marks_decide(struct column_marks *columns, uint32_t count, struct mark_choice choice,
                  char delimiter, const struct source *source, const struct warnings *warnings,
                  struct error *error) {
    bool point = false, comma = false;
    for (uint32_t column = 0; column < count; column++) {
        point |= columns[column].point.row != NULL;
        comma |= columns[column].comma.row != NULL;
    }
    for (struct column_marks *seen = columns; seen < columns + count; seen++) {
        if (!check_consistent(source, seen, choice, error))
            return false;
        enum decimal_mark own =
            choice.given ? choice.given : shown_mark(seen->point.row, seen->comma.row);
        enum decimal_mark mark = own              ? own
                                 : point || comma ? shown_mark(point, comma)
                                                  : customary_mark(seen, delimiter);
        if (!mark && seen->doubtful.row)
            return refuse_doubtful(source, seen, choice.option, error);
        seen->mark = mark ? mark : MARK_POINT;
        seen->shown = own ? own : shown_mark(point, comma);
        /* Decimals seldom end in a zero, and round thousands always do. */
        if (!own && seen->doubtful_ends_in_zero &&
            seen->doubtful_mark == (mark == MARK_POINT ? '.' : ','))
            warn_user(warnings, "%s:%zu: reading \"%s\" with %s %s", source->name,
                      source_line(source, seen->doubtful.row), seen->doubtful.cell,
                      choice.option ? choice.option : "a decimal",
                      mark == MARK_POINT ? "point" : "comma");
    }
    return true;
}

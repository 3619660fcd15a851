/* Numbers as spreadsheets show them: 1,234.50, R$ 1.234,50, 1 234 or (12). */
#pragma once

#include "io/options.h"

enum { CURRENCY_SIZE = 8 };

struct numeral {
    const char *digits, *end; /* without the sign and the currency; empty for "$ -", which is 0 */
    bool negative;
    char currency[CURRENCY_SIZE];
    bool by_point, by_comma; /* it is a number with that as the decimal mark */
    bool is_plain;           /* its point is a decimal point, whichever mark is chosen */
    char only_mark;          /* '.' or ',' where both readings hold and differ, as in 1,234 */
};

/** False if the cell is no number with either mark. */
bool numeral_parse(const char *cell, struct numeral *numeral);

static inline bool is_numeral(const char *cell) {
    struct numeral numeral;
    return numeral_parse(cell, &numeral);
}

/** Writes the plain number for a mark that suits the numeral, and returns its end. `out` may be the
 * cell itself: it is never longer. */
char *numeral_write(const struct numeral *numeral, enum decimal_mark mark, char *out);

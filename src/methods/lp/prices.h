/* Lagrangian bounds. Charge a price for each unit of each row and for each item; then no solution
 * is worth more than the price of the room plus every positive profit, or reduced cost. That holds
 * for any prices, so only the rounding of this one sum needs care. */
#pragma once

#include "methods/lp/matrix.h"

struct prices {
    double rows[MAX_CONSTRAINTS]; /* not negative */
    double count;
};

/** A sum in floating point, and how far it may be from the true one. */
struct estimate {
    long double sum, error;
};

/** The price of an amount of each row. */
double charge(const struct matrix *matrix, const struct prices *prices, const int64_t *amounts);

/** The price of `room` and of `count` items. */
struct estimate price_room(const struct matrix *matrix, const struct prices *prices,
                           const int64_t *room, uint32_t count);

/** Returns the item's profit, and adds it to `bound` if it is positive. The error grows either way,
 * by enough to cover any one later addition or subtraction of this profit. */
double add_profit(const struct matrix *matrix, const struct prices *prices, uint32_t item,
                  struct estimate *bound);

/** The largest whole number that the true sum can reach, from -1 to INT64_MAX. */
int64_t safe_floor(struct estimate estimate);

/** Bounds the value of the matrix's items in solutions of at most `count` items if the price of an
 * item is positive, of at least `count` if it is negative, and in all if it is 0. Writes the
 * profits, unless that is NULL. */
int64_t price_bound(const struct matrix *matrix, const struct prices *prices, uint32_t count,
                    double *profits);

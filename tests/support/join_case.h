/* Seeded models for the join, and a plain join as the oracle of its back ends. */
#pragma once

#include "methods/round.h"
#include "support/general_case.h"

/** Dense rows that values follow, as in Chu and Beasley's recipe, with weights up to `size`. With
 * `members` above 1, one of every so many items is to be taken. */
struct model correlated_model(struct dice *dice, uint32_t items, uint32_t rows, int64_t size,
                              uint32_t members);

/** Small enough to enumerate. By turns it has every kind of rule, groups, ties, rows that never
 * bind, sums that need 63 bits, or more rows than the table has lanes. */
struct model small_join_model(struct dice *dice, unsigned turn);

/** Runs random passes, with any prices, splits, cells and spans, and fails unless the back end
 * finds just the pairs that the plain join does. */
void assert_joins_as_the_plain_one(const struct piece_backend *backend, struct launch launch,
                                   uint64_t seed, unsigned cases);

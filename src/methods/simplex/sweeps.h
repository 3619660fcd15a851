/* Prices for a programme that has too many rows for the simplex. Each item's share follows its
 * profit smoothly, and each row in turn takes the price at which the shares keep its limits. This
 * is a proximal point method, whose steps grow as it goes. */
#pragma once

#include "presolve/program.h"

/** Writes a price for each row, and a fractional count for each item. False if memory runs out. */
bool price_by_sweeps(const struct program *program, uint32_t sweeps, double *prices, double *shares,
                     struct budget *budget);

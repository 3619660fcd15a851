/* The distributions that intervals and tests need. Their parameters are whole numbers here, so each
 * is a finite sum, of as many terms as there are runs. */
#pragma once

#include <stddef.h>

/** The chance that a standard normal number lies further from 0 than `z`. */
double normal_tails(double z);

/** The t within which Student's variable lies with the chance `confidence`. */
double student_bound(double confidence, size_t freedom);

/** The quantile of a sum of `shape` exponential numbers of mean 1. */
double gamma_quantile(double share, size_t shape);

/** The chance of exactly `heads` in `tosses` of a fair coin. */
double coin_chance(size_t heads, size_t tosses);

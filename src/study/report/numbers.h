/* Measured numbers in a table. */
#pragma once

#include "report/table.h"
#include "study/statistics/sample.h"

enum { NUMBER_SIZE = 32 };

/** To three figures; blank for NAN. */
void table_number(struct text_table *table, double number);
/** "value [low, high]", all times `factor`. */
void table_estimate(struct text_table *table, struct interval estimate, double factor);

/** Writes `number` to so many significant figures, with an exponent only if it is extreme. */
const char *to_figures(double number, int figures, char text[NUMBER_SIZE]);

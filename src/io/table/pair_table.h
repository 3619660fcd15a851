/* The table of --pairs: two items and a value in each row. */
#pragma once

#include "io/reading.h"

/** Adds the table's pairs to a reading whose input has its items, if the options name one. */
bool read_pair_table(struct reading *reading);

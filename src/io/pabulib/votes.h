/* Counting the section VOTES, for a file whose projects come with no count. */
#pragma once

#include "io/pabulib/sections.h"
#include "io/table/cells.h"

/** Each project's points, or votes where the ballots have none, as plain numbers that are the
 * reading's. `ids` is the projects' column by which ballots name them. */
bool count_votes(const struct election_file *file, const struct table_cells *projects, size_t ids,
                 struct reading *reading, const char ***totals);

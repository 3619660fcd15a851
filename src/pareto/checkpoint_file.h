/* The file of pareto/checkpoint.h. The island is the master's, and `states` has a list for each. */
#pragma once

#include "pareto/history.h"
#include "pareto/search.h"

bool write_front_checkpoint(const struct island *island, const struct word_list *states,
                            uint32_t migrations, const struct front_history *history,
                            struct error *error);

/** Leaves all as it is if there is no file, and refuses one of another run. */
bool read_front_checkpoint(const struct island *island, struct word_list *states,
                           uint32_t *migrations, struct front_history *history,
                           struct error *error);

/* Islands that trade solutions. All pause at the same generation and send their emigrants to the
 * master, which hands each island another's. So nothing depends on who is faster. */
#pragma once

#include "pareto/checkpoint.h"

/** Has the island pause for the migration that follows those which are over. */
void plan_migration(struct island_run *run);

/** Waits for the other islands, but for those that are lost. If the run ends first, it sets the
 * stop instead. The checkpoint is kept up meanwhile. */
bool migrate(struct island_run *run, struct front_checkpoint *checkpoint,
             struct front_progress *progress, struct error *error);

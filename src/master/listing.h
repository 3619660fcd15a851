/* The list of the best solutions, for a request that asks for one. */
#pragma once

#include "master/master.h"

/** Completes the ledger's list, and makes its first the answer of a concluded result. The ledger is
 * then no longer fit for a checkpoint. */
bool master_list_best(struct master *master, struct result *result, struct error *error);

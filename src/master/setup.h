/* The master's work before the search and after it. */
#pragma once

#include "master/master.h"

/** Chooses the method, resumes from the checkpoint and tries a quick proof. Then, unless that has
 * settled the run, it prepares the search. Call master_close either way. */
bool master_open(struct master *master, struct session *session, const struct model *model,
                 const struct request *request, struct error *error);

/** Fills in the answer from the ledger, and checks it. It borrows from `master`. */
bool master_conclude(struct master *master, struct result *result, struct error *error);

void master_close(struct master *master);

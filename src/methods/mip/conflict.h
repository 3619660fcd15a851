/* The rules to blame for an infeasible model. */
#pragma once

#include "core/brake.h"
#include "core/model.h"

/** As `find_conflict` of a prover. It drops rows for as long as the rest are proved to clash. */
bool find_clashing_rows(const struct model *model, struct brake brake, struct selection *rows,
                        struct error *error);

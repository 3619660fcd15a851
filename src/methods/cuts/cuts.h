/* One round of cuts. */
#pragma once

#include "methods/simplex/simplex.h"

/** Appends the best cuts that the simplex's solution breaks to `rows`. The programme's rows from
 * `original_rows` on are earlier cuts. The domain is left as it was. */
void add_cuts(struct row_list *rows, struct simplex *simplex, struct domain *domain,
              uint32_t original_rows);

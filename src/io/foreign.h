/* Well-known formats that mochila does not read, or not as they were saved. */
#pragma once

#include "io/format.h"

/** For a file that could not be read: if it is in one of them, `error` becomes a message that names
 * it. `own` becomes mochila's reader of that format, which knows the fault, or NULL. */
bool name_foreign_format(const struct source *source, const struct format **own,
                         struct error *error);

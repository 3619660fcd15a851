/* Well-known formats that mochila does not read, or not as they were saved. */
#pragma once

#include "io/source.h"

/** For a file that could not be read: if it is in one of them, `error` becomes a message that names
 * it. */
bool name_foreign_format(const struct source *source, struct error *error);

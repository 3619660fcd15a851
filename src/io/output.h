/* Files that appear whole or not at all. */
#pragma once

#include "core/error.h"

#include <stdio.h>

/** Checks, without touching `path`, that output_write can be expected to work. It also
 * removes the temporary files that killed runs left beside it. */
bool output_check(const char *path, struct error *error);

/** Has `write` fill a temporary file beside `path`, then syncs and renames it. A device or a pipe
 * is written in place. */
bool output_write(const char *path, void (*write)(FILE *file, const void *content),
                  const void *content, struct error *error);

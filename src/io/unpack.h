#pragma once

#include "io/encoding.h"

/** The most bytes of one input, unpacked. */
#define MAX_INPUT_BYTES ((uint64_t)4 << 30)

/** Loads the file's bytes into `source`, whose name is set, with a NUL after them. `encoding` is as
 * for decode_source. What is no text, or too large, is refused as soon as that shows. */
bool unpack_file(struct source *source, const char *path, struct encoding encoding,
                 struct error *error);

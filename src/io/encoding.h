/* From a file's bytes to UTF-8. `encoding` is a name that iconv knows, or NULL to find it: UTF-16
 * or UTF-32 by its mark or its zeros, then UTF-8 if the bytes are valid as that, else Windows-1252.
 */
#pragma once

#include "io/source.h"

/** Refuses binary data among the bytes from `from` on, so that a huge wrong file costs nothing. */
bool check_for_text(const struct source *source, const char *encoding, size_t from,
                    struct error *error);

bool decode_source(struct source *source, const char *encoding, struct error *error);

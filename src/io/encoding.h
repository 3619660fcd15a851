/* From a file's bytes to UTF-8: in the encoding of the byte order mark, or else the one named. */
#pragma once

#include "io/source.h"

struct encoding {
    const char *name; /* as iconv knows it, or NULL for UTF-8 */
    bool has_option;  /* --encoding applies to this file, and so a message may offer it */
};

/** Refuses binary data among the bytes from `from` on, so that a huge wrong file costs nothing. */
bool check_for_text(const struct source *source, struct encoding encoding, size_t from,
                    struct error *error);

bool decode_source(struct source *source, struct encoding encoding, struct error *error);

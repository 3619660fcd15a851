/* From a file's bytes to UTF-8: in the encoding of the byte order mark, or else the one named. */
#pragma once

#include "io/source.h"

struct encoding {
    const char *name;   /* as iconv knows it, or NULL for UTF-8 */
    const char *option; /* the one that gives `name`, for messages; or NULL */
    bool masks_damage;  /* in UTF-8, a NUL or a stray byte becomes '?' and is not refused */
};

/** Refuses binary data among the bytes from `from` on, so that a huge wrong file costs nothing. */
bool check_for_text(const struct source *source, struct encoding encoding, size_t from,
                    struct error *error);

bool decode_source(struct source *source, struct encoding encoding, struct error *error);

/* From a path, or "-" for standard input, to a source: gzip is unpacked and the text decoded. What
 * is no text, or too large, is refused as soon as that shows. */
#pragma once

#include "io/encoding.h"
#include "io/xlsx/xlsx.h"

static const uint64_t MAX_INPUT_BYTES = (uint64_t)4 << 30; /* unpacked */

/** The file may also be a workbook, unless `sheet` is NULL. After success, call source_free. */
bool source_load_table(struct source *source, const char *path, struct encoding encoding,
                       const struct sheet_choice *sheet, struct error *error);

static inline bool source_load_as(struct source *source, const char *path, struct encoding encoding,
                                  struct error *error) {
    return source_load_table(source, path, encoding, NULL, error);
}

/** For a file that is UTF-8 unless a byte order mark says otherwise. */
static inline bool source_load(struct source *source, const char *path, struct error *error) {
    return source_load_as(source, path, (struct encoding){0}, error);
}

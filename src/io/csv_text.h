#pragma once

#include <stdio.h>

/** Writes users' text as one CSV cell: valid UTF-8 with no control characters, quoted where needed.
 * An apostrophe goes before text that a spreadsheet would take for a formula. */
void csv_write_text(FILE *file, const char *text);

/** The same, but keeping line breaks and tabs. */
void csv_write_name(FILE *file, const char *text);

/** The text that such a cell was written from: `cell` past that apostrophe, if it has one. */
const char *csv_unguard(const char *cell);

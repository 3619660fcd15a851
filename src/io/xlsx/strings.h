/* The texts of cells: in the cell itself or in the workbook's shared list, plain or in runs. */
#pragma once

#include "core/names.h"
#include "io/xlsx/package.h"

/** Gathers the content of <t> and <v> elements. It starts as zeros; free `text`. */
struct cell_text {
    char *text; /* with room for a NUL */
    size_t size, room;
    bool gathering, in_phonetic_run;
};

/** Call it as any element within a cell or a shared string opens, and as it closes. */
void cell_text_pass(struct cell_text *cell, const char *element, bool opens);

bool cell_text_add(struct cell_text *cell, const char *text, size_t length, struct error *error);

/** Returns what was gathered, and starts anew. Escapes such as _x000D_ are resolved, and each line
 * end is a SHEET_LINE_BREAK. The text lasts until more is added. */
const char *cell_text_take(struct cell_text *cell);

bool read_shared_strings(struct package *package, const char *part, struct names *strings);

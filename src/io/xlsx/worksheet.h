/* From one sheet's XML to the text that the reader of tables takes. */
#pragma once

#include "io/source.h"
#include "io/xlsx/workbook.h"

enum { MAX_SHEET_ROWS = 1 << 20, MAX_SHEET_COLUMNS = 1 << 14 };

/** Writes the rows up to `last_row`, under the name FILE[SHEET]. After success, call source_free.
 */
bool worksheet_read(struct workbook *workbook, const struct tab *tab, uint32_t last_row,
                    const struct warnings *warnings, struct source *source);

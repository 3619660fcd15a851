/* Excel workbooks. One sheet becomes text for the reader of tables; docs/tables.md is the manual.
 */
#pragma once

#include "io/source.h"

/** Which sheet of a workbook is wanted. */
struct sheet_choice {
    const char *typed;  /* its name or number; or NULL for the only one that could be the table */
    const char *option; /* the one that gives `typed`, for messages; or NULL */
    const struct warnings *warnings;
    bool (*could_be_table)(const struct source *first_rows, const void *context);
    const void *context;
    const mochila_table *table;   /* if it is set, it is read in place of the file */
    const atomic_bool *cancelled; /* or NULL */
};

/** Replaces the bytes of a zip archive by the text of a sheet. Call source_free either way. */
bool xlsx_unpack(struct source *source, const struct sheet_choice *choice, struct error *error);

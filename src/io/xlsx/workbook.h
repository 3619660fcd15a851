/* What all of a workbook's sheets share: their list, the strings and the styles. */
#pragma once

#include "core/names.h"
#include "io/xlsx/styles.h"

enum { SHEET_NAME_SIZE = 128 };

struct tab {
    char name[SHEET_NAME_SIZE];
    char part[PART_NAME_SIZE]; /* empty for a chart, which has no cells */
    bool hidden;
};

struct workbook {
    struct package package;
    struct tab *tabs; /* at least one */
    size_t tab_count, tab_room;
    struct names strings;
    struct styles styles;
    bool dates_from_1904;
    bool wants_calculating; /* as when a script wrote it */
};

/** The file's bytes must outlive the workbook. After success, call workbook_close. */
bool workbook_open(struct workbook *workbook, const struct source *file, struct error *error);
void workbook_close(struct workbook *workbook);

/* Writing CSV with each column's name beside its value, so that header and rows cannot part. */
#pragma once

#include "study/statistics/sample.h"
#include "study/store/fields.h"
#include "study/study.h"

#include <stdio.h>

struct csv_row {
    FILE *file;
    bool header; /* names are written in place of values */
    bool started;
};

void put_text(struct csv_row *row, const char *name, const char *text);
void put_count(struct csv_row *row, const char *name, uint64_t count);
/** Blank unless it is finite. */
void put_real(struct csv_row *row, const char *name, double number);
/** Blank for NO_VALUE. */
void put_value(struct csv_row *row, const char *name, int64_t scaled, uint32_t places);
/** Three columns: NAME, NAME_low and NAME_high. */
void put_estimate(struct csv_row *row, const char *name, struct interval estimate);
void put_field(struct csv_row *row, const struct field *field, const void *record, uint32_t places);
/** The columns that describe a setting, from `instance` to the options that are swept. */
void put_setting(struct csv_row *row, const struct study *study, const struct setting *setting);

/** Whatever follows is a row of values. */
void end_csv_row(struct csv_row *row);

/** Puts the cells of row `index`. For the header it is called with 0, also if there are no rows. */
typedef void csv_row_function(struct csv_row *row, const void *content, size_t index);

/** Writes FOLDER/NAME, with a header and `count` rows. */
bool csv_save(const char *folder, const char *name, csv_row_function *put, const void *content,
              size_t count, struct error *error);

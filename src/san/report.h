/* A model's results as text, as a row of CSV and as JSON. */
#pragma once

#include "report/json.h"
#include "san/solve.h"
#include "san/sweep.h"

/** In the order of their enums, then NULL. */
extern const char *const san_method_names[], *const san_storage_names[];

struct san_report {
    const struct san_model *model;
    const struct san_sweep *sweep;
    const struct san_solution *solution; /* NULL for a point of a sweep that failed */
    double seconds;
};

void san_write_text(FILE *file, const struct san_report *report);
void san_write_header(FILE *file, const struct san_report *report);
void san_write_row(FILE *file, const struct san_report *report);

/** Opens the outer object, with the keys that every document starts with. */
void san_open_document(struct json *json, const char *file);
/** Adds the report's keys to an open object. */
void san_put_report(struct json *json, const struct san_report *report);

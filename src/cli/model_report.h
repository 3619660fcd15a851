/* What `mochila model` prints. */
#pragma once

#include "cli/json.h"
#include "san/solve.h"
#include "san/sweep.h"

/** In the order of their enums, then NULL. */
extern const char *const model_method_names[], *const model_storage_names[];

struct model_report {
    const struct san_model *model;
    const struct san_sweep *sweep;
    const struct san_solution *solution; /* NULL for a point of a sweep that failed */
    double seconds;
};

void model_print_text(FILE *file, const struct model_report *report);
void model_print_header(FILE *file, const struct model_report *report);
void model_print_row(FILE *file, const struct model_report *report);

/** An object with the keys that every document starts with. */
json_object *model_new_document(const char *file);
void model_describe(json_object *object, const struct model_report *report);

/* The tables that the terminal and the page share. */
#pragma once

#include "study/analysis.h"
#include "study/report/numbers.h"

/** Whether milliseconds suit a study's times better than seconds. */
bool in_milliseconds(const struct analysis *analysis);

/** A row that heads those of an instance: its name, size, optimum and target. */
void head_instance(struct text_table *table, const struct study_instance *instance);

/** A corrected p-value. */
void table_p(struct text_table *table, double p);

struct text_table time_table(const struct analysis *analysis);
struct text_table quality_table(const struct analysis *analysis);
struct text_table forecast_table(const struct analysis *analysis);
struct text_table thesis_table(const struct analysis *analysis);

#define OVERSUBSCRIBED_NOTE "* Oversubscribed, so its speed-up means nothing."

/** Whether some row has that star. */
bool any_oversubscribed(const struct analysis *analysis);

/** All that apply. */
bool print_tables(FILE *file, const struct analysis *analysis, struct error *error);

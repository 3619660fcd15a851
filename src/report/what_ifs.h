/* A result's sweep and explanations, for people and for spreadsheets. */
#pragma once

#include "report/result.h"
#include "report/table.h"

/** How much a table shows. One that leaves rows out says so in its last. */
struct table_size {
    uint32_t rows, changes;
};

struct text_table sweep_table(const struct solve_report *report, struct table_size size);

/** The items that are `taken`, or the others. The closest calls come first. */
struct text_table explain_table(const struct solve_report *report, bool taken,
                                struct table_size size);

/** Such as "all proved", for the questions from `first` to before `end`. */
const char *describe_proved(const mochila_result *answer, uint32_t first, uint32_t end,
                            char text[LABEL_TEXT_SIZE]);

void print_what_ifs(FILE *file, const struct solve_report *report);

/** A row for each limit, and a row for each item. */
void write_sweep_csv(FILE *file, const struct solve_report *report);
void write_explain_csv(FILE *file, const struct solve_report *report);

/** The sweep as SVG, which the caller frees, from gnuplot. NULL on failure. */
char *draw_sweep(const struct solve_report *report, struct error *error);

/* The experiment of Campos (2018), chapter 4, and the figures that it published. */
#pragma once

#include "study/run/grid.h"

enum { THESIS_INSTANCES = 4, THESIS_ITERATIONS = 1024, THESIS_RCL = 10, THESIS_REPEATS = 100 };

#define THESIS_HARDWARE "an Intel Core i5-4200U and an NVIDIA GeForce GT 740M, under Windows 10"

struct thesis_instance {
    const char *name;
    uint32_t items;
    int64_t optimum;
};

/** Its Table 1. */
extern const struct thesis_instance thesis_instances[THESIS_INSTANCES];

/** A row of its Tables 6 to 11, for every instance. */
struct thesis_row {
    enum backend_kind backend;
    uint32_t threads, blocks, block_size;
    double seconds[THESIS_INSTANCES]; /* the mean */
    int64_t values[THESIS_INSTANCES];
};

enum { THESIS_ROWS = 11 };

extern const struct thesis_row thesis_rows[THESIS_ROWS];

void thesis_grid(bool with_gpu, struct grid *grid);

/** The published row of a setting, or NULL. */
const struct thesis_row *thesis_row_of(const struct setting *setting);

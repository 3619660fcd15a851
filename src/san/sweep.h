/* The settings that --set and --sweep ask for. A point is one combination of their values. */
#pragma once

#include "core/names.h"
#include "san/language/read.h"

struct setting_texts {
    char *const *texts; /* each NAME=VALUE, or NAME=LIST */
    uint32_t count;
};

struct san_sweep {
    struct san_setting *settings; /* at the current point: those of --sweep, then those of --set */
    struct names *lists;          /* for each setting, its name and then its values */
    uint32_t setting_count, swept_count;
    size_t point_count;
};

/** Close it even after a failure. */
bool san_sweep_open(struct san_sweep *sweep, struct setting_texts set, struct setting_texts swept,
                    const struct source *source, struct error *error);
void san_sweep_close(struct san_sweep *sweep);

/** The last swept name changes fastest. */
void san_sweep_go_to(struct san_sweep *sweep, size_t point);

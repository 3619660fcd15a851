/* The settings that --set and --sweep ask for. */
#pragma once

#include "api/option_table.h"
#include "san/language/read.h"

struct swept_name {
    const char *name;
    char **values;
    size_t count, room;
};

struct sweep {
    struct san_setting *settings; /* those of --sweep, at the current point, then those of --set */
    struct swept_name *swept;
    char **texts;
    uint32_t setting_count, swept_count;
    size_t point_count; /* every combination of the swept values; 1 without any */
};

/** Close it even after a failure. */
bool sweep_open(struct sweep *sweep, const struct option_value *set,
                const struct option_value *swept, const struct source *source, struct error *error);
void sweep_close(struct sweep *sweep);

/** The last name changes fastest. */
void sweep_go_to(struct sweep *sweep, size_t point);

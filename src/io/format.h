/* The layouts that an instance file can have. */
#pragma once

#include "core/input.h"
#include "core/reading_change.h"
#include "io/column.h"

/** How a file's fields fall into lines, which is most of what tells layouts apart. */
struct survey {
    size_t fields, lines;
    size_t first_lines[3], last_line; /* fields on them */
};

enum { JSON_INSTANCE_FORMAT = 1 };

enum fit { FIT_NONE, FIT_RESEMBLES, FIT_EXACTLY };

struct reading {
    struct source *source;
    const struct input_options *options;
    const struct warnings *warnings;
    struct input *input;
    uint32_t *changes; /* a reader adds each reading_change that it applies */
};

struct format {
    const char *name;
    /** FIT_RESEMBLES is for a file that starts right but has the wrong length: reading it as this
     * format gives the most helpful message. NULL for formats that show in other ways, or only by
     * name. */
    enum fit (*fit)(const struct format *format, const struct source *source,
                    const struct survey *survey);
    bool (*read)(const struct format *format, const struct reading *reading, struct error *error);
    const void *layout;
    bool takes_order; /* the column options may put its weights first */
};

extern const struct format plain_format, jooken_format, kplib_format, pisinger_format;
extern const struct format capacity_first_format, two_rows_format;
extern const struct format orlib_format, gk_format, sac94_format, gk_short_format, fepss_format;
extern const struct format csv_format, json_format;

/** Settles input->index for a file of `count` instances. */
bool choose_instance(const struct reading *reading, uint32_t count, struct error *error);

/** As columns_to_instance, for an input that may have been given its quantities. */
bool columns_to_input(struct column *columns, uint32_t constraints, const struct reading *reading,
                      struct error *error);

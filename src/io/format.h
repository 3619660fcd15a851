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

/** One file on its way to an input. */
struct reading {
    const struct format *format;
    struct source *source;
    const struct input_options *options;
    const struct warnings *warnings;
    struct input *input;
    uint32_t changes; /* a reader adds each reading_change that it applies */
    size_t quantity_count, quantity_room;
};

struct format {
    const char *name;
    /** FIT_RESEMBLES is for a file that starts right but has the wrong length: reading it as this
     * format gives the most helpful message. NULL for formats that show in other ways, or only by
     * name. */
    enum fit (*fit)(const struct format *format, const struct source *source,
                    const struct survey *survey);
    bool (*read)(struct reading *reading, struct error *error);
    const void *layout;
    bool takes_order; /* the column options may put its weights first */
    bool several_objectives;
};

extern const struct format plain_format, jooken_format, kplib_format, pisinger_format;
extern const struct format capacity_first_format, two_rows_format;
extern const struct format orlib_format, gk_format, sac94_format, gk_short_format, fepss_format;
extern const struct format csv_format, json_format;
extern const struct format mobkp_format, voptlib_format, zitzler_thiele_format;

/** Sets input->index, for a format whose files may hold several instances. */
bool choose_instance(const struct reading *reading, uint32_t count, struct error *error);

/** Appends a field to the input's quantities. */
bool add_quantity(struct reading *reading, const struct source *source, const char *field,
                  struct error *error);

/** Scales the columns, whose cells lie in `source`, into the input's instance and objectives. */
bool columns_to_input(struct column *values, uint32_t objectives, struct column *weights,
                      uint32_t constraints, const struct source *source, struct reading *reading,
                      struct error *error);

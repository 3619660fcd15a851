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
    struct error *error;
    bool weights_first; /* in a format that takes an order */
    uint32_t changes;   /* a reader adds each reading_change that it applies */
    size_t quantity_count, quantity_room;
    const char *at,
        *last; /* the next field, and where the last field or line that was read begins */
    uint32_t items, objectives, constraints;
    struct column values[MAX_OBJECTIVES], weights[MAX_CONSTRAINTS];
    const char *capacities[MAX_CONSTRAINTS]; /* the file's */
};

#define REFUSE_AT(reading, at, ...) FAIL_AT((reading)->source, at, (reading)->error, __VA_ARGS__)

struct format {
    const char *name;
    /** FIT_RESEMBLES is for a file that starts right but has the wrong length: reading it as this
     * format gives the most helpful message. NULL for formats that show in other ways, or only by
     * name. */
    enum fit (*fit)(const struct format *format, const struct source *source,
                    const struct survey *survey);
    bool (*read)(struct reading *reading); /* fills the columns, and sets their capacities */
    const void *layout;
    bool takes_order; /* the column options may put its weights first */
    bool several_objectives;
};

extern const struct format plain_format, jooken_format, kplib_format, pisinger_format;
extern const struct format capacity_first_format, two_rows_format;
extern const struct format orlib_format, gk_format, sac94_format, gk_short_format, fepss_format;
extern const struct format csv_format, json_format;
extern const struct format mobkp_format, voptlib_format, zitzler_thiele_format;

/** Reads the source in the reading's format. Only the members up to `error` are set beforehand. */
bool format_read(struct reading *reading);

/** Sets input->index, for a format whose files may hold several instances. */
bool choose_instance(const struct reading *reading, uint32_t count);

/** These check and append a field. It is NULL after a failure that has been reported. */
bool add_value(struct reading *reading, uint32_t objective, const char *field);
bool add_weight(struct reading *reading, uint32_t row, const char *field);
bool add_quantity(struct reading *reading, const char *field);

/** Gives the weights the file's capacities, or those of --capacity. */
bool set_capacities(struct reading *reading);

/** Scales the columns into the input. format_read does that unless the format has. */
bool columns_to_input(struct reading *reading);

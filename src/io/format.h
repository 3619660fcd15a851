/* The layouts that an instance file can have. */
#pragma once

#include "core/reading_change.h"
#include "io/reading.h"

/** How a file's fields fall into lines, which is most of what tells layouts apart. */
struct survey {
    size_t fields, lines;
    size_t first_lines[3], last_line; /* fields on them */
};

enum fit { FIT_NONE, FIT_RESEMBLES, FIT_EXACTLY };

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
    bool has_table;   /* and so takes the options for one, and applies the rules itself */
    bool has_rules;   /* whatever shape its model happens to have */
    bool several_objectives;
    bool yields; /* a file that fits it goes to any format without this mark that reads it */
};

extern const struct format plain_format, jooken_format, kplib_format, pisinger_format;
extern const struct format capacity_first_format, two_rows_format;
extern const struct format orlib_format, gk_format, sac94_format, gk_short_format, fepss_format;
extern const struct format csv_format, json_format, lp_format, mps_format, pabulib_format;
extern const struct format mobkp_format, voptlib_format, zitzler_thiele_format;
extern const struct format mmkp_format, multiple_format, gap_format, dckp_format, mdmkp_format;
extern const struct format qkp_format, sukp_format;

/** Whether the content is plainly in that format. */
bool is_lp(const struct source *source);
bool is_mps(const struct source *source);
bool is_pabulib(const struct source *source);

/** Reads the source in the reading's format. Only the members up to `error` are set beforehand. */
bool format_read(struct reading *reading);

/** Sets input->index, for a format whose files may hold several instances. */
bool choose_instance(const struct reading *reading, uint32_t count);

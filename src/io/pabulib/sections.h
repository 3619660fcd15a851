/* The three sections of a Pabulib file, each a title line and then a table. */
#pragma once

#include "io/table/rows.h"

enum section_kind { SECTION_META, SECTION_PROJECTS, SECTION_VOTES, SECTION_COUNT };

struct section {
    struct place header; /* its `at` is NULL if the file lacks the section */
    size_t last_line;
};

struct election_file {
    const struct source *source;
    char delimiter;
    struct section sections[SECTION_COUNT];
    struct names keys, values; /* of META */
    const char **rows;         /* where each of those is */
    size_t row_room;
};

/** Whether the text opens with the title META. */
bool opens_with_meta(const struct source *source);

/** Finds the sections and reads META. Call election_close either way. */
bool election_open(struct election_file *file, const struct source *source, struct error *error);
void election_close(struct election_file *file);

/** The number of META's row with that key, in any letter case, or NO_COLUMN. */
size_t meta_entry(const struct election_file *file, const char *key);

/** Opens a section's rows and reads its header, which is then the row at hand. Close them either
 * way. */
bool section_open(const struct election_file *file, enum section_kind kind, struct rows *rows,
                  struct error *error);

/** As rows_next, within the section, and past its empty rows. */
enum row_status section_next(const struct election_file *file, enum section_kind kind,
                             struct rows *rows, struct error *error);

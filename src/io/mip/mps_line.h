/* One line of an MPS file, split at its blanks or at the columns of the fixed format. */
#pragma once

#include "io/mip/word.h"

enum mps_section {
    MPS_NO_SECTION,
    MPS_NAME,
    MPS_SENSE,
    MPS_OBJECTIVE_NAME,
    MPS_ROWS,
    MPS_COLUMNS,
    MPS_RHS,
    MPS_RANGES,
    MPS_BOUNDS,
    MPS_TRIANGLE, /* of the objective's quadratic matrix */
    MPS_MATRIX,   /* all of it */
    MPS_NONLINEAR,
    MPS_END
};

struct mps_keyword {
    const char *spelling;
    enum mps_section section;
    bool takes_more;  /* on its own line */
    const char *part; /* what a nonlinear section holds */
};

enum { MPS_FIELDS = 6 };

struct mps_line {
    const char *start, *end;
    size_t count; /* which may be more than the fields that are kept */
    struct text_span fields[MPS_FIELDS];
};

/** Splits the next line from line->end on that is neither empty nor a comment. False if there is
 * none. */
bool mps_next_line(struct mps_line *line);

/** If the line keeps to the fixed columns and has a blank within a name, gives the fields that are
 * not empty. */
bool mps_split_fixed(const struct mps_line *line, struct mps_line *fixed);

/** The keyword that is spelt so, in either case, or NULL. */
const struct mps_keyword *mps_keyword(struct text_span word);

/** The section that the line opens, or NULL. */
const struct mps_keyword *mps_heading(const struct mps_line *line);

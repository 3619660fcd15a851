/* The rows of an MPS file, whose numbers come column by column and in later sections. */
#pragma once

#include "io/mip/draft.h"

struct mps_row {
    struct text_span name;
    const char *rhs, *range; /* NULL until the file gives them */
    char type;               /* n, l, g or e */
};

struct mps_entry {
    const char *number;
    uint32_t item, row;
};

/** All zeros is an empty one. */
struct mps_rows {
    struct dictionary names; /* which numbers them */
    struct mps_row *at;
    struct mps_entry *entries; /* by rising item */
    size_t room, entry_count, entry_room;
    struct text_span objective_name; /* of length 0 for the first row of type n */
};

/** Gives the draft its objective and its rules. */
bool mps_rows_to_draft(struct mps_rows *rows, struct mip_draft *draft);
void mps_rows_free(struct mps_rows *rows);

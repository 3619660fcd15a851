/* What the writers of LP and MPS files have in common. */
#pragma once

#include "core/input.h"

#include <stdio.h>

enum { MIP_NAME_SIZE = 101 };

static const char MIP_OBJECTIVE_NAME[] = "value";

struct mip_file {
    const struct input *input;
    FILE *file;
    bool keeps_item_names, keeps_rule_names; /* or else they are numbered, as x1 and c1 */
    bool has_quantities;                     /* and so no item is written as binary */
};

/** An item as its user stated it. */
struct mip_variable {
    int64_t lower, upper;
    bool has_lower, has_upper, is_binary;
};

/** A model that was read from LP or MPS keeps its names, if `can_hold` all of them. */
struct mip_file mip_file_plan(const struct input *input, FILE *file,
                              bool (*can_hold)(const char *name));

/** Opens the file with comments that begin with `mark`, and give the names that it does not keep.
 */
void mip_write_comments(const struct mip_file *mip, char mark);

const char *mip_item_name(const struct mip_file *mip, uint32_t item, char text[MIP_NAME_SIZE]);
const char *mip_rule_name(const struct mip_file *mip, uint32_t row, char text[MIP_NAME_SIZE]);
struct mip_variable mip_variable(const struct mip_file *mip, uint32_t item);

/** Names the first coefficient that MIP solvers drop as too small, and that they refuse as too
 * large. */
void warn_of_mip_coefficients(const struct mip_file *mip, const struct warnings *warnings);

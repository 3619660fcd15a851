/* Expressions prepared for evaluation over the groups of one layout. */
#pragma once

#include "san/space/layout.h"

/** The members of one group, from `first` to before `end`, that a span covers. */
struct san_part {
    uint32_t group, offset, first, end;
    uint32_t state; /* the only one that counts, or NO_INDEX */
};

struct san_step {
    enum san_operation operation;
    uint32_t node;
    uint32_t left, right; /* nodes, or the first part and the end of the last */
};

struct san_program {
    const struct san_layout *layout;
    struct san_step *steps;
    struct san_part *parts;
    size_t step_count, part_count, part_room;
};

bool san_program_open(struct san_program *program, const struct san_layout *layout,
                      const uint32_t *roots, size_t root_count, struct arena *arena,
                      struct error *error);

/** A place for each node's value, with the constants filled in; or NULL. */
double *san_new_values(const struct san_model *model, struct arena *arena);

void san_evaluate(const struct san_program *program, const struct san_view *view, double *values);

/** An interval that holds every value of a node. It is infinite where nothing is known. */
struct san_range {
    double least, most;
};

struct san_range *san_new_ranges(const struct san_model *model, struct arena *arena);

/** Bounds the values over every way to complete the view. The members of a group that are not
 * placed yet will be in states after that of its last occupancy. */
void san_bound(const struct san_program *program, const struct san_view *view,
               struct san_range *ranges);

static inline bool san_surely_false(struct san_range range) {
    return range.least == 0 && range.most == 0;
}

static inline bool san_surely_true(struct san_range range) {
    return range.least > 0 || range.most < 0;
}

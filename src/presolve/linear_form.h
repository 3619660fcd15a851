/* A model with pair values as one with none, in the manner of Glover's linearisation. Each item
 * gets a sum of its shares of the pairs. Taking it earns a credit, which is the most that the sum
 * can be, and a new item, its loss, takes back what the sum falls short by. A quantity is first
 * split into binary digits, each with its own loss. */
#pragma once

#include "core/solution.h"
#include "presolve/resources.h"

struct linear_form {
    const struct model *source;
    struct model model;         /* the source's items and rows come first */
    struct resources resources; /* the source's */
    struct arena arena;
};

/** For a finished model with pairs. A loss may be larger than it need be, and a solution then gets
 * less than its true value, unless the form is `one_to_one`, which triples the new rows. Call
 * linear_form_free either way. */
bool linear_form_make(struct linear_form *form, const struct model *source, bool one_to_one,
                      struct error *error);
void linear_form_free(struct linear_form *form);

/** No solution is worth more. It is what the items' values and credits reach within the resources,
 * which rough prices for a large form can miss by far. */
int64_t linear_form_bound(const struct linear_form *form);

/** For a feasible selection of the source. The result is worth at least as much. */
bool linear_from_source(const struct linear_form *form, const struct selection *selection,
                        struct selection *linear, struct error *error);

/** Shortens a selection of the form to the source's items. */
void linear_to_source(const struct linear_form *form, struct selection *selection);

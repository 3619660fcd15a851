/* The closed classes of a chain: the sets of states that it can enter, never leaves, and moves
 * freely within. */
#pragma once

#include "san/space/chain.h"

struct san_classes {
    uint32_t count;
    uint32_t *members; /* class by class, each in rising order */
    uint32_t *starts;  /* of each class in `members`, and the end of the last */
};

/** False without memory.   */
bool san_find_classes(const struct san_chain *chain, struct san_classes *classes,
                      struct arena *arena);

static inline uint32_t san_class_size(const struct san_classes *classes, uint32_t number) {
    return classes->starts[number + 1] - classes->starts[number];
}

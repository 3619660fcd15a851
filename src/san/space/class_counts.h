/* The closed classes and deadlocks of the unlumped chain, counted from the lumped one. */
#pragma once

#include "san/space/classes.h"
#include "san/space/space.h"

struct san_class_counts {
    struct san_count closed_classes, deadlocks; /* a deadlock is a closed class too */
    bool exact;                                 /* or else there may be more closed classes */
    char deadlock[SAN_STATE_TEXT_SIZE];         /* the first */
};

bool san_count_classes(const struct san_space *space, const struct san_classes *classes,
                       struct san_class_counts *class_counts, struct error *error);

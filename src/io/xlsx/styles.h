/* A date is stored as a number, and only its cell's style tells it from one. */
#pragma once

#include "io/xlsx/package.h"

enum shown_as { SHOWN_AS_NUMBER, SHOWN_AS_DATE, SHOWN_AS_TIME };

/** It starts as zeros; free `shown`. */
struct styles {
    enum shown_as *shown; /* by the number in a cell's "s" */
    size_t count, room;
};

bool read_styles(struct package *package, const char *part, struct styles *styles);

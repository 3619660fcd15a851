/* What a user probably meant by a title or a name that does not exist. */
#pragma once

#include "core/names.h"

enum { NEAREST_SIZE = 64 };

struct nearest {
    char typed[NEAREST_SIZE]; /* its start, without case or accents */
    const char *text;         /* NULL until one is offered */
    size_t distance;          /* in insertions, deletions, changes and swaps */
};

struct nearest nearest_among(const struct names *names, const char *typed);

/** Keeps `text` if it is nearer than all before it. */
void nearest_offer(struct nearest *nearest, const char *text);

/** The end of a message that suggests the text, in `hint`. It is empty if there is none. */
const char *nearest_hint(const struct nearest *nearest, char hint[2 * NEAREST_SIZE]);

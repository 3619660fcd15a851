/* The rules by which a file that mochila 0.1 accepted now gives other numbers, and so another hash.
 * A reader notes each one that it applies, and whatever finds that a stored result, checkpoint or
 * study does not match names the options that undo them. A new rule needs a bit here and its option
 * in reading_change.c. One that only refuses needs neither, as its message names the option. */
#pragma once

#include "core/portable.h"

enum reading_change {
    CHANGE_QUANTITY_TITLE = 1 << 0, /* "copies" and "pieces" are quantities */
    CHANGE_FLOAT_NOISE = 1 << 1,
    CHANGE_MANDATORY = 1 << 2, /* columns with these titles are rules */
    CHANGE_REQUIRES = 1 << 3,
    CHANGE_EXCLUDES = 1 << 4,
    CHANGES_OF_RULES = CHANGE_MANDATORY | CHANGE_REQUIRES | CHANGE_EXCLUDES,
};

enum { OLD_READING_HINT_SIZE = 256 };

/** The end of a message, from its semicolon on, in `text`. It is empty if no bit is set. */
const char *old_reading_hint(uint32_t changes, char text[OLD_READING_HINT_SIZE]);

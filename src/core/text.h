#pragma once

#include "core/portable.h"

/** The length of the printable UTF-8 character that `text` begins with, or 0. */
size_t text_printable_length(const char *text);

/** Makes users' text safe for a terminal and for JSON, in place: every control character, and
 * every byte that is not part of valid UTF-8, becomes '?'. Returns `text`. */
char *text_make_printable(char *text);

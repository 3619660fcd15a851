#pragma once

#include "core/portable.h"

/** The length of the UTF-8 character that `text` begins with; 0 for a NUL or a stray byte. */
size_t text_character_length(const char *text);
size_t text_decode(const char *text, uint32_t *code);

/** The same, and 0 too for a character that controls a terminal or the direction of writing. */
size_t text_printable_length(const char *text);

/** Makes users' text safe for a terminal, in place: every byte that is no part of a printable
 * character becomes '?'. Returns `text`. */
char *text_make_printable(char *text);

/** The same, but line breaks and tabs become spaces. */
char *text_make_one_line(char *text);

/** How many bytes come before the first NUL or stray byte. */
size_t text_valid_length(const char *text);

/** Writes `text` without letter case or accents, as far as `size` bytes, 5 or more, hold it. */
void text_fold(const char *text, char *folded, size_t size);

/** The same, but keeping the accents, and with plain letters for wide or raised ones. */
void text_fold_case(const char *text, char *folded, size_t size);

/** Appends to the string in `text`, as far as its `size` bytes hold it. False if it is cut short.
 */
__attribute__((format(printf, 3, 4))) bool text_append(char *text, size_t size, const char *format,
                                                       ...);

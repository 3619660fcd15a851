#pragma once

#include <stdio.h>

enum { JSON_ESCAPE_SIZE = 8 };

/** Puts the character at *text in `piece` as a JSON string has it, and moves on. Whatever could
 * control a terminal is escaped, and a stray byte becomes '?'. */
const char *json_escape_next(const char **text, char piece[JSON_ESCAPE_SIZE]);

/** With its quotes. */
void json_write_text(FILE *file, const char *text);

#pragma once

/** Makes users' text safe for a terminal and for JSON, in place: every control character, and
 * every byte that is not part of valid UTF-8, becomes '?'. Returns `text`. */
char *text_make_printable(char *text);

/* The names, keywords and limits of LP and MPS files, where they lie in the source. */
#pragma once

#include "core/dictionary.h"
#include "io/source.h"
#include "io/text_span.h"

static inline bool same_words(struct text_span a, struct text_span b) {
    return a.length == b.length && memcmp(a.at, b.at, a.length) == 0;
}

/** Where `text` goes on after `lower_case`, which it may have in capitals, or NULL. No locale has a
 * say. */
static inline const char *after_spelling(const char *text, const char *lower_case, size_t length) {
    for (size_t i = 0; i < length; i++)
        if ((text[i] >= 'A' && text[i] <= 'Z' ? text[i] + ('a' - 'A') : text[i]) != lower_case[i])
            return NULL;
    return text + length;
}

static inline bool word_is(struct text_span word, const char *lower_case) {
    return word.length == strlen(lower_case) && after_spelling(word.at, lower_case, word.length);
}

/** The line that `at` is in, from its first word on. */
struct text_span line_around(const struct source *source, const char *at);

/** Tells dictionaries of the next words from `at` on that look like names, and returns where they
 * end. `leading` hears of those that begin a line. It only saves time. */
const char *expect_names(const struct dictionary *leading, const struct dictionary *others,
                         const char *at);

/** Where the number or the word for infinity at `text` ends, with its sign, or NULL. */
const char *limit_end(const char *text);

/** Whether such a limit is infinite, as solvers take all of 1e20 or more to be. */
bool is_infinite(const char *limit);

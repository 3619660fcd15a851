/* A part of a text, and the parts of a cell that lists several things. */
#pragma once

#include "core/portable.h"

#include <string.h>

struct text_span {
    const char *at;
    size_t length;
};

/** The arguments that show a span in a message, for "%.*s". */
#define SHOWN(span) (int)min_u64((span).length, 60), (span).at

static inline struct text_span span_of(const char *text) {
    return (struct text_span){text, strlen(text)};
}

static inline bool span_is(struct text_span span, const char *text) {
    return strncmp(span.at, text, span.length) == 0 && !text[span.length];
}

/** Without the blanks around it. */
struct text_span span_trimmed(struct text_span span);

/** Takes the next part that is not empty off `rest`, trimmed. False if there is none. */
bool span_next(struct text_span *rest, const char *separators, struct text_span *part);

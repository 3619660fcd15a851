#include "io/text_span.h"

#include "io/source.h"

struct text_span span_trimmed(struct text_span span) {
    const char *end = span.at + span.length, *start = span.length ? skip_blanks(span.at) : end;
    if (start >= end)
        return (struct text_span){end, 0};
    while (blank_length(end - 1) == 1 || (end - start >= 2 && blank_length(end - 2) == 2))
        end -= blank_length(end - 1) == 1 ? 1 : 2;
    return (struct text_span){start, (size_t)(end - start)};
}

bool span_next(struct text_span *rest, const char *separators, struct text_span *part) {
    while (rest->length > 0) {
        size_t length = *separators ? 0 : rest->length;
        while (length < rest->length && !strchr(separators, rest->at[length]))
            length++;
        *part = span_trimmed((struct text_span){rest->at, length});
        length += length < rest->length;
        *rest = (struct text_span){rest->at + length, rest->length - length};
        if (part->length > 0)
            return true;
    }
    return false;
}

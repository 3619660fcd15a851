#include "io/json_text.h"

#include "core/text.h"

#include <string.h>

const char *json_escape_next(const char **text, char piece[JSON_ESCAPE_SIZE]) {
    const char *at = *text;
    uint32_t code;
    size_t length = text_decode(at, &code);
    *text += max_u64(length, 1);
    if (length == 0)
        return "?";
    if (*at == '\n' || *at == '"' || *at == '\\')
        return *at == '\n' ? "\\n" : *at == '"' ? "\\\"" : "\\\\";
    if (!text_printable_length(at)) {
        snprintf(piece, JSON_ESCAPE_SIZE, "\\u%04x", code & 0xffff);
        return piece;
    }
    piece[length] = '\0';
    return memcpy(piece, at, length);
}

void json_write_text(FILE *file, const char *text) {
    char piece[JSON_ESCAPE_SIZE];
    fputc('"', file);
    while (*text)
        fputs(json_escape_next(&text, piece), file);
    fputc('"', file);
}

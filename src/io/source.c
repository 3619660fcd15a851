#include "io/source.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *source_name(const char *path) {
    return strcmp(path, "-") == 0 ? "standard input" : path;
}

void source_free(struct source *source) {
    free(source->text);
    free(source->merged.at);
    source->merged = (struct merged_cells){0};
    source->text = NULL;
    source->size = 0;
}

size_t source_line(const struct source *source, const char *at) {
    size_t line = 1;
    for (const char *c = source->text; c < at; c++)
        line += *c == '\n' || (*c == '\r' && c[1] != '\n');
    return line;
}

void source_error(const struct source *source, const char *at, struct error *error,
                  const char *format, ...) {
    char cause[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    error_set(error, ERROR_INPUT, "%s:%zu: %s", source->name, source_line(source, at), cause);
}

size_t split_line(const char **cursor, const char **fields, size_t most) {
    size_t count = 0;
    const char *at = *cursor;
    for (; !ends_line(*at); at = skip_blanks(field_end(at)), count++)
        if (count < most)
            fields[count] = at;
    *cursor = next_field(at);
    return count;
}

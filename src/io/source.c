#include "io/source.h"

#include <errno.h>
#include <iconv.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_READ = 1 << 16, DOS_END_OF_FILE = 0x1a };

static bool starts_with(const struct source *source, const char *mark) {
    return source->size >= strlen(mark) && memcmp(source->text, mark, strlen(mark)) == 0;
}

static bool is_utf16(const struct source *source) {
    return starts_with(source, "\xff\xfe") || starts_with(source, "\xfe\xff");
}

static bool refuse_nul(const struct source *source, size_t from, struct error *error) {
    const char *nul = memchr(source->text + from, '\0', source->size - from);
    if (nul && starts_with(source, "\x1f\x8b"))
        return FAIL(error, ERROR_INPUT, "%s: the file is compressed; unpack it with gunzip",
                    source->name);
    return !nul || FAIL_AT(source, nul, error, "a NUL byte: this is not a text file");
}

/* Binary data is refused as it arrives, so that a huge wrong file costs nothing. */
static bool read_all(struct source *source, FILE *file, struct error *error) {
    for (size_t room = FIRST_READ; !feof(file); room *= 2) {
        char *text = realloc(source->text, room + 1);
        if (!text)
            return out_of_memory(error);
        size_t known = source->size;
        source->text = text;
        source->size += fread(text + known, 1, room - known, file);
        text[source->size] = '\0';
        if (ferror(file))
            return FAIL(error, ERROR_INPUT, "%s: cannot read: %s", source->name, strerror(errno));
        if (!is_utf16(source) && !refuse_nul(source, known, error))
            return false;
    }
    return true;
}

static bool convert_utf16(struct source *source, struct error *error) {
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if ((intptr_t)converter == -1)
        return FAIL(error, ERROR_INPUT, "%s: the file is UTF-16; save it as UTF-8", source->name);
    size_t in_left = source->size, out_left = source->size / 2 * 3;
    char *text = malloc(out_left + 1), *in = source->text, *out = text;
    bool whole = text && iconv(converter, &in, &in_left, &out, &out_left) != (size_t)-1;
    iconv_close(converter);
    if (!text)
        return out_of_memory(error);
    *out = '\0';
    free(source->text);
    source->text = text;
    source->size = (size_t)(out - text);
    return whole ? refuse_nul(source, 0, error) : FAIL_AT(source, out, error, "broken UTF-16");
}

static void drop_marks(struct source *source) {
    if (starts_with(source, "\xef\xbb\xbf")) {
        source->size -= 3;
        memmove(source->text, source->text + 3, source->size + 1);
    }
    if (source->size > 0 && source->text[source->size - 1] == DOS_END_OF_FILE)
        source->text[--source->size] = '\0';
}

bool source_load(struct source *source, const char *path, struct error *error) {
    bool piped = strcmp(path, "-") == 0;
    *source = (struct source){.name = piped ? "standard input" : path};
    FILE *file = piped ? stdin : fopen(path, "rb");
    if (!file)
        return FAIL(error, ERROR_INPUT, "%s: cannot open: %s", path, strerror(errno));
    clearerr(file);
    bool ok = read_all(source, file, error) && (!is_utf16(source) || convert_utf16(source, error));
    if (!piped)
        fclose(file);
    if (ok)
        drop_marks(source);
    else
        source_free(source);
    return ok;
}

void source_free(struct source *source) {
    free(source->text);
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

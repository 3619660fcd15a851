#include "io/encoding.h"

#include "core/text.h"

#include <iconv.h>
#include <stdlib.h>
#include <string.h>

enum { DOS_END_OF_FILE = 0x1a, MOST_UTF8_BYTES = 3 /* for a byte of another encoding */ };

static const char UTF8_MARK[] = "\xef\xbb\xbf", WINDOWS[] = "WINDOWS-1252";

static bool starts_with(const struct source *source, const char *mark, size_t length) {
    return source->size >= length && memcmp(source->text, mark, length) == 0;
}

static const char *wide_encoding(const struct source *source) {
    const char *text = source->text;
    if (starts_with(source, "\xff\xfe\0\0", 4) || starts_with(source, "\0\0\xfe\xff", 4))
        return "UTF-32";
    if (starts_with(source, "\xff\xfe", 2) || starts_with(source, "\xfe\xff", 2))
        return "UTF-16";
    if (source->size >= 4 && text[0] && !text[1] && text[2] && !text[3])
        return "UTF-16LE";
    return source->size >= 4 && !text[0] && text[1] && !text[2] && text[3] ? "UTF-16BE" : NULL;
}

static bool refuse_nul(const struct source *source, size_t from, struct error *error) {
    const char *nul = memchr(source->text + from, '\0', source->size - from);
    return !nul || FAIL_AT(source, nul, error, "a NUL byte: this is not a text file");
}

bool check_for_text(const struct source *source, const char *encoding, size_t from,
                    struct error *error) {
    static const char zeros[8] = {0}; /* more than any character has */
    if (!encoding && !wide_encoding(source))
        return refuse_nul(source, from, error);
    return !memmem(source->text + from, source->size - from, zeros, sizeof zeros) ||
           FAIL(error, ERROR_INPUT, "%s: a run of NUL bytes: this is not a text file",
                source->name);
}

/* How many bytes from the start are UTF-8. */
static size_t utf8_length(const struct source *source) {
    for (size_t at = 0, step; at < source->size; at += step) {
        uint64_t word = UINT64_MAX;
        if (at + sizeof word <= source->size)
            memcpy(&word, source->text + at, sizeof word);
        step = word & 0x8080808080808080U ? text_character_length(source->text + at) : sizeof word;
        if (step == 0)
            return at;
    }
    return source->size;
}

static bool convert(struct source *source, const char *encoding, struct error *error) {
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1)
        return FAIL(error, ERROR_INPUT, "%s: this system cannot read the encoding \"%.40s\"",
                    source->name, encoding);
    size_t in_left = source->size, out_left = source->size * MOST_UTF8_BYTES;
    char *text = malloc(out_left + 1), *in = source->text, *out = text;
    bool whole = text && iconv(converter, &in, &in_left, &out, &out_left) != (size_t)-1;
    iconv_close(converter);
    if (!text)
        return out_of_memory(error);
    *out = '\0';
    free(source->text);
    source->text = text;
    source->size = (size_t)(out - text);
    if (whole && !refuse_nul(source, 0, error))
        return false;
    size_t sound = utf8_length(source); /* iconv lets codes past Unicode's through */
    return (whole && sound == source->size) ||
           FAIL_AT(source, text + sound, error, "the text is not %s%.40s; name its --encoding",
                   encoding == WINDOWS ? "UTF-8 or " : "", encoding);
}

bool decode_source(struct source *source, const char *encoding, struct error *error) {
    if (!encoding)
        encoding = wide_encoding(source);
    if (!encoding && utf8_length(source) < source->size)
        encoding = starts_with(source, UTF8_MARK, strlen(UTF8_MARK)) ? "UTF-8" : WINDOWS;
    if (encoding && !convert(source, encoding, error))
        return false;
    size_t marks = 0; /* a program that keeps the mark as text and adds its own leaves two */
    while (strncmp(source->text + marks, UTF8_MARK, strlen(UTF8_MARK)) == 0)
        marks += strlen(UTF8_MARK);
    source->size -= marks;
    if (marks)
        memmove(source->text, source->text + marks, source->size + 1);
    if (source->size > 0 && source->text[source->size - 1] == DOS_END_OF_FILE)
        source->text[--source->size] = '\0';
    return true;
}

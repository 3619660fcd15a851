#include "io/encoding.h"

#include "core/text.h"

#include <iconv.h>
#include <stdlib.h>
#include <string.h>

enum { DOS_END_OF_FILE = 0x1a, MOST_UTF8_BYTES = 3 /* for a byte of another encoding */ };

static const char UTF8_MARK[] = "\xef\xbb\xbf";

static bool starts_with(const struct source *source, const char *mark, size_t length) {
    return source->size >= length && memcmp(source->text, mark, length) == 0;
}

/* NULL for UTF-8, which needs no converting. */
static const char *name_of(const struct source *source, struct encoding encoding) {
    if (starts_with(source, "\xff\xfe\0\0", 4) || starts_with(source, "\0\0\xfe\xff", 4))
        return "UTF-32";
    if (starts_with(source, "\xff\xfe", 2) || starts_with(source, "\xfe\xff", 2))
        return "UTF-16";
    return starts_with(source, UTF8_MARK, strlen(UTF8_MARK)) ? NULL : encoding.name;
}

static bool refuse_nul(const struct source *source, const char *nul, struct encoding encoding,
                       struct error *error) {
    if (!encoding.option || encoding.name)
        return FAIL_AT(source, nul, error, "a NUL byte: this is not a text file in UTF-8");
    return FAIL_AT(source, nul, error,
                   "a NUL byte: this is not a text file, or it needs %s utf-16le or %s utf-16be",
                   encoding.option, encoding.option);
}

bool check_for_text(const struct source *source, struct encoding encoding, size_t from,
                    struct error *error) {
    static const char zeros[8] = {0}; /* more than any character has */
    if (name_of(source, encoding))
        return !memmem(source->text + from, source->size - from, zeros, sizeof zeros) ||
               FAIL(error, ERROR_INPUT, "%s: a run of NUL bytes: this is not a text file",
                    source->name);
    const char *nul = memchr(source->text + from, '\0', source->size - from);
    return !nul || encoding.masks_damage || refuse_nul(source, nul, encoding, error);
}

/* Keeps the text up to the first fault, so that a message can give its line. */
static bool convert(struct source *source, const char *name, bool *whole, struct error *error) {
    iconv_t converter = iconv_open("UTF-8", name);
    if ((intptr_t)converter == -1)
        return FAIL(error, ERROR_INPUT, "%s: this system cannot read the encoding \"%.40s\"",
                    source->name, name);
    size_t in_left = source->size, out_left = source->size * MOST_UTF8_BYTES;
    char *text = malloc(out_left + 1), *in = source->text, *out = text;
    *whole = text && iconv(converter, &in, &in_left, &out, &out_left) != (size_t)-1;
    iconv_close(converter);
    if (!text)
        return out_of_memory(error);
    *out = '\0';
    free(source->text);
    source->text = text;
    source->size = (size_t)(out - text);
    return true;
}

/* CPLEX says so in an LP or MPS file's first comment, which stays if an editor saves it as UTF-8.
 */
static bool is_declared_latin_1(const struct source *source) {
    static const char lp[] = "\\ENCODING=ISO-8859-1", mps[] = "* ENCODING=ISO-8859-1";
    return (starts_with(source, lp, strlen(lp)) || starts_with(source, mps, strlen(mps))) &&
           text_valid_length(source->text) < source->size;
}

static bool make_utf8(struct source *source, struct encoding encoding, struct error *error) {
    const char *name = name_of(source, encoding);
    if (!name && is_declared_latin_1(source))
        name = "ISO-8859-1";
    bool marked = name != encoding.name || starts_with(source, UTF8_MARK, strlen(UTF8_MARK));
    bool whole = true;
    if (name && !convert(source, name, &whole, error))
        return false;
    size_t valid = text_valid_length(source->text); /* iconv lets codes past Unicode's through */
    for (; encoding.masks_damage && valid < source->size;
         valid += text_valid_length(source->text + valid))
        source->text[valid] = '?';
    if (whole && valid == source->size)
        return true;
    const char *at = source->text + valid;
    if (valid < source->size && !*at)
        return refuse_nul(source, at, encoding, error);
    if (marked || !encoding.option)
        return FAIL_AT(source, at, error, "the text is not %s; %s", name ? name : "UTF-8",
                       marked ? "the file is damaged here" : "save the file in that encoding");
    if (name)
        return FAIL_AT(source, at, error, "the text is not %.40s; give the right %s", name,
                       encoding.option);
    return FAIL_AT(source, at, error,
                   "the text is not UTF-8; name its encoding, most likely with %s windows-1252",
                   encoding.option);
}

bool decode_source(struct source *source, struct encoding encoding, struct error *error) {
    if (!make_utf8(source, encoding, error))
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

#include "core/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <utf8proc.h>

enum { LONGEST_CHARACTER = 4, LONGEST_DECOMPOSITION = 18 };

size_t text_decode(const char *text, uint32_t *code) {
    *code = (unsigned char)*text;
    if (*code < 0x80)
        return *code != 0;
    utf8proc_int32_t decoded;
    utf8proc_ssize_t length =
        utf8proc_iterate((const utf8proc_uint8_t *)text,
                         (utf8proc_ssize_t)strnlen(text, LONGEST_CHARACTER), &decoded);
    *code = (uint32_t)decoded;
    return length > 0 ? (size_t)length : 0;
}

size_t text_character_length(const char *text) {
    uint32_t code;
    return text_decode(text, &code);
}

char *text_make_one_line(char *text) {
    for (char *at = text; (at = strpbrk(at, "\n\t")) != NULL;)
        *at = ' ';
    return text_make_printable(text);
}

size_t text_valid_length(const char *text) {
    for (size_t at = 0, step;; at += step) {
        while ((signed char)text[at] > 0)
            at++;
        if ((step = text_character_length(text + at)) == 0)
            return at;
    }
}

static void fold(const char *text, char *folded, size_t size, utf8proc_option_t further) {
    utf8proc_uint8_t *out = (utf8proc_uint8_t *)folded, *end = out + size - LONGEST_CHARACTER;
    uint32_t code;
    for (size_t step; out < end && (step = text_decode(text, &code)) != 0; text += step) {
        if (code < 0x80) { /* every name of a large table comes through here */
            *out++ = (utf8proc_uint8_t)(code >= 'A' && code <= 'Z' ? code + ('a' - 'A') : code);
            continue;
        }
        utf8proc_int32_t parts[LONGEST_DECOMPOSITION];
        int unused = 0;
        utf8proc_ssize_t count =
            utf8proc_decompose_char((utf8proc_int32_t)code, parts, LONGEST_DECOMPOSITION,
                                    UTF8PROC_DECOMPOSE | UTF8PROC_CASEFOLD | further, &unused);
        for (utf8proc_ssize_t i = 0; i < min_i64(count, LONGEST_DECOMPOSITION) && out < end; i++)
            out += utf8proc_encode_char(parts[i], out);
    }
    *out = '\0';
}

void text_fold(const char *text, char *folded, size_t size) {
    fold(text, folded, size, UTF8PROC_STRIPMARK);
}

void text_fold_case(const char *text, char *folded, size_t size) {
    fold(text, folded, size, UTF8PROC_COMPAT);
}

size_t text_printable_length(const char *text) {
    uint32_t code;
    size_t length = text_decode(text, &code);
    bool control = code < 0x20 || (code >= 0x7f && code < 0xa0);
    bool redirects = (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
    return control || redirects ? 0 : length;
}

char *text_make_printable(char *text) {
    for (char *at = text; *at;) {
        size_t length = text_printable_length(at);
        if (length)
            at += length;
        else
            *at++ = '?';
    }
    return text;
}

bool text_append(char *text, size_t size, const char *format, ...) {
    size_t length = strlen(text);
    va_list arguments;
    va_start(arguments, format);
    bool whole = (size_t)vsnprintf(text + length, size - length, format, arguments) < size - length;
    va_end(arguments);
    return whole;
}

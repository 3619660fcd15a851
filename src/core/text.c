#include "core/text.h"

size_t text_decode(const char *text, uint32_t *code) {
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *at = (const unsigned char *)text;
    *code = *at;
    if (*at < 0x80)
        return *at != 0;
    if (*at < 0xc2 || *at > 0xf4)
        return 0;
    size_t length = *at < 0xe0 ? 2 : *at < 0xf0 ? 3 : 4;
    *code &= 0x7fU >> length;
    for (size_t i = 1; i < length; i++) {
        if ((at[i] & 0xc0) != 0x80)
            return 0;
        *code = *code << 6 | (at[i] & 0x3fU);
    }
    bool surrogate = *code >= 0xd800 && *code < 0xe000;
    return *code >= smallest[length] && *code <= 0x10ffff && !surrogate ? length : 0;
}

size_t text_character_length(const char *text) {
    uint32_t code;
    return text_decode(text, &code);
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

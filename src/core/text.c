#include "core/text.h"

size_t text_printable_length(const char *text) {
    const unsigned char *at = (const unsigned char *)text;
    static const uint32_t smallest[] = {0, 0, 0xa0, 0x800, 0x10000};
    if (*at < 0x80)
        return *at >= 0x20 && *at != 0x7f;
    if (*at < 0xc2 || *at > 0xf4)
        return 0;
    size_t length = *at < 0xe0 ? 2 : *at < 0xf0 ? 3 : 4;
    uint32_t code = *at & (0x7fU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((at[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (at[i] & 0x3fU);
    }
    bool surrogate = code >= 0xd800 && code < 0xe000;
    return code >= smallest[length] && code <= 0x10ffff && !surrogate ? length : 0;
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

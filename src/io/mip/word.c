#include "io/mip/word.h"

#include "core/decimal.h"

enum { INFINITE_EXPONENT = 20 };

struct text_span line_around(const struct source *source, const char *at) {
    while (at > source->text && !ends_line(at[-1]))
        at--;
    at = skip_blanks(at);
    return (struct text_span){at, strcspn(at, "\r\n")};
}

struct expected_names {
    const char *keys[MOST_EXPECTED_KEYS];
    size_t sizes[MOST_EXPECTED_KEYS], count;
};

const char *expect_names(const struct dictionary *leading, const struct dictionary *others,
                         const char *at) {
    struct expected_names firsts, rest;
    firsts.count = rest.count = 0;
    struct text_span last_first = {at, 0};
    for (bool is_first = true; *at && max_u64(firsts.count, rest.count) < MOST_EXPECTED_KEYS;) {
        for (; *at && (unsigned char)*at <= ' '; at++)
            is_first |= ends_line(*at);
        struct text_span word = {at, 0};
        for (; (unsigned char)*at > ' '; at++)
            word.length++;
        struct expected_names *list = is_first ? &firsts : &rest;
        if ((unsigned char)*word.at >= 'A' && !(is_first && same_words(word, last_first))) {
            list->keys[list->count] = word.at;
            list->sizes[list->count++] = word.length;
        }
        last_first = is_first ? word : last_first;
        is_first = false;
    }
    dictionary_expect(leading, firsts.keys, firsts.sizes, firsts.count);
    dictionary_expect(others, rest.keys, rest.sizes, rest.count);
    return at;
}

const char *limit_end(const char *text) {
    struct decimal number;
    const char *end = decimal_scan(text, &number);
    if (end)
        return end;
    text += *text == '-' || *text == '+';
    end = after_spelling(text, "infinity", strlen("infinity"));
    end = end ? end : after_spelling(text, "inf", strlen("inf"));
    return end && (ends_field(end) || strchr("<>=\\", *end)) ? end : NULL;
}

bool is_infinite(const char *limit) {
    struct decimal number;
    if (!decimal_scan(limit, &number))
        return true;
    int exponent = number.exponent;
    for (uint128 rest = number.digits; rest >= 10; rest /= 10)
        exponent++;
    return exponent >= INFINITE_EXPONENT;
}

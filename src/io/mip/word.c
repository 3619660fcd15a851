#include "io/mip/word.h"

#include "core/decimal.h"

enum { INFINITE_EXPONENT = 20 };

struct word line_around(const struct source *source, const char *at) {
    while (at > source->text && !ends_line(at[-1]))
        at--;
    at = skip_blanks(at);
    return (struct word){at, strcspn(at, "\r\n")};
}

const char *expect_names(const struct dictionary *dictionary, const char *at) {
    const char *keys[MOST_EXPECTED_KEYS];
    size_t sizes[MOST_EXPECTED_KEYS], count = 0;
    while (*at && count < MOST_EXPECTED_KEYS) {
        keys[count] = at;
        while ((unsigned char)*at > ' ')
            at++;
        sizes[count] = (size_t)(at - keys[count]);
        count += (unsigned char)*keys[count] >= 'A';
        while (*at && (unsigned char)*at <= ' ')
            at++;
    }
    dictionary_expect(dictionary, keys, sizes, count);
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

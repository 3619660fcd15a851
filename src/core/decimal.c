#include "core/decimal.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { KEPT_DIGITS = 36, EXPONENT_LIMIT = 1000000000 };

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

/* An exponent past the limit saturates: the number then overflows or rounds to 0 all the same. */
static const char *scan_exponent(const char *text, int64_t *exponent) {
    if (*text != 'e' && *text != 'E')
        return text;
    bool negative = text[1] == '-';
    const char *at = text + 1 + (negative || text[1] == '+');
    if (!is_digit(*at))
        return text;
    int64_t size = 0;
    for (; is_digit(*at); at++)
        size = min_i64(size * 10 + (*at - '0'), INT64_MAX / 100);
    *exponent += negative ? -size : size;
    return at;
}

/* Nearly every number of a large file is a few plain digits. */
static const char *scan_short_whole(const char *text, struct decimal *number) {
    uint64_t digits = 0;
    const char *at = text;
    for (; is_digit(*at) && at - text < 18; at++)
        digits = digits * 10 + (unsigned)(*at - '0');
    *number = (struct decimal){.digits = digits};
    return at > text && (unsigned char)*at <= ' ' ? at : NULL;
}

const char *decimal_scan(const char *text, struct decimal *number) {
    const char *at = scan_short_whole(text, number);
    if (at)
        return at;
    at = text + (*text == '-' || *text == '+');
    if (!is_digit(at[*at == '.']))
        return NULL;
    uint128 digits = 0;
    int64_t exponent = 0;
    int kept = 0;
    bool after_point = false, cut = false;
    for (;; at++) {
        if (*at == '.' && !after_point) {
            after_point = true;
        } else if (!is_digit(*at)) {
            break;
        } else if (kept < KEPT_DIGITS) {
            digits = digits * 10 + (unsigned)(*at - '0');
            kept += digits != 0;
            exponent -= after_point;
        } else {
            cut |= *at != '0';
            exponent += !after_point;
        }
    }
    at = scan_exponent(at, &exponent);
    if (digits == 0)
        exponent = 0;
    for (; exponent < 0 && !cut && digits % 10 == 0; exponent++)
        digits /= 10;
    exponent = max_i64(-EXPONENT_LIMIT, min_i64(exponent, EXPONENT_LIMIT));
    *number = (struct decimal){digits, (int)exponent, *text == '-' && digits != 0, cut};
    return at;
}

bool decimal_parse(const char *text, struct decimal *number) {
    const char *end = decimal_scan(text, number);
    return end && *end == '\0';
}

/* Through digits and an exponent, so that no locale has a say. */
const char *scan_real(const char *text, double *number) {
    struct decimal decimal;
    const char *end = decimal_scan(text, &decimal);
    if (!end)
        return NULL;
    char plain[64];
    const uint64_t half = 10000000000000000000U;
    snprintf(plain, sizeof plain, "%s%llu%019llue%d", decimal.negative ? "-" : "",
             (unsigned long long)(decimal.digits / half),
             (unsigned long long)(decimal.digits % half), decimal.exponent);
    *number = strtod(plain, NULL);
    return fabs(*number) < 1e100 ? end : NULL;
}

int decimal_places(const struct decimal *number) {
    if (number->cut)
        return INT_MAX;
    return number->exponent < 0 ? -number->exponent : 0;
}

bool decimal_scale(const struct decimal *number, int places, enum rounding rounding,
                   int64_t *scaled) {
    uint128 size = number->digits;
    int shift = number->exponent + places;
    for (; shift > 0 && size != 0 && size <= INT64_MAX; shift--)
        size *= 10;
    if (shift < 0) {
        /* One more division than there are digits leaves 0 with a first dropped digit of 0. */
        int drops = -shift > KEPT_DIGITS ? KEPT_DIGITS + 1 : -shift;
        unsigned first_dropped = 0;
        bool dropped_any = number->cut;
        for (int i = 0; i < drops; i++, size /= 10) {
            first_dropped = (unsigned)(size % 10);
            dropped_any |= first_dropped != 0;
        }
        bool is_outward = rounding == (number->negative ? ROUND_DOWN : ROUND_UP);
        size += rounding == ROUND_NEAREST ? first_dropped >= 5 : dropped_any && is_outward;
    }
    if (size > INT64_MAX)
        return false;
    *scaled = number->negative ? -(int64_t)size : (int64_t)size;
    return true;
}

char *decimal_format(int64_t scaled, int places, char text[DECIMAL_TEXT_SIZE]) {
    uint64_t size = scaled < 0 ? 0 - (uint64_t)scaled : (uint64_t)scaled;
    for (; places > 0 && size % 10 == 0; places--)
        size /= 10;
    char reversed[DECIMAL_TEXT_SIZE];
    size_t length = 0;
    for (int place = 0; place <= places || size > 0; place++, size /= 10) {
        if (place == places && places > 0)
            reversed[length++] = '.';
        reversed[length++] = (char)('0' + size % 10);
    }
    if (scaled < 0)
        reversed[length++] = '-';
    for (size_t i = 0; i < length; i++)
        text[i] = reversed[length - 1 - i];
    text[length] = '\0';
    return text;
}

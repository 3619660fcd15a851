#include "io/xlsx/numbers.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <time.h>

/* A double holds this many faithfully. Excel stores 17, and so 2.3 as 2.2999999999999998. */
enum { SHOWN_DIGITS = 15 };

enum {
    DAY = 24 * 3600,
    DAYS_TO_1970 = 25569,
    DAYS_TO_1904 = 1462,
    DAYS_TO_10000 = 2958466,
    DAYS_TO_MARCH_1900 = 61, /* Excel counts a 29 February before it, which never was */
};

bool format_number(const struct decimal *number, char text[DECIMAL_TEXT_SIZE]) {
    int excess = -SHOWN_DIGITS;
    for (uint128 rest = number->digits; rest > 0; rest /= 10)
        excess++;
    int64_t places = max_i64(-(int64_t)number->exponent - max_i64(excess, 0), 0), scaled;
    if (places > DECIMAL_MAX_PLACES || !decimal_scale(number, (int)places, ROUND_NEAREST, &scaled))
        return false;
    decimal_format(scaled, (int)places, text);
    return true;
}

bool format_moment(double days, enum shown_as shown, bool from_1904, char text[DECIMAL_TEXT_SIZE]) {
    if (days < 0 || days >= DAYS_TO_10000)
        return false;
    int64_t seconds = llround(days * DAY);
    if (shown == SHOWN_AS_TIME)
        return snprintf(text, DECIMAL_TEXT_SIZE, "%02" PRId64 ":%02d:%02d", seconds / 3600,
                        (int)(seconds / 60 % 60), (int)(seconds % 60)) > 0;
    int64_t shift = from_1904 ? DAYS_TO_1904 : days < DAYS_TO_MARCH_1900;
    time_t moment = seconds + (shift - DAYS_TO_1970) * DAY;
    struct tm parts;
    return gmtime_r(&moment, &parts) &&
           strftime(text, DECIMAL_TEXT_SIZE, seconds % DAY ? "%F %T" : "%F", &parts) > 0;
}

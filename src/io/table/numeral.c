#include "io/table/numeral.h"

#include "core/decimal.h"
#include "io/source.h"

#include <string.h>

/* Each list ends with NULL, and has the longer of two texts that overlap first. */
static const char *const SPACES[] = {" ", "\xc2\xa0", "\xe2\x80\xaf", "\xe2\x80\x89", NULL};
static const char *const APOSTROPHES[] = {"'", "\xe2\x80\x99", NULL};
static const char *const MINUSES[] = {"-", "\xe2\x88\x92", NULL};
static const char *const CURRENCIES[] = {
    "R$",  "US$", "$",   "\xe2\x82\xac", "\xc2\xa3", "\xc2\xa5", "\xe2\x82\xb9",
    "USD", "EUR", "BRL", "GBP",          "CHF",      "Fr.",      NULL};

struct span_of_text {
    const char *at, *end;
};

static size_t count_digits(const char *at, const char *end) {
    size_t count = 0;
    while (at + count < end && at[count] >= '0' && at[count] <= '9')
        count++;
    return count;
}

static size_t affix_length(struct span_of_text text, const char *const *list, bool at_end) {
    /* No affix begins or ends with a digit, and nearly every cell does. */
    if (text.at == text.end || count_digits(at_end ? text.end - 1 : text.at, text.end) > 0)
        return 0;
    for (; *list; list++) {
        size_t length = strlen(*list);
        if (length <= (size_t)(text.end - text.at) &&
            memcmp(at_end ? text.end - length : text.at, *list, length) == 0)
            return length;
    }
    return 0;
}

static void trim(struct span_of_text *text) {
    for (size_t length; (length = affix_length(*text, SPACES, false)) != 0;)
        text->at += length;
    for (size_t length; (length = affix_length(*text, SPACES, true)) != 0;)
        text->end -= length;
}

static bool strip_around(struct span_of_text *text, const char *open, char close) {
    size_t length = strlen(open);
    if ((size_t)(text->end - text->at) <= length || memcmp(text->at, open, length) != 0 ||
        text->end[-1] != close)
        return false;
    *text = (struct span_of_text){text->at + length, text->end - 1};
    trim(text);
    return true;
}

static void strip_currency(struct span_of_text *text, struct numeral *numeral) {
    size_t before = affix_length(*text, CURRENCIES, false);
    size_t after = before ? 0 : affix_length(*text, CURRENCIES, true);
    if (*numeral->currency || before + after == 0)
        return;
    memcpy(numeral->currency, before ? text->at : text->end - after, before + after);
    *text = (struct span_of_text){text->at + before, text->end - after};
    trim(text);
}

static bool strip_sign(struct span_of_text *text, struct numeral *numeral) {
    if (text->at < text->end && *text->at >= '0' && *text->at <= '9')
        return false;
    size_t minus = affix_length(*text, MINUSES, false);
    if (minus || (text->at < text->end && *text->at == '+')) {
        numeral->negative = minus > 0;
        text->at += minus ? minus : 1;
        trim(text);
        return true;
    }
    return numeral->negative = strip_around(text, "(", ')');
}

static size_t separator_length(struct span_of_text text, char mark) {
    if (text.at < text.end && *text.at == (mark == '.' ? ',' : '.'))
        return 1;
    if (text.at < text.end && *text.at == mark)
        return 0;
    return affix_length(text, SPACES, false) + affix_length(text, APOSTROPHES, false);
}

/* Passes groups of three digits, or India's groups of two before a last of three. False for any
 * others. */
static bool pass_groups(struct span_of_text *text, size_t leading, char mark) {
    const char *first = text->at;
    size_t length = separator_length(*text, mark), size = 3;
    bool pairs = *first == ',' && leading <= 2;
    while (length && separator_length(*text, mark) == length && !memcmp(text->at, first, length)) {
        if (size == 3 && text->at != first)
            pairs = false;
        size = count_digits(text->at + length, text->end);
        if (size != 3 && !(size == 2 && pairs))
            return false;
        text->at += length + size;
    }
    return size == 3;
}

static bool is_number_with(struct span_of_text text, char mark) {
    size_t whole = count_digits(text.at, text.end), places = 0;
    bool may_group = whole >= 1 && whole <= 3 && *text.at != '0';
    text.at += whole;
    bool grouped = may_group && separator_length(text, mark);
    if (grouped && !pass_groups(&text, whole, mark))
        return false;
    if (text.at < text.end && *text.at == mark) {
        places = count_digits(text.at + 1, text.end);
        text.at += 1 + places;
    }
    if (!grouped && text.end - text.at >= 2 && (*text.at == 'e' || *text.at == 'E')) {
        text.at += 1 + (text.at[1] == '+' || text.at[1] == '-');
        size_t exponent = count_digits(text.at, text.end);
        if (exponent == 0)
            return false;
        text.at += exponent;
    }
    return whole + places > 0 && text.at == text.end;
}

bool numeral_parse(const char *cell, struct numeral *numeral) {
    struct span_of_text text = {cell, cell + strlen(cell)};
    *numeral = (struct numeral){text.at, text.end, .by_point = true, .by_comma = true};
    if (*cell && count_digits(text.at, text.end) == (size_t)(text.end - text.at))
        return true;
    if (*cell == SHEET_NUMBER) {
        numeral->is_plain = true;
        numeral->negative = cell[1] == '-';
        numeral->digits += 1 + numeral->negative;
        return decimal_parse(cell + 1, &(struct decimal){0});
    }
    if (!(*cell >= '0' && *cell <= '9') && !strip_around(&text, "=\"", '"'))
        text.at += *cell == '\''; /* both are ways to keep a number as text */
    bool has_sign = strip_sign(&text, numeral);
    strip_currency(&text, numeral);
    bool dash = *numeral->currency && !has_sign && text.end - text.at == 1 && *text.at == '-';
    if (dash || (*numeral->currency && numeral->negative && *cell == '-' && text.at == text.end)) {
        numeral->digits = numeral->end;
        numeral->negative = false;
        return true;
    }
    if (!has_sign)
        strip_sign(&text, numeral);
    numeral->digits = text.at;
    numeral->end = text.end;
    numeral->by_point = is_number_with(text, '.');
    numeral->by_comma = is_number_with(text, ',');
    for (const char *at = text.at; numeral->by_point && numeral->by_comma && at < text.end; at++)
        if (*at == '.' || *at == ',')
            numeral->only_mark = *at;
    return numeral->by_point || numeral->by_comma;
}

char *numeral_write(const struct numeral *numeral, enum decimal_mark mark, char *out) {
    if (numeral->negative)
        *out++ = '-';
    if (numeral->digits == numeral->end)
        *out++ = '0';
    for (const char *at = numeral->digits; at < numeral->end; at++) {
        if (*at == (mark == MARK_COMMA && !numeral->is_plain ? ',' : '.'))
            *out++ = '.';
        else if ((*at >= '0' && *at <= '9') || *at == 'e' || *at == 'E' || *at == '+' || *at == '-')
            *out++ = *at;
    }
    return out;
}

#include "study/store/fields.h"

#include "study/study.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* Reals are seconds or shares, and a nanosecond is the clock's own step. */
enum { REAL_PLACES = 9 };
static const double LARGEST_REAL = 1e19;

const struct field *setting_fields(struct field room[SETTING_FIELD_ROOM]) {
    static const struct field fixed[SETTING_FIELD_ROOM] = {
        {FIELD(setting, instance), FIELD_INDEX, .required = true},
        {FIELD(setting, iterations), .type = FIELD_LARGE},
        {FIELD(setting, search), FIELD_CHOICE, .choices = method_names},
        [FIRST_SHOWN_FIELD] = {FIELD(setting, method), FIELD_CHOICE, true, .choices = method_names},
        {FIELD(setting, backend), FIELD_CHOICE, true, .choices = backend_names},
        {FIELD(setting, ranks), FIELD_COUNT, .required = true},
        {FIELD(setting, threads), .type = FIELD_COUNT},
        {FIELD(setting, blocks), .type = FIELD_COUNT},
        {FIELD(setting, block_size), .type = FIELD_COUNT},
    };
    memcpy(room, fixed, sizeof fixed);
    const struct option_spec *option;
    for (size_t i = 0; (option = method_option(i)) != NULL; i++)
        room[FIRST_OPTION_FIELD + i] =
            (struct field){option->name, .type = FIELD_OPTION, .option = option};
    return room;
}

static const char *format_whole(uint64_t number, char room[DECIMAL_TEXT_SIZE]) {
    snprintf(room, DECIMAL_TEXT_SIZE, "%" PRIu64, number);
    return room;
}

static const char *format_real(double number, char room[DECIMAL_TEXT_SIZE]) {
    if (!isfinite(number))
        return "";
    int length = snprintf(room, DECIMAL_TEXT_SIZE, "%.*f", REAL_PLACES, number);
    while (room[length - 1] == '0')
        length--;
    room[length - (room[length - 1] == '.')] = '\0';
    return room;
}

const char *field_format(const struct field *field, const void *record, uint32_t places,
                         char room[DECIMAL_TEXT_SIZE]) {
    const void *at = (const char *)record + field->offset;
    const uint32_t *small = at;
    const uint64_t *large = at;
    switch (field->type) {
    case FIELD_COUNT:
    case FIELD_INDEX:
        return format_whole((uint64_t)*small + (field->type == FIELD_INDEX), room);
    case FIELD_LARGE:
        return format_whole(*large, room);
    case FIELD_ITERATION:
        return *large == NO_ITERATION ? "" : format_whole(*large, room);
    case FIELD_REAL:
        return format_real(*(const double *)at, room);
    case FIELD_VALUE:
        return *large == NO_VALUE ? "" : decimal_format((int64_t)*large, (int)places, room);
    case FIELD_OPTION:
        return setting_option_text(record, field->option, room);
    case FIELD_FLAG:
        return *(const bool *)at ? "1" : "0";
    case FIELD_CHOICE:
        return field->choices[*small];
    case FIELD_NAME:
        return at;
    default:
        return *(char *const *)at ? *(char *const *)at : "";
    }
}

static bool parse_whole(const char *text, uint64_t most, uint64_t *number) {
    struct option_spec whole = {"", .type = TYPE_WHOLE, .most = most};
    return option_parse(&whole, text, number, &(struct error){0});
}

static const char *parse_small(const char *text, uint32_t first, uint32_t *at) {
    uint64_t number = first;
    if (*text && (!parse_whole(text, UINT32_MAX, &number) || number < first))
        return first ? "a whole number from 1" : "a whole number";
    *at = (uint32_t)number - first;
    return NULL;
}

static const char *parse_real(const char *text, double *at) {
    struct decimal decimal;
    *at = *text ? strtod(text, NULL) : (double)NAN;
    bool ok = !*text || (decimal_parse(text, &decimal) && *at >= 0 && *at < LARGEST_REAL);
    return ok ? NULL : "a number that is not negative";
}

static const char *parse_value(const char *text, uint32_t places, int64_t *at) {
    struct decimal decimal;
    *at = NO_VALUE;
    if (!*text)
        return NULL;
    if (!decimal_parse(text, &decimal))
        return "a number";
    if (decimal_places(&decimal) > (int)places)
        return "a number with no more decimal places than the instance's values";
    return decimal_scale(&decimal, (int)places, ROUND_NEAREST, at) ? NULL : "a number of 63 bits";
}

static const char *parse_choice(const char *text, const char *const *choices, uint32_t *at) {
    for (*at = 0; choices[*at]; ++*at)
        if (strcasecmp(text, choices[*at]) == 0)
            return NULL;
    *at = 0;
    return *text ? "one of its known names" : NULL;
}

static const char *parse_flag(const char *text, bool *at) {
    uint64_t number = strcasecmp(text, "true") == 0;
    bool ok = number || !*text || strcasecmp(text, "false") == 0 || parse_whole(text, 1, &number);
    *at = number;
    return ok ? NULL : "0 or 1";
}

/* A blank leaves the setting as it is. Any option may be 0, which marks an unused alternative. */
static const char *parse_option(const char *text, const struct option_spec *option,
                                struct setting *setting) {
    size_t place = setting_option_place(setting, option);
    uint64_t number = 0;
    if (!*text || place == METHOD_OPTIONS)
        return NULL;
    if (strcmp(text, "0") != 0 && !option_parse(option, text, &number, &(struct error){0}))
        return "a value of that option";
    setting_set_option(setting, place, number);
    return NULL;
}

const char *field_parse(const struct field *field, const char *text, uint32_t places,
                        void *record) {
    void *at = (char *)record + field->offset;
    if (field->required && !*text)
        return "filled in";
    switch (field->type) {
    case FIELD_COUNT:
    case FIELD_INDEX:
        return parse_small(text, field->type == FIELD_INDEX, at);
    case FIELD_LARGE:
    case FIELD_ITERATION:
        *(uint64_t *)at = field->type == FIELD_LARGE ? 0 : NO_ITERATION;
        return !*text || parse_whole(text, UINT64_MAX, at) ? NULL : "a whole number";
    case FIELD_REAL:
        return parse_real(text, at);
    case FIELD_VALUE:
        return parse_value(text, places, at);
    case FIELD_OPTION:
        return parse_option(text, field->option, record);
    case FIELD_FLAG:
        return parse_flag(text, at);
    case FIELD_CHOICE:
        return parse_choice(text, field->choices, at);
    case FIELD_NAME:
        return snprintf(at, RECORD_TEXT_SIZE, "%s", text) < RECORD_TEXT_SIZE ? NULL : "shorter";
    default:
        return (*(char **)at = strdup(text)) ? NULL : "small enough for the memory";
    }
}

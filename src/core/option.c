#include "core/option.h"

#include "core/decimal.h"
#include "core/text.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

const char *join_choices(const char *const *choices, const char *separator,
                         char text[CHOICES_TEXT_SIZE]) {
    *text = '\0';
    for (size_t i = 0; choices[i]; i++)
        if (is_offered_choice(choices[i]))
            text_append(text, CHOICES_TEXT_SIZE, "%s%s", i ? separator : "", choices[i]);
    return text;
}

static bool parse_whole(const struct option_spec *spec, const char *text, uint64_t *number,
                        struct error *error) {
    if (spec->word && strcmp(text, spec->word) == 0) {
        *number = spec->most + 1;
        return true;
    }
    struct decimal decimal = {0};
    bool whole = decimal_parse(text, &decimal) && !decimal.negative && !decimal_places(&decimal);
    for (; decimal.exponent > 0 && decimal.digits <= spec->most; decimal.exponent--)
        decimal.digits *= 10;
    *number = (uint64_t)decimal.digits;
    return (whole && decimal.digits >= spec->least && decimal.digits <= spec->most) ||
           FAIL(error, ERROR_INPUT,
                "--%s needs a whole number from %" PRIu64 " to %" PRIu64 "%s%s, not \"%.40s\"",
                spec->name, spec->least, spec->most, spec->word ? " or " : "",
                spec->word ? spec->word : "", text);
}

static bool parse_seconds(const char *text, uint64_t *number) {
    struct decimal decimal;
    int64_t nanos = 0;
    bool ok = decimal_parse(text, &decimal) && !decimal.negative &&
              decimal_scale(&decimal, NANO_PLACES, ROUND_UP, &nanos);
    *number = (uint64_t)nanos;
    return ok && nanos > 0;
}

static bool parse_fraction(const char *text, uint64_t *number) {
    struct decimal decimal;
    int64_t nanos = 0;
    const char *end = decimal_scan(text, &decimal);
    bool is_percent = end && strcmp(end, "%") == 0;
    bool ok = end && (is_percent || !*end) && !decimal.negative &&
              decimal_scale(&decimal, NANO_PLACES - 2 * is_percent, ROUND_NEAREST, &nanos);
    *number = (uint64_t)nanos;
    return ok && nanos <= NANO_ONE;
}

/* Bytes, or a number and K, M, G or T, which are powers of 1,024 as in SLURM; "B" or "iB" may
 * follow. */
static bool parse_size(const char *text, uint64_t *bytes) {
    static const char units[] = "KMGT";
    struct decimal decimal;
    const char *end = decimal_scan(text, &decimal);
    const char *unit = end && *end ? strchr(units, toupper((unsigned char)*end)) : NULL;
    if (!end || decimal.negative)
        return false;
    end += unit != NULL;
    double size = ldexp((double)decimal.digits * pow(10, decimal.exponent),
                        unit ? 10 * (int)(unit - units + 1) : 0);
    *bytes = size < 0x1p63 ? (uint64_t)size : 0;
    return *bytes > 0 &&
           (!*end || strcasecmp(end, "B") == 0 || (unit && strcasecmp(end, "iB") == 0));
}

static bool parse_choice(const struct option_spec *spec, const char *text, uint64_t *number,
                         struct error *error) {
    for (*number = 0; spec->choices[*number]; ++*number)
        if (strcmp(text, spec->choices[*number]) == 0 && is_offered_choice(text))
            return true;
    char choices[CHOICES_TEXT_SIZE];
    return FAIL(error, ERROR_INPUT, "--%s: \"%.40s\" is not one of: %s", spec->name, text,
                join_choices(spec->choices, ", ", choices));
}

bool option_parse(const struct option_spec *spec, const char *text, uint64_t *number,
                  struct error *error) {
    static const char *const answers[] = {"no", "yes", NULL};
    struct decimal decimal;
    const char *needed = NULL;
    if (spec->type == TYPE_CHOICE)
        return parse_choice(spec, text, number, error);
    if (spec->type == TYPE_FLAG)
        return parse_choice(&(struct option_spec){spec->name, .choices = answers}, text, number,
                            error);
    if (spec->type == TYPE_WHOLE)
        return parse_whole(spec, text, number, error);
    if (spec->type == TYPE_SECONDS && !parse_seconds(text, number))
        needed = "a number of seconds above 0 and under 9e9";
    if (spec->type == TYPE_FRACTION && !parse_fraction(text, number))
        needed = "a number from 0 to 1, or a percentage";
    if (spec->type == TYPE_SIZE && !parse_size(text, number))
        needed = "a size such as 500M or 8G";
    if (spec->type == TYPE_DECIMAL && !decimal_parse(text, &decimal))
        needed = "a number";
    if ((spec->type == TYPE_TEXT || spec->type == TYPE_FILE) && !*text)
        needed = "a value";
    return !needed ||
           FAIL(error, ERROR_INPUT, "--%s needs %s, not \"%.40s\"", spec->name, needed, text);
}

bool option_set(const struct option_spec *spec, const char *text, struct option_value *value,
                struct error *error) {
    text = text ? text : "yes";
    uint64_t number = 0;
    if (!option_parse(spec, text, &number, error))
        return false;
    char **uses = realloc(value->uses, (value->use_count + 1) * sizeof *uses);
    if (uses)
        value->uses = uses;
    char *copy = uses ? strdup(text) : NULL;
    if (!copy)
        return out_of_memory(error);
    if (!spec->repeats && value->use_count > 0)
        free(uses[--value->use_count]);
    uses[value->use_count] = copy;
    *value = (struct option_value){true, copy, number, uses, value->use_count + 1};
    return true;
}

void options_reset(const struct option_spec *specs, size_t count, struct option_value *values) {
    struct error ignored;
    for (size_t i = 0; i < count; i++) {
        values[i] = (struct option_value){.text = specs[i].initial};
        if (specs[i].initial)
            option_parse(&specs[i], specs[i].initial, &values[i].number, &ignored);
    }
}

void options_free(struct option_value *values, size_t count) {
    for (struct option_value *value = values; value < values + count; value++) {
        for (uint32_t i = 0; i < value->use_count; i++)
            free(value->uses[i]);
        free(value->uses);
    }
}

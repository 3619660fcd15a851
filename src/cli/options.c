#include "cli/option_table.h"
#include "core/decimal.h"

#include <ctype.h>
#include <getopt.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <strings.h>

enum { OPERAND = 1, FIRST_OPTION = 256, NANO_ONE = 1000000000 };

static bool parse_whole(const struct option_spec *spec, const char *text, uint64_t *number,
                        struct error *error) {
    struct decimal decimal = {0};
    bool whole = decimal_parse(text, &decimal) && !decimal.negative && !decimal_places(&decimal);
    for (; decimal.exponent > 0 && decimal.digits <= spec->most; decimal.exponent--)
        decimal.digits *= 10;
    *number = (uint64_t)decimal.digits;
    return (whole && decimal.digits >= spec->least && decimal.digits <= spec->most) ||
           FAIL(error, ERROR_INPUT,
                "--%s needs a whole number from %" PRIu64 " to %" PRIu64 ", not \"%.40s\"",
                spec->name, spec->least, spec->most, text);
}

static bool parse_nanos(const char *text, enum rounding rounding, uint64_t *number) {
    struct decimal decimal;
    int64_t nanos = 0;
    bool ok = decimal_parse(text, &decimal) && !decimal.negative &&
              decimal_scale(&decimal, NANO_PLACES, rounding, &nanos);
    *number = (uint64_t)nanos;
    return ok;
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
        if (strcmp(text, spec->choices[*number]) == 0)
            return true;
    char choices[128];
    return FAIL(error, ERROR_INPUT, "--%s: \"%.40s\" is not one of: %s", spec->name, text,
                join_choices(spec->choices, ", ", choices));
}

static bool parse_value(const struct option_spec *spec, const char *text,
                        struct option_value *value, struct error *error) {
    struct decimal decimal;
    const char *needed = NULL;
    value->text = text;
    if (spec->type == TYPE_CHOICE)
        return parse_choice(spec, text, &value->number, error);
    if (spec->type == TYPE_WHOLE)
        return parse_whole(spec, text, &value->number, error);
    if (spec->type == TYPE_SECONDS &&
        !(parse_nanos(text, ROUND_UP, &value->number) && value->number))
        needed = "a number of seconds above 0 and under 9e9";
    if (spec->type == TYPE_FRACTION &&
        !(parse_nanos(text, ROUND_NEAREST, &value->number) && value->number <= NANO_ONE))
        needed = "a number from 0 to 1";
    if (spec->type == TYPE_SIZE && !parse_size(text, &value->number))
        needed = "a size such as 500M or 8G";
    if (spec->type == TYPE_DECIMAL && !decimal_parse(text, &decimal))
        needed = "a number";
    if (spec->type == TYPE_TEXT && !*text)
        needed = "a value";
    return !needed ||
           FAIL(error, ERROR_INPUT, "--%s needs %s, not \"%.40s\"", spec->name, needed, text);
}

static bool add_operand(struct arguments *arguments, const char *word, int *count,
                        struct error *error) {
    if (arguments->command == NO_COMMAND) {
        for (int command = 0; command < NO_COMMAND; command++)
            if (strcmp(word, command_specs[command].name) == 0)
                arguments->command = (enum command)command;
        bool help = strcmp(word, "help") == 0;
        arguments->options[OPTION_HELP].given |= help;
        return help || arguments->command != NO_COMMAND ||
               FAIL(error, ERROR_INPUT, "unknown command \"%.60s\"; see mochila --help", word);
    }
    const struct command_spec *spec = &command_specs[arguments->command];
    if (*count == spec->operand_count)
        return FAIL(error, ERROR_INPUT, "unexpected \"%.200s\"; usage: mochila %s %s", word,
                    spec->name, spec->operands);
    arguments->operands[(*count)++] = word;
    return true;
}

/* getopt_long accepts any unique prefix, which an option added later could make ambiguous. */
static bool is_spelled_out(const char *word, const char *name) {
    return strcspn(word + 2, "=") == strlen(name);
}

static bool add_option(struct arguments *arguments, int code, const char *word,
                       struct error *error) {
    if (code == ':')
        return FAIL(error, ERROR_INPUT, "%.60s needs a value", word);
    if (code == '?' && optopt >= FIRST_OPTION)
        return FAIL(error, ERROR_INPUT, "--%s takes no value",
                    option_specs[optopt - FIRST_OPTION].name);
    if (code == '?')
        return FAIL(error, ERROR_INPUT, "unknown option \"%.60s\"; see mochila --help", word);
    enum option_id option = code == 'h' ? OPTION_HELP : (enum option_id)(code - FIRST_OPTION);
    if (code != 'h' && !is_spelled_out(word, option_name(option)))
        return FAIL(error, ERROR_INPUT, "unknown option \"%.60s\"; did you mean --%s?", word,
                    option_name(option));
    arguments->options[option].given = true;
    return option_specs[option].type == TYPE_FLAG ||
           parse_value(&option_specs[option], optarg, &arguments->options[option], error);
}

static bool check_complete(const struct arguments *arguments, int operands, struct error *error) {
    if (arguments->options[OPTION_HELP].given || arguments->options[OPTION_VERSION].given)
        return true;
    if (arguments->command == NO_COMMAND)
        return FAIL(error, ERROR_INPUT, "no command; try mochila solve FILE, or mochila --help");
    const struct command_spec *spec = &command_specs[arguments->command];
    for (enum option_id option = 0; option < OPTION_COUNT; option++)
        if (arguments->options[option].given &&
            !(option_specs[option].commands >> arguments->command & 1))
            return FAIL(error, ERROR_INPUT, "--%s is not an option of mochila %s",
                        option_name(option), spec->name);
    return operands == spec->operand_count ||
           FAIL(error, ERROR_INPUT, "too few arguments; usage: mochila %s %s", spec->name,
                spec->operands);
}

bool parse_arguments(int count, char **words, struct arguments *arguments, struct error *error) {
    *arguments = (struct arguments){.command = NO_COMMAND};
    struct option table[OPTION_COUNT + 1] = {{0}};
    for (int option = 0; option < OPTION_COUNT; option++) {
        const struct option_spec *spec = &option_specs[option];
        table[option] =
            (struct option){spec->name, spec->argument ? required_argument : no_argument, NULL,
                            FIRST_OPTION + option};
        if (spec->initial && !parse_value(spec, spec->initial, &arguments->options[option], error))
            return false;
    }
    int operands = 0;
    for (int code, at = 1; (code = getopt_long(count, words, "-:h", table, NULL)) != -1;
         at = optind)
        if (!(code == OPERAND ? add_operand(arguments, optarg, &operands, error)
                              : add_option(arguments, code, words[at], error)))
            return false;
    for (; optind < count; optind++) /* those after "--" */
        if (!add_operand(arguments, words[optind], &operands, error))
            return false;
    return check_complete(arguments, operands, error);
}

#include "io/rules/rule.h"

#include "io/source.h"
#include "io/table/numeral.h"
#include "io/text_span.h"

#include <stdarg.h>
#include <stdio.h>
#include <strings.h>

enum relation { AT_MOST, AT_LEAST, EQUAL, UNEQUAL };

/* The longer of two that overlap comes first. */
static const struct rule_sign {
    const char *sign;
    enum relation relation;
    bool strict;
} COMPARISONS[] = {
    {"<=", AT_MOST, false}, {"=<", AT_MOST, false},  {"≤", AT_MOST, false},
    {"⩽", AT_MOST, false},  {">=", AT_LEAST, false}, {"=>", AT_LEAST, false},
    {"≥", AT_LEAST, false}, {"⩾", AT_LEAST, false},  {"<>", UNEQUAL, false},
    {"!=", UNEQUAL, false}, {"≠", UNEQUAL, false},   {"<", AT_MOST, true},
    {">", AT_LEAST, true},  {"==", EQUAL, false},    {"=", EQUAL, false},
};

/* A word processor curls them. */
static const struct quotes {
    const char *open, *close;
} QUOTES[] = {{"\"", "\""}, {"'", "'"}, {"`", "`"}, {"“", "”"}, {"‘", "’"}, {"„", "“"}};

/* What stands before, between or after the comparisons: a limit, or the total. */
struct side {
    const char *word, *group_title, *group, *group_end;
    bool quoted;
};

struct rule_parser {
    struct rule *rule;
    const char *at;
    char *words; /* where the next one is written */
    struct error *error;
};

#define REFUSE(parser, ...) FAIL_IN_RULE((parser)->rule, (parser)->error, __VA_ARGS__)

void rule_error(const struct rule *rule, struct error *error, const char *format, ...) {
    char cause[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    if (rule->file)
        error_set(error, ERROR_INPUT, "%s:%zu: in \"%.120s\", %s", rule->file, rule->line,
                  rule->text, cause);
    else
        error_set(error, ERROR_INPUT, "--rule \"%.120s\": %s", rule->text, cause);
}

static bool starts_with(const char *text, const char *start) {
    return *text == *start && strncmp(text, start, strlen(start)) == 0;
}

static const struct rule_sign *comparison_at(const char *at) {
    for (size_t i = 0; i < COUNT_OF(COMPARISONS); i++)
        if (starts_with(at, COMPARISONS[i].sign))
            return &COMPARISONS[i];
    return NULL;
}

static const struct quotes *quotes_at(const char *at) {
    for (size_t i = 0; i < COUNT_OF(QUOTES); i++)
        if (starts_with(at, QUOTES[i].open))
            return &QUOTES[i];
    return NULL;
}

static size_t trimmed_length(const char *start, const char *end) {
    return span_trimmed((struct text_span){start, (size_t)(end - start)}).length;
}

/* A comment, or the empty cells that a spreadsheet saves after the rule. */
static bool ends_rule(const char *at) {
    return *at == '#' || !at[strspn(at, ",; \t")];
}

static bool ends_side(const char *at) {
    return *at == '[' || *at == ']' || comparison_at(at) || ends_rule(at);
}

static bool ends_group_title(const char *at) {
    return !*at || *at == ']' || comparison_at(at);
}

static bool ends_group(const char *at) {
    return !*at || *at == ']';
}

/* A quote within is written twice. */
static bool copy_quoted(struct rule_parser *parser, const struct quotes *quotes) {
    size_t length = strlen(quotes->close);
    for (parser->at += strlen(quotes->open); *parser->at;) {
        if (starts_with(parser->at, quotes->close)) {
            parser->at += length;
            if (!starts_with(parser->at, quotes->close))
                return true;
        }
        *parser->words++ = *parser->at++;
    }
    return REFUSE(parser, "the quote %s is not closed", quotes->open);
}

static bool read_word(struct rule_parser *parser, bool (*ends)(const char *), const char **word) {
    const char *start = parser->at = skip_blanks(parser->at);
    const struct quotes *quotes = quotes_at(start);
    *word = parser->words;
    if (quotes && !copy_quoted(parser, quotes))
        return false;
    if (!quotes) {
        while (!ends(parser->at))
            parser->at++;
        parser->words = mempcpy(parser->words, start, trimmed_length(start, parser->at));
    }
    *parser->words++ = '\0';
    parser->at = skip_blanks(parser->at);
    return true;
}

static bool read_group(struct rule_parser *parser, struct side *side) {
    parser->at++;
    if (!read_word(parser, ends_group_title, &side->group_title))
        return false;
    if (*parser->at == '=') {
        parser->at += 1 + (parser->at[1] == '=');
        if (!read_word(parser, ends_group, &side->group))
            return false;
    } else if (comparison_at(parser->at)) {
        return REFUSE(parser, "only = can pick a group, as in count[position=GK]");
    }
    if (*parser->at != ']')
        return REFUSE(parser, "the bracket [ is not closed");
    if (!*side->group_title)
        return REFUSE(parser, "the brackets need a column's title, as in count[club]");
    if (side->group && !*side->group)
        return REFUSE(parser, "= needs a value after it; an empty cell belongs to no group");
    side->group_end = parser->at;
    parser->at = skip_blanks(parser->at + 1);
    return true;
}

static bool read_side(struct rule_parser *parser, struct side *side) {
    side->quoted = quotes_at(skip_blanks(parser->at)) != NULL;
    if (!read_word(parser, ends_side, &side->word) ||
        (*parser->at == '[' && !read_group(parser, side)))
        return false;
    if (!comparison_at(parser->at) && !ends_rule(parser->at))
        return REFUSE(parser, "expected <=, >= or = before \"%.40s\"", parser->at);
    return *side->word || REFUSE(parser, "a title or a number is missing, as in cost <= 100");
}

static bool is_limit(const struct side *side) {
    return !side->quoted && !side->group_title && is_numeral(side->word);
}

/* `reversed` if the limit stands before the total. */
static bool take_limit(struct rule_parser *parser, const struct side *side,
                       const struct rule_sign *comparison, bool reversed) {
    struct rule *rule = parser->rule;
    struct rule_limit limit = {side->word, comparison->strict};
    bool sets_high = comparison->relation != (reversed ? AT_MOST : AT_LEAST),
         sets_low = comparison->relation != (reversed ? AT_LEAST : AT_MOST);
    if (comparison->relation == UNEQUAL)
        return REFUSE(parser, "%s is no limit; use <=, >= or =", comparison->sign);
    if (!is_limit(side))
        return REFUSE(parser,
                      "the limit \"%.40s\" is not a number; a rule compares one total with plain "
                      "numbers",
                      side->word);
    if ((sets_high && rule->high.number) || (sets_low && rule->low.number))
        return REFUSE(parser, "a range needs both signs the same way round, as in 3 <= risk <= 5");
    if (sets_high)
        rule->high = limit;
    if (sets_low)
        rule->low = limit;
    return true;
}

static void take_total(struct rule *rule, const struct side *side) {
    rule->title = side->quoted || strcasecmp(side->word, "count") != 0 ? side->word : NULL;
    rule->group_title = side->group_title;
    rule->group = side->group;
    rule->group_end = side->group_end ? (size_t)(side->group_end - rule->text) : 0;
}

static bool read_rule(struct rule_parser *parser) {
    struct side sides[3] = {0};
    const struct rule_sign *comparisons[2], *next;
    size_t count = 0;
    if (!read_side(parser, &sides[0]))
        return false;
    while ((next = comparison_at(parser->at)) != NULL) {
        if (count == COUNT_OF(comparisons))
            return REFUSE(parser, "there are too many signs; give each rule by itself");
        comparisons[count++] = next;
        parser->at += strlen(next->sign);
        if (!read_side(parser, &sides[count]))
            return false;
    }
    if (count == 0)
        return REFUSE(parser, "there is no <=, >= or =, as in cost <= 100");
    /* A year may be a title, so of two numbers the first is the total. */
    size_t total = count == 2 || (is_limit(&sides[0]) && !is_limit(&sides[1]));
    take_total(parser->rule, &sides[total]);
    return (total == 0 || take_limit(parser, &sides[0], comparisons[0], true)) &&
           (total == count || take_limit(parser, &sides[count], comparisons[total], false));
}

/* Windows' shell passes single quotes on, and a spreadsheet saves double ones around a cell. */
static void unquote_whole(char *text, char *spare) {
    struct error ignored;
    struct rule_parser parser = {&(struct rule){.text = text}, text, spare, &ignored};
    const char *within;
    if (quotes_at(text) && read_word(&parser, ends_side, &within) && ends_rule(parser.at))
        memcpy(text, skip_blanks(within), strlen(skip_blanks(within)) + 1);
}

bool rule_parse(struct rule *rule, const char *text, size_t length, struct arena *arena,
                struct error *error) {
    const char *start = skip_blanks(text);
    length -= min_u64(length, (size_t)(start - text));
    size_t kept = min_u64(length, MAX_RULE_BYTES);
    /* The text, and then its words: each is followed there by a sign, which leaves room for a NUL.
     */
    char *copy = arena_new(arena, 2, kept + 1);
    if (!copy)
        return out_of_memory(error);
    rule->text = memcpy(copy, start, kept);
    struct rule_parser parser = {rule, copy, copy + kept + 1, error};
    if (length > kept)
        return REFUSE(&parser, "the rule is over the limit of %d bytes", MAX_RULE_BYTES);
    unquote_whole(copy, parser.words);
    if (!read_rule(&parser))
        return false;
    copy[trimmed_length(copy, parser.at)] = '\0';
    return true;
}

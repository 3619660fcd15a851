#include "io/mip/lp_words.h"

/* A blank stands for any run of them. Where one spelling begins another, the longer comes first. */
static const struct {
    const char *spelling;
    enum lp_section section;
    const char *part;
} KEYWORDS[] = {
    {"maximize", .section = LP_MAXIMISE},
    {"maximise", .section = LP_MAXIMISE},
    {"maximum", .section = LP_MAXIMISE},
    {"max", .section = LP_MAXIMISE},
    {"minimize", .section = LP_MINIMISE},
    {"minimise", .section = LP_MINIMISE},
    {"minimum", .section = LP_MINIMISE},
    {"min", .section = LP_MINIMISE},
    {"subject to", .section = LP_RULES},
    {"such that", .section = LP_RULES},
    {"st", .section = LP_RULES},
    {"st.", .section = LP_RULES},
    {"s.t.", .section = LP_RULES},
    {"lazy constraints 1", .section = LP_RULES},
    {"lazy constraints 2", .section = LP_RULES},
    {"lazy constraints 3", .section = LP_RULES},
    {"lazy constraints", .section = LP_RULES},
    {"user cuts", .section = LP_RULES},
    {"general constraints", LP_NONLINEAR, "general constraints"},
    {"general constraint", LP_NONLINEAR, "general constraints"},
    {"gencons", LP_NONLINEAR, "general constraints"},
    {"bounds", .section = LP_BOUNDS},
    {"bound", .section = LP_BOUNDS},
    {"generals", .section = LP_INTEGERS},
    {"general", .section = LP_INTEGERS},
    {"gen", .section = LP_INTEGERS},
    {"integers", .section = LP_INTEGERS},
    {"integer", .section = LP_INTEGERS},
    {"int", .section = LP_INTEGERS},
    {"binaries", .section = LP_BINARIES},
    {"binary", .section = LP_BINARIES},
    {"bin", .section = LP_BINARIES},
    {"semi-continuous", LP_NONLINEAR, "semi-continuous variables"},
    {"semis", LP_NONLINEAR, "semi-continuous variables"},
    {"semi", LP_NONLINEAR, "semi-continuous variables"},
    {"sos", LP_NONLINEAR, "SOS constraints"},
    {"pwlobj", LP_NONLINEAR, "piecewise-linear terms"},
    {"pwl", LP_NONLINEAR, "piecewise-linear terms"},
    {"end", .section = LP_END},
};

static const bool ENDS_NAME[256] = {
    ['+'] = true, ['-'] = true, ['*'] = true, ['^'] = true, ['<'] = true,
    ['>'] = true, ['='] = true, [':'] = true, [']'] = true};

static const char *line_end(const char *at) {
    return at + strcspn(at, "\r\n");
}

const char *lp_skip(const char *at, bool *line_ended) {
    *line_ended = false;
    for (at = skip_blanks(at); *at && lp_ends_line(at); at = skip_blanks(at)) {
        at = *at == '\\' ? line_end(at) : at + 1;
        *line_ended = true;
    }
    return at;
}

const char *lp_next_line(const char *at) {
    bool line_ended;
    return lp_skip(line_end(at), &line_ended);
}

struct text_span lp_word(const char *at) {
    const char *end = at;
    while (!lp_ends_word(end))
        end++;
    return (struct text_span){at, (size_t)(end - at)};
}

static const char *name_end(const char *at) {
    for (size_t depth = 0; !lp_ends_word(at); at++) {
        if (*at == '[' || *at == '(')
            depth++;
        else if (depth > 0)
            depth -= *at == ']' || *at == ')';
        else if (ENDS_NAME[(unsigned char)*at])
            break;
    }
    return at;
}

struct text_span lp_name(const char *at) {
    bool starts = !(*at >= '0' && *at <= '9') && *at != '.' && *at != ',' && *at != ';' &&
                  *at != '[' && *at != ']';
    return (struct text_span){at, starts ? (size_t)(name_end(at) - at) : 0};
}

struct text_span lp_label(const char *at, const char **end) {
    struct text_span word = lp_word(at);
    if (word.length > 1 && at[word.length - 1] == ':') { /* and then any character may be in it */
        *end = at + word.length--;
        return word;
    }
    const char *last = at, *next = at;
    while (!lp_ends_line(next) && !ENDS_NAME[(unsigned char)*next])
        next = skip_blanks(last = name_end(next));
    *end = next + 1;
    return (struct text_span){at, *next == ':' ? (size_t)(last - at) : 0};
}

enum lp_relation lp_relation(const char *at, const char **end) {
    if (*at != '<' && *at != '>' && *at != '=')
        return LP_NO_RELATION;
    bool reversed = *at == '=' && (at[1] == '<' || at[1] == '>');
    *end = at + 1 + (reversed || at[1] == '=');
    return at[reversed] == '<' ? LP_AT_MOST : at[reversed] == '>' ? LP_AT_LEAST : LP_EQUAL;
}

/* Where the spelling ends in the text, or NULL. */
static const char *match(const char *at, const char *spelling) {
    if ((*at | ' ') != *spelling)
        return NULL;
    size_t length = strcspn(spelling, " ");
    if (!(at = after_spelling(at, spelling, length)))
        return NULL;
    if (spelling[length])
        return blank_length(at) ? match(skip_blanks(at), spelling + length + 1) : NULL;
    return lp_ends_word(at) || *at == ':' ? at : NULL;
}

struct lp_keyword lp_keyword(const char *at) {
    for (size_t i = 0; i < COUNT_OF(KEYWORDS); i++) {
        const char *end = match(at, KEYWORDS[i].spelling);
        if (!end)
            continue;
        /* What follows may show that the word names a rule or a variable. */
        const char *next = skip_blanks(end);
        bool opens_sums = KEYWORDS[i].section <= LP_RULES;
        if (*next == ':' && opens_sums && lp_ends_line(skip_blanks(next + 1)))
            end = next + 1;
        else if (*next && strchr(opens_sums ? ":<>=" : ":<>=+-", *next))
            break;
        return (struct lp_keyword){KEYWORDS[i].section, end, KEYWORDS[i].part};
    }
    return (struct lp_keyword){.section = LP_NO_SECTION};
}

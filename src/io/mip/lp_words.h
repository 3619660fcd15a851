/* The words of the LP format. Each function looks at the text at `at`, which is no blank. */
#pragma once

#include "io/mip/word.h"

enum lp_section {
    LP_NO_SECTION,
    LP_MAXIMISE,
    LP_MINIMISE,
    LP_RULES,
    LP_BOUNDS,
    LP_INTEGERS,
    LP_BINARIES,
    LP_NONLINEAR,
    LP_END
};

struct lp_keyword {
    enum lp_section section;
    const char *end;
    const char *part; /* what a nonlinear section holds */
};

enum lp_relation { LP_NO_RELATION, LP_AT_MOST, LP_AT_LEAST, LP_EQUAL };

/** Passes blanks, line breaks and comments, and tells whether a line ended among them. */
const char *lp_skip(const char *at, bool *line_ended);

/** The first word of a later line, or the final NUL. */
const char *lp_next_line(const char *at);

static inline bool lp_ends_line(const char *at) {
    return ends_line(*at) || *at == '\\';
}

static inline bool lp_ends_word(const char *at) {
    return ends_field(at) || *at == '\\';
}

/** All up to a blank or a comment. */
struct text_span lp_word(const char *at);

/** A name, which an operator ends too, unless it is in brackets. Of length 0 if none starts here.
 */
struct text_span lp_name(const char *at);

/** The text before the colon that names a rule, which `end` follows; or of length 0. */
struct text_span lp_label(const char *at, const char **end);

enum lp_relation lp_relation(const char *at, const char **end);

/** The section that a line opens, if its first word is no variable. */
struct lp_keyword lp_keyword(const char *at);

/* The LP format of CPLEX, with what other solvers have added. docs/formats.md describes it. */
#include "io/format.h"
#include "io/mip/draft_input.h"
#include "io/mip/lp_cursor.h"

/* An unnamed rule goes by its text, if that is no longer than this. */
enum { LONGEST_TEXT_AS_NAME = 60 };

static bool read_objective(struct lp_cursor *cursor) {
    struct mip_draft *draft = &cursor->draft;
    if (word_is(lp_word(cursor->at), "multi-objectives"))
        return LP_REFUSE(cursor, "the model has several objectives; keep one");
    draft->objective.origin = cursor->at;
    if (!lp_section_here(cursor).section)
        lp_take_label(cursor);
    return lp_take_sum(cursor, &draft->objective) &&
           (lp_section_here(cursor).section ||
            lp_refuse_other(cursor, "+, - or a line with Subject To"));
}

static bool set_limits(struct mip_draft *draft, const char **low, const char **high,
                       enum lp_relation relation, const char *number) {
    return (relation == LP_AT_MOST || draft_set_limit(draft, low, -1, number)) &&
           (relation == LP_AT_LEAST || draft_set_limit(draft, high, 1, number));
}

/* Reads the "3 <=" that may come before a sum or a variable, and gives its relation. */
static bool read_left_limit(struct lp_cursor *cursor, const char **low, const char **high,
                            enum lp_relation *relation) {
    static const enum lp_relation reversed[] = {
        [LP_AT_MOST] = LP_AT_LEAST, [LP_AT_LEAST] = LP_AT_MOST, [LP_EQUAL] = LP_EQUAL};
    const char *number = lp_take_leading_limit(cursor);
    *relation = number ? lp_take_relation(cursor) : LP_NO_RELATION;
    return !number || set_limits(&cursor->draft, low, high, reversed[*relation], number);
}

static bool read_right_limit(struct lp_cursor *cursor, const char **low, const char **high,
                             enum lp_relation left) {
    const char *at = cursor->at;
    enum lp_relation relation = lp_take_relation(cursor);
    if (!relation)
        return left || lp_refuse_other(cursor, "+, -, <=, >= or =");
    if (left && (left != relation || left == LP_EQUAL))
        return REFUSE_AT(cursor->draft.reading, at, "two limits need <= twice, or >= twice");
    const char *number = lp_take_limit(cursor);
    return number ? set_limits(&cursor->draft, low, high, relation, number)
                  : lp_refuse_other(cursor, "a number, with all variables on the left");
}

/* More on a rule's line is a mistake, unless it is the next rule with its name. */
static bool check_rule_end(const struct lp_cursor *cursor) {
    const char *at = cursor->at, *end;
    if (strncmp(at, "->", 2) == 0 || strncmp(at, "<-", 2) == 0)
        return refuse_nonlinear(&cursor->draft, at, "indicator constraints");
    return cursor->starts_line || !*at ||
           (at > cursor->previous_end && lp_label(at, &end).length) ||
           lp_refuse_other(cursor, "the end of the rule after one number, which has a point for "
                                   "decimals and no thousands separators");
}

static bool read_rule(struct lp_cursor *cursor) {
    struct mip_draft *draft = &cursor->draft;
    struct text_span name = lp_take_label(cursor);
    struct text_span first = lp_word(cursor->at);
    if (word_is(first, "s1::") || word_is(first, "s2::"))
        return refuse_nonlinear(draft, first.at, "SOS constraints");
    struct written_row *rule = draft_add_rule(draft, name);
    enum lp_relation left;
    if (!rule || !read_left_limit(cursor, &rule->low, &rule->high, &left) ||
        !lp_take_sum(cursor, rule) || !read_right_limit(cursor, &rule->low, &rule->high, left))
        return false;
    size_t length = (size_t)(cursor->previous_end - name.at);
    if (!name.length && length <= LONGEST_TEXT_AS_NAME && !memchr(name.at, '\n', length) &&
        !memchr(name.at, '\r', length))
        draft->rule_names[draft->rule_count - 1].length = length;
    return check_rule_end(cursor);
}

static bool read_bound(struct lp_cursor *cursor) {
    struct mip_draft *draft = &cursor->draft;
    const char *lower = NULL, *upper = NULL;
    enum lp_relation left;
    if (!read_left_limit(cursor, &lower, &upper, &left))
        return false;
    struct text_span name = lp_take_name(cursor);
    if (!name.length)
        return lp_refuse_other(cursor, "a bound, such as 0 <= x <= 5");
    if (lp_is_one(cursor, name))
        return (!left && lp_take_relation(cursor) == LP_EQUAL && peek_count(cursor->at) == 1 &&
                lp_take_limit(cursor)) ||
               lp_refuse_other(cursor, "= 1");
    uint32_t item = draft_variable(draft, name);
    if (item == NO_INDEX)
        return false;
    struct variable *variable = &draft->variables[item];
    if (left == LP_AT_MOST || left == LP_EQUAL)
        variable->lower = lower;
    if (left == LP_AT_LEAST || left == LP_EQUAL)
        variable->upper = upper;
    struct text_span next = lp_word(cursor->at);
    const char *end;
    if (!left && word_is(next, "free")) {
        variable->lower = variable->upper = NULL;
        lp_advance(cursor, next.at + next.length);
        return true;
    }
    if (!left && !lp_relation(next.at, &end))
        return REFUSE_AT(draft->reading, name.at,
                         "\"%.*s\" is no section, and a bound needs <=, >=, = or free after it",
                         SHOWN(name));
    return read_right_limit(cursor, &variable->lower, &variable->upper, left);
}

static bool read_declaration(struct lp_cursor *cursor, enum variable_kind kind) {
    struct mip_draft *draft = &cursor->draft;
    struct text_span name = lp_word(cursor->at);
    uint32_t known = draft->names.count, item = draft_variable(draft, name);
    if (item == NO_INDEX)
        return false;
    if (item == known && strchr(",;", name.at[name.length - 1]))
        return lp_refuse_other(cursor, "names with only blanks between them");
    if (item == known && !cursor->has_unused) /* it may be a misspelt name, or keyword */
        warn_user(draft->reading->warnings, "%s:%zu: \"%.*s\" is declared, but used nowhere",
                  draft->reading->source->name, source_line(draft->reading->source, name.at),
                  SHOWN(name));
    cursor->has_unused |= item == known;
    if (draft->variables[item].kind != VARIABLE_BINARY)
        draft->variables[item].kind = kind;
    lp_advance(cursor, name.at + name.length);
    return true;
}

static bool read_entry(struct lp_cursor *cursor, struct lp_keyword keyword) {
    switch (keyword.section) {
    case LP_RULES:
        return read_rule(cursor);
    case LP_BOUNDS:
        return read_bound(cursor);
    case LP_INTEGERS:
        return read_declaration(cursor, VARIABLE_INTEGER);
    case LP_BINARIES:
        return read_declaration(cursor, VARIABLE_BINARY);
    case LP_NONLINEAR: /* HiGHS opens one such section even if it has nothing for it */
        return refuse_nonlinear(&cursor->draft, cursor->at, keyword.part);
    default:
        return lp_refuse_other(cursor, "Maximize or Minimize");
    }
}

/* People leave End out, and solvers let them. But a file that was cut short lacks it too. */
static bool read_end(struct lp_cursor *cursor, enum lp_section last, const char *end) {
    struct reading *reading = cursor->draft.reading;
    if (*cursor->at) {
        lp_advance(cursor, end);
        return !*cursor->at || lp_refuse_other(cursor, "nothing after End");
    }
    if (last != LP_INTEGERS && last != LP_BINARIES)
        return lp_refuse_other(cursor, "End");
    warn_user(reading->warnings, "%s: the last line is not End; check that the file is whole",
              reading->source->name);
    return true;
}

static bool read_sections(struct lp_cursor *cursor) {
    for (struct lp_keyword current = {.section = LP_NO_SECTION};;) {
        struct lp_keyword next = lp_section_here(cursor);
        bool is_sense = next.section == LP_MAXIMISE || next.section == LP_MINIMISE;
        if (next.section == LP_END)
            return read_end(cursor, current.section, next.end);
        if (is_sense && current.section)
            return LP_REFUSE(cursor, "there can be one objective, and it comes first");
        if (next.section) {
            current = next;
            lp_advance(cursor, next.end);
        } else if (!read_entry(cursor, current)) {
            return false;
        }
        if (is_sense) {
            cursor->draft.minimised = next.section == LP_MINIMISE;
            if (!read_objective(cursor))
                return false;
        }
    }
}

static bool read_lp(struct reading *reading) {
    struct lp_cursor cursor;
    bool ok =
        lp_cursor_open(&cursor, reading) && read_sections(&cursor) && draft_to_input(&cursor.draft);
    lp_cursor_close(&cursor);
    return ok;
}

/* A table's title may begin with "Maximum" too, so it takes a comment or a second keyword. */
bool is_lp(const struct source *source) {
    bool line_ended;
    const char *at = lp_skip(source->text, &line_ended);
    enum lp_section first = lp_keyword(at).section;
    if (!first || first > LP_RULES)
        return false;
    if (*next_field(source->text) == '\\')
        return true;
    while (*(at = lp_next_line(at))) {
        struct lp_keyword next = lp_keyword(at);
        if (next.section >= LP_RULES &&
            (lp_ends_line(skip_blanks(next.end)) ||
             (next.section == LP_RULES && at[strcspn(at, "<>=\r\n")] > ' ')))
            return true;
    }
    return false;
}

const struct format lp_format = {"lp", .read = read_lp, .has_rules = true};

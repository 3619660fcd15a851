#include "io/mip/lp_cursor.h"

#include "core/decimal.h"
#include "io/mip/name_comments.h"
#include "io/written_pairs.h"

static bool note_odd_names(struct lp_cursor *cursor, const char *at) {
    struct reading *reading = cursor->draft.reading;
    for (struct text_span word; !lp_ends_line(at); at = skip_blanks(at + word.length)) {
        word = lp_word(at);
        struct decimal number;
        if (lp_name(at).length == word.length)
            continue;
        if (decimal_scan(at, &number) == at + word.length ||
            strspn(at, "+-*^<>=:[],;") >= word.length)
            return REFUSE_AT(reading, at, "\"%.*s\" cannot be the name of a variable", SHOWN(word));
        if (dictionary_add(&cursor->odd_names, at, word.length) == NO_INDEX)
            return out_of_memory(reading->error);
    }
    return true;
}

/* Solvers write whatever name they were given. Only in the lists of integers and binaries, which
 * come last, is it plain where one ends. */
static bool find_odd_names(struct lp_cursor *cursor) {
    bool in_list = false;
    for (const char *at = cursor->at; *at; at = lp_next_line(at)) {
        struct lp_keyword keyword = lp_keyword(at);
        if (keyword.section) {
            in_list = keyword.section == LP_INTEGERS || keyword.section == LP_BINARIES;
            at = skip_blanks(keyword.end);
        }
        if (in_list && !note_odd_names(cursor, at))
            return false;
    }
    return true;
}

bool lp_cursor_open(struct lp_cursor *cursor, struct reading *reading) {
    *cursor = (struct lp_cursor){.draft = {reading, .minimised = true},
                                 .expected_end = reading->source->text,
                                 .is_ours = is_written_by_mochila(reading->source)};
    lp_advance(cursor, reading->source->text);
    cursor->starts_line = true;
    return find_odd_names(cursor);
}

void lp_cursor_close(struct lp_cursor *cursor) {
    dictionary_free(&cursor->odd_names);
    draft_free(&cursor->draft);
}

void lp_advance(struct lp_cursor *cursor, const char *at) {
    cursor->previous_end = at;
    cursor->at = lp_skip(at, &cursor->starts_line);
    if (cursor->starts_line) {
        cursor->was_indented = cursor->is_indented;
        cursor->is_indented = !ends_line(cursor->at[-1]);
    }
}

struct lp_keyword lp_section_here(const struct lp_cursor *cursor) {
    const char *at = cursor->at;
    if (!*at)
        return (struct lp_keyword){LP_END, .end = at};
    struct lp_keyword none = {.section = LP_NO_SECTION},
                      keyword = cursor->starts_line ? lp_keyword(at) : none;
    /* A variable may be called bin or end. The keyword then stands out to the left, or is last. */
    bool line_ended;
    if (!keyword.section || (cursor->was_indented && !cursor->is_indented) ||
        !*lp_skip(keyword.end, &line_ended))
        return keyword;
    bool is_variable =
        dictionary_find(&cursor->draft.names, at, (size_t)(keyword.end - at)) != NO_INDEX;
    return is_variable ? none : keyword;
}

bool lp_refuse_other(const struct lp_cursor *cursor, const char *wanted) {
    if (!*cursor->at)
        return REFUSE_AT(cursor->draft.reading, cursor->previous_end,
                         "the file ends where %s is expected", wanted);
    return LP_REFUSE(cursor, "expected %s, but found \"%.*s\"", wanted, SHOWN(lp_word(cursor->at)));
}

struct text_span lp_take_label(struct lp_cursor *cursor) {
    const char *end;
    struct text_span label = lp_label(cursor->at, &end);
    if (label.length)
        lp_advance(cursor, end);
    return label;
}

static struct text_span odd_name(const struct lp_cursor *cursor) {
    struct text_span word = {cursor->at, 0};
    while (cursor->odd_names.count && word.length <= MAX_NAME_LENGTH &&
           !lp_ends_word(word.at + word.length))
        word.length++; /* and no further, as a whole sum may have no blanks */
    if (dictionary_find(&cursor->odd_names, word.at, word.length) == NO_INDEX)
        word.length = 0;
    return word;
}

struct text_span lp_take_name(struct lp_cursor *cursor) {
    struct text_span name = odd_name(cursor);
    if (!name.length)
        name = lp_name(cursor->at);
    if (name.length)
        lp_advance(cursor, name.at + name.length);
    return name;
}

enum lp_relation lp_take_relation(struct lp_cursor *cursor) {
    const char *end;
    enum lp_relation relation = lp_relation(cursor->at, &end);
    if (relation)
        lp_advance(cursor, end);
    return relation;
}

static bool is_sign(char c) {
    return c == '+' || c == '-';
}

static const char *take_limit(struct lp_cursor *cursor, bool before_relation) {
    const char *at = cursor->at, *digits = is_sign(*at) ? skip_blanks(at + 1) : at;
    const char *end = is_sign(*digits) ? NULL : limit_end(digits), *ignored;
    bool line_ended;
    if (!end || (before_relation && !lp_relation(lp_skip(end, &line_ended), &ignored)))
        return NULL;
    if (digits > at + 1) { /* a sign that stands apart moves up to its number */
        char *text = cursor->draft.reading->source->text, sign = *at;
        memset(text + (at - text), ' ', (size_t)(digits - at));
        at = digits - 1;
        text[at - text] = sign;
    }
    lp_advance(cursor, end);
    return at;
}

const char *lp_take_limit(struct lp_cursor *cursor) {
    return take_limit(cursor, false);
}

const char *lp_take_leading_limit(struct lp_cursor *cursor) {
    return take_limit(cursor, true);
}

/* Whether the next line is another section's or rule's, and so cannot go on with a term. */
static bool at_boundary(const struct lp_cursor *cursor) {
    const char *end;
    return cursor->starts_line &&
           (lp_section_here(cursor).section || lp_label(cursor->at, &end).length);
}

bool lp_is_one(const struct lp_cursor *cursor, struct text_span name) {
    return cursor->is_ours && span_is(name, CONSTANT_ONE);
}

static bool take_mark(struct lp_cursor *cursor, char mark) {
    bool is_there = *cursor->at == mark;
    if (is_there)
        lp_advance(cursor, cursor->at + 1);
    return is_there;
}

/* Returns whether they make a minus. */
static bool take_signs(struct lp_cursor *cursor) {
    bool negated = false;
    for (; is_sign(*cursor->at); lp_advance(cursor, cursor->at + 1))
        negated ^= *cursor->at == '-';
    return negated;
}

static bool take_coefficient(struct lp_cursor *cursor, struct term *term) {
    struct decimal number;
    const char *end = odd_name(cursor).length ? NULL : decimal_scan(cursor->at, &number);
    if (!end)
        return false;
    term->number = cursor->at;
    lp_advance(cursor, end);
    take_mark(cursor, '*');
    return true;
}

static bool take_variable(struct lp_cursor *cursor, uint32_t *item) {
    struct text_span name = at_boundary(cursor) ? (struct text_span){0} : lp_take_name(cursor);
    return name.length ? (*item = draft_variable(&cursor->draft, name)) != NO_INDEX
                       : lp_refuse_other(cursor, "a variable");
}

static bool take_two(struct lp_cursor *cursor, const char *wanted) {
    struct decimal number;
    const char *end = decimal_scan(cursor->at, &number);
    if (!end || number.digits != 2 || number.exponent != 0 || number.negative)
        return lp_refuse_other(cursor, wanted);
    lp_advance(cursor, end);
    return true;
}

static bool take_product(struct lp_cursor *cursor, bool negated) {
    struct term term = {"1", .negated = negated != take_signs(cursor)};
    take_coefficient(cursor, &term);
    if (!take_variable(cursor, &term.item))
        return false;
    uint32_t other = term.item;
    bool ok = take_mark(cursor, '*')   ? take_variable(cursor, &other)
              : take_mark(cursor, '^') ? take_two(cursor, "the power 2")
                                       : lp_refuse_other(cursor, "* or ^ within [ ]");
    return ok && add_pair(cursor->draft.reading, term, other, true);
}

/* The rest of [ 4 x * y - x ^ 2 ] / 2. */
static bool take_products(struct lp_cursor *cursor, bool negated) {
    for (bool more = *cursor->at != ']'; more; more = is_sign(*cursor->at))
        if (!take_product(cursor, negated))
            return false;
    return (take_mark(cursor, ']') || lp_refuse_other(cursor, "+, - or ]")) &&
           (take_mark(cursor, '/') || lp_refuse_other(cursor, "/ 2 after ]")) &&
           take_two(cursor, "2 after ] /");
}

static bool take_term(struct lp_cursor *cursor, struct written_row *row) {
    struct mip_draft *draft = &cursor->draft;
    bool is_objective = row == &draft->objective;
    if (cursor->at >= cursor->expected_end)
        cursor->expected_end = expect_names(&draft->names, &draft->names, cursor->at);
    struct term term = {"1", CONSTANT_TERM, take_signs(cursor)};
    if (is_objective && !odd_name(cursor).length && take_mark(cursor, '['))
        return take_products(cursor, term.negated);
    bool has_number = take_coefficient(cursor, &term);
    struct text_span name = at_boundary(cursor) ? (struct text_span){0} : lp_take_name(cursor);
    if (*cursor->at == '[' || *cursor->at == '^' || (name.length && *cursor->at == '*'))
        return is_objective
                   ? LP_REFUSE(cursor, "write quadratic terms as + [ 4 x * y - 6 x ^ 2 ] / 2")
                   : refuse_nonlinear(draft, cursor->at, "quadratic terms in a rule");
    if (!has_number && !name.length)
        return lp_refuse_other(cursor, "a number or a variable");
    if (name.length && !lp_is_one(cursor, name) &&
        (term.item = draft_variable(draft, name)) == NO_INDEX)
        return false;
    if (!GROW(draft->terms, draft->term_room, draft->term_count + 1))
        return out_of_memory(draft->reading->error);
    draft->terms[draft->term_count++] = term;
    row->count++;
    return source_goes_on(draft->reading->source, draft->reading->error);
}

bool lp_take_sum(struct lp_cursor *cursor, struct written_row *row) {
    const char *end;
    if (lp_relation(cursor->at, &end) || lp_section_here(cursor).section)
        return true;
    do {
        if (!take_term(cursor, row))
            return false;
    } while (is_sign(*cursor->at));
    return true;
}

/* The small phrases that every block of a file is made of. */
#include "san/language/reader.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>

enum { LONGEST_WHOLE = 18, LONGEST_NUMBER = 400 };

bool san_accept(struct san_reader *reader, const char *spelling) {
    bool found = token_is(reader->at, spelling);
    reader->at += found;
    return found;
}

void san_report_missing(struct san_reader *reader, const char *wanted) {
    const struct san_token *found = reader->at;
    if (found->kind == TOKEN_END) {
        san_error(reader->model, found->place, reader->error, "expected %s, but the %s ends here",
                  wanted, found->place.line ? "file" : "value");
        return;
    }
    bool reserved = found->kind == TOKEN_FIXED && *found->text >= 'a' && *found->text <= 'z';
    bool decimal_comma = token_is(found, ",") && found > reader->tokens &&
                         found[-1].kind == TOKEN_NUMBER && found[1].kind == TOKEN_NUMBER;
    san_error(reader->model, found->place, reader->error, "expected %s, but found %s'%.*s'%s",
              wanted, reserved ? "the reserved word " : "", SHOWN(found),
              decimal_comma ? "; decimals are written with a point" : "");
}

bool san_expect(struct san_reader *reader, const char *spelling) {
    if (san_accept(reader, spelling))
        return true;
    char quoted[32];
    snprintf(quoted, sizeof quoted, "'%s'", spelling);
    return EXPECTED(reader, quoted);
}

bool san_read_number(struct san_reader *reader, double *number) {
    const struct san_token *token = reader->at++;
    if (token->length > LONGEST_NUMBER)
        return REFUSE(reader, token, "a number of over %d characters", LONGEST_NUMBER);
    errno = 0;
    *number = strtod(token->text, NULL);
    bool vanished = *number == 0 && errno == ERANGE;
    return (isfinite(*number) && !vanished) ||
           REFUSE(reader, token, "%.*s is beyond the range of double precision", SHOWN(token));
}

bool san_read_whole(struct san_reader *reader, uint64_t *whole) {
    const struct san_token *token = reader->at;
    if (token->kind != TOKEN_NUMBER || strspn(token->text, "0123456789") < token->length)
        return EXPECTED(reader, "a whole number");
    if (token->length > LONGEST_WHOLE)
        return REFUSE(reader, token, "%.*s is too large; the limit is %d digits", SHOWN(token),
                      LONGEST_WHOLE);
    *whole = strtoull(token->text, NULL, 10);
    reader->at++;
    return true;
}

bool san_read_range(struct san_reader *reader, struct san_domain *domain) {
    const struct san_token *start = reader->at;
    uint64_t first, last;
    if (!san_read_whole(reader, &first))
        return false;
    if (!san_accept(reader, ".."))
        return REFUSE(reader, start,
                      "expected a domain, not a bare count; %" PRIu64 " members are [0..%" PRIu64
                      "]",
                      max_u64(first, 1), max_u64(first, 1) - 1);
    if (!san_read_whole(reader, &last))
        return false;
    *domain = (struct san_domain){true, first, last - first + 1};
    return first <= last ||
           REFUSE(reader, start, "the domain [%" PRIu64 "..%" PRIu64 "] ends before it starts",
                  first, last);
}

bool san_add_name(struct san_reader *reader, const struct san_token *token,
                  struct san_domain domain, uint64_t member, uint32_t *name) {
    char text[SAN_LONGEST_NAME + 32];
    size_t length = token->length;
    memcpy(text, token->text, length);
    if (domain.indexed)
        length += (size_t)snprintf(text + length, sizeof text - length, "[%" PRIu64 "]",
                                   domain.first + member);
    uint32_t known = reader->model->names.count;
    if (!GROW_IN(&reader->arena, reader->symbols, reader->symbol_room, known + 1))
        return out_of_memory(reader->error);
    *name = dictionary_add(&reader->model->names, text, length);
    if (*name == known)
        reader->symbols[known] = (struct san_symbol){.definition = NO_INDEX,
                                                     .event = NO_INDEX,
                                                     .automaton = NO_INDEX,
                                                     .result = NO_INDEX,
                                                     .position = NO_INDEX};
    return *name != NO_INDEX || out_of_memory(reader->error);
}

bool san_read_name(struct san_reader *reader, const char *wanted, uint32_t *name) {
    if (reader->at->kind != TOKEN_NAME)
        return EXPECTED(reader, wanted);
    return san_add_name(reader, reader->at++, (struct san_domain){0}, 0, name);
}

bool san_read_reference(struct san_reader *reader, const char *wanted, uint32_t *name) {
    const struct san_token *token = reader->at;
    /* A bracket with a name in it starts a span, as in `prod_rw s [A..B]`. */
    if (token->kind != TOKEN_NAME || !token_is(token + 1, "[") ||
        (token[2].kind == TOKEN_NAME && !token_is(token + 3, "]")))
        return san_read_name(reader, wanted, name);
    struct san_domain index = {.indexed = true};
    reader->at += 2;
    return san_read_whole(reader, &index.first) && san_expect(reader, "]") &&
           san_add_name(reader, token, index, 0, name);
}

bool san_refuse_undeclared(struct san_reader *reader, const struct san_token *token, uint32_t name,
                           const char *what) {
    const struct san_symbol *symbol = &reader->symbols[name];
    const char *hint = symbol->has_copies              ? "; it has copies, so name one by its index"
                       : symbol->automaton != NO_INDEX ? "; it is an automaton"
                       : symbol->event != NO_INDEX     ? "; it is an event"
                       : symbol->result != NO_INDEX    ? "; a result cannot be used in another"
                                                       : "";
    return REFUSE(reader, token, "undeclared %s '%s'%s", what, san_name(reader->model, name), hint);
}

static bool read_copies(struct san_reader *reader, struct san_domain *copies) {
    const struct san_token *token = reader->at;
    if (token->kind != TOKEN_NAME)
        return san_read_range(reader, copies);
    uint32_t name;
    if (!san_read_name(reader, "a domain", &name))
        return false;
    uint32_t definition = reader->symbols[name].definition;
    if (definition == NO_INDEX)
        return REFUSE(reader, token, "undeclared domain '%.*s'", SHOWN(token));
    *copies = reader->definitions[definition].domain;
    return copies->indexed ||
           REFUSE(reader, token, "'%.*s' is not a domain; define it like [0..3]", SHOWN(token));
}

bool san_read_declared(struct san_reader *reader, const char *wanted, const struct san_token **name,
                       struct san_domain *copies) {
    uint32_t stem;
    *name = reader->at;
    *copies = (struct san_domain){.count = 1};
    if (!san_read_name(reader, wanted, &stem))
        return false;
    if (!san_accept(reader, "["))
        return true;
    reader->symbols[stem].has_copies = true;
    return read_copies(reader, copies) && san_expect(reader, "]");
}

bool san_skip_value(struct san_reader *reader, const char *wanted) {
    if (reader->at->kind != TOKEN_NAME && reader->at->kind != TOKEN_NUMBER)
        return EXPECTED(reader, wanted);
    const struct san_token *next = ++reader->at;
    if (next->kind == TOKEN_FIXED && strchr("+-*/", *next->text))
        return REFUSE(reader, next, "expected %s; give an expression a name under 'identifiers'",
                      wanted);
    return true;
}

/* `Results` is not reserved, so it is a heading only where it cannot be an event on an arc. */
bool san_at_results(const struct san_reader *reader) {
    const struct san_token *at = reader->at;
    return token_is(at, "results") ||
           (token_reads(at, "Results") &&
            (at[1].kind == TOKEN_END || (at[1].kind == TOKEN_NAME && token_is(at + 2, "="))));
}

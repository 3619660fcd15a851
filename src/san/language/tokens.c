/* From text to tokens. */
#include "core/text.h"
#include "io/source.h"
#include "san/language/reader.h"

static const char *const RESERVED[] = {
    "identifiers", "events",   "loc", "syn",    "partial", "reachability", "network",
    "continuous",  "discrete", "aut", "stt",    "to",      "from",         "results",
    "st",          "nb",       "rw",  "sum_rw", "prod_rw", "min",          "max"};

/* Longest first, each with its usual spelling. `++` and `--` are two signs. */
static const char *const MARKS[][2] = {
    {"<->", "<->"}, {"...", ".."}, {"..", ".."}, {"==", "=="}, {"!=", "!="}, {"<=", "<="},
    {"=<", "<="},   {">=", ">="},  {"=>", ">="}, {"&&", "&&"}, {"||", "||"}, {"->", "->"},
    {"@", "st"},    {"%", "rw"},   {"(", "("},   {")", ")"},   {"[", "["},   {"]", "]"},
    {";", ";"},     {",", ","},    {"=", "="},   {"+", "+"},   {"-", "-"},   {"*", "*"},
    {"/", "/"},     {"<", "<"},    {">", ">"},   {"!", "!"},   {"^", "^"}};

struct san_scanner {
    const char *at;
    struct san_place place;
};

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static bool is_letter(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
}

static void advance_to(struct san_scanner *scanner, const char *end) {
    for (const char *c = scanner->at; c < end && scanner->place.line > 0; c++) {
        if (*c == '\n' || (*c == '\r' && c[1] != '\n'))
            scanner->place = (struct san_place){scanner->place.line + 1, 1};
        else
            scanner->place.column += text_character_length(c) > 0;
    }
    scanner->at = end;
}

static bool skip_space(struct san_reader *reader, struct san_scanner *scanner) {
    for (;;) {
        const char *at = scanner->at, *end = next_field(at);
        if (*at == '\f' || *at == '\v') {
            end = at + 1;
        } else if (at[0] == '/' && at[1] == '/') {
            end = at + strcspn(at, "\r\n");
        } else if (at[0] == '/' && at[1] == '*') {
            for (end = at + 2; end[0] != '*' || end[1] != '/'; end++)
                if (!*end)
                    return REFUSE(reader, scanner, "this comment is never closed by '*/'");
            end += 2;
        }
        if (end == at)
            return true;
        advance_to(scanner, end);
    }
}

static const char *digits_end(const char *at) {
    return at + strspn(at, "0123456789");
}

static bool scan_number(struct san_reader *reader, struct san_token *token) {
    const char *end = digits_end(token->text);
    if (*end == '.' && is_digit(end[1]))
        end = digits_end(end + 1);
    if (*end == 'e' || *end == 'E') {
        const char *exponent = end + 1 + (end[1] == '+' || end[1] == '-');
        end = is_digit(*exponent) ? digits_end(exponent) : end;
    }
    token->kind = TOKEN_NUMBER;
    token->length = (uint32_t)(end - token->text);
    if (*end == '.' && end[1] != '.')
        return REFUSE(reader, token, "a number has one decimal point, with digits on both sides");
    return true;
}

static bool scan_word(struct san_reader *reader, struct san_token *token) {
    while (is_letter(token->text[token->length]) || is_digit(token->text[token->length]))
        token->length++;
    token->kind = TOKEN_NAME;
    for (size_t i = 0; i < COUNT_OF(RESERVED); i++)
        if (*token->text == *RESERVED[i] && token_reads(token, RESERVED[i])) {
            token->kind = TOKEN_FIXED;
            token->spelling = RESERVED[i];
        }
    return token->length <= SAN_LONGEST_NAME ||
           REFUSE(reader, token, "a name of %u characters; the limit is %d", token->length,
                  SAN_LONGEST_NAME);
}

static const char *advice_on(char stray) {
    if (stray == '.')
        return "; a decimal point needs digits on both sides";
    if (stray == '&' || stray == '|')
        return "; the logical operators are && and ||";
    if (stray == '#')
        return "; a comment starts with //";
    return (unsigned char)stray >= 0x80 ? "; only comments may hold more than ASCII" : "";
}

static bool scan_mark(struct san_reader *reader, struct san_token *token) {
    for (size_t i = 0; i < COUNT_OF(MARKS); i++)
        if (*token->text == *MARKS[i][0] &&
            strncmp(token->text, MARKS[i][0], strlen(MARKS[i][0])) == 0) {
            token->kind = TOKEN_FIXED;
            token->length = (uint32_t)strlen(MARKS[i][0]);
            token->spelling = MARKS[i][1];
            return true;
        }
    if ((unsigned char)*token->text < ' ' || *token->text == 0x7f)
        return REFUSE(reader, token, "unexpected control character 0x%02x", (unsigned)*token->text);
    token->length = max_u32((uint32_t)text_character_length(token->text), 1);
    return REFUSE(reader, token, "unexpected character '%.*s'%s", SHOWN(token),
                  advice_on(*token->text));
}

bool san_scan(struct san_reader *reader, const char *text, struct san_place start) {
    for (struct san_scanner scanner = {text, start}; skip_space(reader, &scanner);) {
        if (!GROW_IN(&reader->arena, reader->tokens, reader->token_room, reader->token_count + 1))
            return out_of_memory(reader->error);
        struct san_token *token = &reader->tokens[reader->token_count++];
        *token = (struct san_token){.text = scanner.at, .place = scanner.place};
        char first = *scanner.at;
        if (!first)
            return true;
        if (!(is_digit(first)    ? scan_number(reader, token)
              : is_letter(first) ? scan_word(reader, token)
                                 : scan_mark(reader, token)))
            return false;
        advance_to(&scanner, scanner.at + token->length);
    }
    return false;
}

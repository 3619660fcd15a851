/* What the parts of the reader share. It reads the tokens twice: once for the syntax and the
 * declarations, and once more for the expressions, which may use names that are declared later. */
#pragma once

#include "san/language/limits.h"
#include "san/language/model.h"

enum san_token_kind {
    TOKEN_END,
    TOKEN_NAME,
    TOKEN_NUMBER,
    TOKEN_FIXED, /* a reserved word or a mark */
};

struct san_token {
    enum san_token_kind kind;
    uint32_t length;
    const char *text;
    const char *spelling; /* the usual one, of a fixed token */
    struct san_place place;
};

/** The whole numbers that index copies. A plain declaration has one member and no index. */
struct san_domain {
    bool indexed;
    uint64_t first, count;
};

struct san_definition {
    const struct san_token *name, *start;
    struct san_domain domain; /* indexed if it is one */
    bool used, expanding;
    /* Its last expansion. If that `uses_context`, it looked a state up in `named_before`, the
     * automaton last named before the identifier, and can be reused only after the same one. */
    bool expanded, uses_context;
    uint32_t node, named_before, named_after;
};

/** All that a name stands for. Each number is NO_INDEX where it does not. */
struct san_symbol {
    uint32_t definition, event, automaton, result;
    uint32_t position; /* as a state, in the first automaton that has it */
    bool positions_differ;
    bool has_copies;
    uint32_t last_arc; /* as an event, the last arc that carried it */
};

/** A reward, whose value is known only in the second reading. */
struct pending_reward {
    uint32_t body, first, count;
    const struct san_token *value;
};

struct san_reader {
    struct san_model *model;
    const struct warnings *warnings;
    struct error *error;
    struct arena arena; /* of what only reading needs */
    struct san_token *tokens;
    const struct san_token *at;
    struct san_symbol *symbols; /* of each name */
    struct san_definition *definitions;
    struct pending_reward *rewards;
    struct dictionary nodes;
    size_t token_count, token_room, symbol_room, definition_count, definition_room, reward_count,
        reward_room, node_room, body_room, automaton_room, event_room, result_room;
    uint64_t arc_count;
    uint32_t written_arcs, depth, terms, precedence_warnings;
    bool resolving;    /* the second reading */
    bool tentative;    /* an identifier is read away from its uses, so a state may stay ambiguous */
    bool uses_context; /* a state has been looked up in an automaton named outside the identifier */
    bool named_inside; /* the identifier being expanded has named an automaton itself */
    uint32_t last_named; /* by st or rw, or NO_INDEX */
};

#define REFUSE(reader, token, ...) \
    SAN_FAIL((reader)->model, (token)->place, (reader)->error, __VA_ARGS__)

/** For "%.*s". */
#define SHOWN(token) (int)min_u32((token)->length, SAN_LONGEST_NAME), (token)->text

/* tokens.c */

/** Appends the text's tokens and a TOKEN_END. `start` is the place of its first character. */
bool san_scan(struct san_reader *reader, const char *text, struct san_place start);

static inline bool token_is(const struct san_token *token, const char *spelling) {
    return token->kind == TOKEN_FIXED && strcmp(token->spelling, spelling) == 0;
}

static inline bool token_reads(const struct san_token *token, const char *text) {
    return token->length == strlen(text) && memcmp(token->text, text, token->length) == 0;
}

/* phrases.c */

bool san_accept(struct san_reader *reader, const char *spelling);
bool san_expect(struct san_reader *reader, const char *spelling);
/** Reports that `wanted` should stand at the cursor. */
void san_report_missing(struct san_reader *reader, const char *wanted);
#define EXPECTED(reader, wanted) (san_report_missing(reader, wanted), false)

bool san_read_number(struct san_reader *reader, double *number);
bool san_read_whole(struct san_reader *reader, uint64_t *whole);
/** `a..b`, without brackets. */
bool san_read_range(struct san_reader *reader, struct san_domain *domain);
/** Adds the name of a token, or of the member `member` of its copies. */
bool san_add_name(struct san_reader *reader, const struct san_token *token,
                  struct san_domain domain, uint64_t member, uint32_t *name);
bool san_read_name(struct san_reader *reader, const char *wanted, uint32_t *name);
/** A name with an optional index. */
bool san_read_reference(struct san_reader *reader, const char *wanted, uint32_t *name);
/** Reports that `name`, at `token`, is no `what`, and gives false. */
bool san_refuse_undeclared(struct san_reader *reader, const struct san_token *token, uint32_t name,
                           const char *what);
/** The name and the optional copies that a declaration starts with. */
bool san_read_declared(struct san_reader *reader, const char *wanted, const struct san_token **name,
                       struct san_domain *copies);
/** Steps over a name or a number. */
bool san_skip_value(struct san_reader *reader, const char *wanted);
/** Whether the results block starts at the cursor. */
bool san_at_results(const struct san_reader *reader);

/* expressions.c */

/** The first reading checks the syntax and gives no node. */
bool san_read_expression(struct san_reader *reader, uint32_t *node);
bool san_expand(struct san_reader *reader, struct san_definition *definition,
                const struct san_token *use, uint32_t *node);
bool san_add_constant(struct san_reader *reader, double value, uint32_t *node);

/* automata.c */

/** After `aut`. An arc's probability is left as the number of its token, or NO_INDEX. */
bool san_read_automaton(struct san_reader *reader);

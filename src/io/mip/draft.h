/* What an LP or MPS file states, with its numbers still as text. */
#pragma once

#include "core/dictionary.h"
#include "io/mip/word.h"
#include "io/scaling.h"

/** Of a variable or a rule, in bytes. */
enum { MAX_NAME_LENGTH = 1024 };

enum variable_kind { VARIABLE_CONTINUOUS, VARIABLE_INTEGER, VARIABLE_BINARY };

struct variable {
    const char *at;            /* where it first appears */
    const char *lower, *upper; /* NULL for none */
    enum variable_kind kind;
};

struct mip_draft {
    struct reading *reading;
    struct dictionary names; /* of the variables, which it numbers */
    struct variable *variables;
    uint32_t last_found;
    bool found_in_order; /* that one came right after the one before */
    /** Their terms lie in `terms`: the objective's, and then each rule's in turn. */
    struct written_row objective, *rules;
    struct text_span *rule_names; /* of length 0 for a rule that goes by its line */
    uint32_t rule_count;
    struct term *terms;
    size_t term_count;
    size_t variable_room, rule_room, rule_name_room, term_room;
    bool minimised;
};

/** The lower bound of a variable that is given none. */
extern const char DEFAULT_LOWER[];

/** Sets a lower (`side` -1) or an upper (1) limit, to NULL if it is infinite. */
bool draft_set_limit(struct mip_draft *draft, const char **limit, int side, const char *text);

/** The variable's number, old or new, or NO_INDEX after a failure. A new one is continuous, from 0
 * up. */
uint32_t draft_variable(struct mip_draft *draft, struct text_span name);

static inline struct text_span draft_variable_name(const struct mip_draft *draft, uint32_t item) {
    return (struct text_span){dictionary_key(&draft->names, item), draft->names.entries[item].size};
}

/** Appends a rule with no terms or limits. The pointer lasts until the next, and is NULL after a
 * failure. */
struct written_row *draft_add_rule(struct mip_draft *draft, struct text_span name);

void draft_free(struct mip_draft *draft);

/** Refuses a part of a model, such as "SOS constraints", that is not linear. */
bool refuse_nonlinear(const struct mip_draft *draft, const char *at, const char *part);

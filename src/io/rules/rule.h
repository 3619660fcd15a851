/* One rule, such as cost <= 2e5 or count[club] <= 3, taken apart. docs/rules.md is the manual. */
#pragma once

#include "core/arena.h"
#include "core/error.h"

enum { MAX_RULE_BYTES = 1000 };

struct rule_limit {
    const char *number; /* as it was typed, or NULL for no limit */
    bool strict;
};

struct rule {
    const char *text; /* the user's words, without a comment */
    const char *file; /* NULL for an option's */
    size_t line;
    const char *title;       /* of the column that is totalled, or NULL for the count */
    const char *group_title; /* NULL for all of the items */
    const char *group;       /* NULL for each of that column's */
    size_t group_end;        /* where the closing bracket is in the text */
    struct rule_limit low, high;
    size_t column, group_column; /* once the titles have been looked up */
    bool may_be_idle;            /* it is no mistake if no item is in its group */
};

/** Fills in a rule that has only its file and line. Its texts are the arena's. */
bool rule_parse(struct rule *rule, const char *text, size_t length, struct arena *arena,
                struct error *error);

__attribute__((format(printf, 3, 4))) void rule_error(const struct rule *rule, struct error *error,
                                                      const char *format, ...);

/** Records the rule's place, its words and the message as bad input, and gives false. */
#define FAIL_IN_RULE(...) (rule_error(__VA_ARGS__), false)

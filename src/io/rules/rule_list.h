/* The rules that --rule and --rule-file give, and the columns that they name. */
#pragma once

#include "io/reading.h"
#include "io/rules/rule.h"

enum { MAX_RULES = 10000000 };

/** All zeros is an empty one. Its memory is the reading's. */
struct rule_list {
    struct rule *at;
    size_t count, room;
};

/** Appends those of the options. */
bool rule_list_read(struct rule_list *rules, struct reading *reading);

/** Appends one. `file` is NULL for an option's. */
bool rule_list_add(struct rule_list *rules, const char *text, size_t length, const char *file,
                   size_t line, struct reading *reading);

/** Sets the columns of each rule, which are NO_COLUMN where it names none. */
bool rule_list_find_columns(struct rule_list *rules, const struct names *titles,
                            struct error *error);

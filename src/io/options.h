/* What a user can say about how a file is to be read. */
#pragma once

#include "core/model.h"

#include <stdatomic.h>

/** Both keep all the places that fit. The first drops float noise beforehand. */
enum { AUTOMATIC_DECIMALS = -1, EXACT_DECIMALS = -2 };

enum delimiter {
    DELIMITER_AUTO,
    DELIMITER_COMMA,
    DELIMITER_SEMICOLON,
    DELIMITER_TAB,
    DELIMITER_PIPE,
    DELIMITER_BLANK
};
enum decimal_mark { MARK_AUTO, MARK_POINT, MARK_COMMA };
static const char *const mark_names[] = {"auto", "point", "comma", NULL};
enum header_choice { HEADER_AUTO, HEADER_YES, HEADER_NO };

static const char DELIMITER_CHARACTERS[] = {0, ',', ';', '\t', '|', ' '}; /* by enum delimiter */

/** The columns that are rules by themselves. */
enum link_kind { LINK_MANDATORY, LINK_REQUIRES, LINK_EXCLUDES, LINK_KINDS };

/** The uses of an option that repeats. */
struct text_list {
    const char *const *at;
    uint32_t count;
};

enum sense { SENSE_UNSTATED, SENSE_MAXIMISE, SENSE_MINIMISE };

/** Columns by title or number, each with a sense. */
struct objective_columns {
    uint32_t count;
    const char *names[MAX_OBJECTIVES];
    enum sense senses[MAX_OBJECTIVES];
};

/** A NULL or a 0 leaves the matter to the file. */
struct input_options {
    const char *format;
    uint32_t index;       /* which instance of the file, from 1 */
    const char *capacity; /* replaces the file's */
    int decimals;         /* or AUTOMATIC_DECIMALS */
    const char *encoding;
    const char *sheet; /* of a workbook, by name or number */
    bool minimize;
    struct text_list rules, rule_files;
    const char *rule_file_encoding;
    /* For tables. A column is given by its title, or its number from 1. */
    struct text_list value_columns, weight_columns;
    const char *name_column, *quantity_column, *link_columns[LINK_KINDS], *lines;
    enum delimiter delimiter;
    enum decimal_mark decimal_mark;
    enum header_choice header;
    const char *knapsacks, *knapsacks_encoding, *knapsacks_sheet;
    enum decimal_mark knapsacks_mark;
    const char *pairs, *pairs_encoding, *pairs_sheet;
    enum decimal_mark pairs_mark;
    const char *sweep;
    /* A caller's tables, or NULL. Each is read in place of its file, whose path only names it. */
    const mochila_table *item_table, *knapsack_table, *pair_table;
    const atomic_bool *cancelled; /* or NULL */
    /** If it is set, even to none, the file must have several objectives. A
     * table's are its value columns, and then any of these that are not among them. */
    const struct objective_columns *objectives;
};

static inline bool has_rules(const struct input_options *options) {
    return options->rules.count || options->rule_files.count || options->knapsacks;
}

/** Whether any option is given that only a table takes. */
static inline bool has_table_options(const struct input_options *options) {
    return options->value_columns.count || options->weight_columns.count || options->name_column ||
           options->quantity_column || options->lines || options->delimiter ||
           options->decimal_mark || options->header || options->knapsacks ||
           options->link_columns[LINK_MANDATORY] || options->link_columns[LINK_REQUIRES] ||
           options->link_columns[LINK_EXCLUDES] ||
           (options->objectives && options->objectives->count);
}

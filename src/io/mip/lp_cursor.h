/* A place in an LP file, and the sums, numbers and names that can be taken from there. */
#pragma once

#include "io/mip/draft.h"
#include "io/mip/lp_words.h"

struct lp_cursor {
    struct mip_draft draft;
    const char *at, *previous_end; /* of the next word, and of the one before */
    const char *expected_end;      /* of the names that the dictionary has been told of */
    bool is_ours, starts_line;
    bool is_indented, was_indented; /* this line, and the one before */
    bool has_unused;                /* variables, of which the user has been told */
    /** Declared names, such as 1st and a-b, that could pass for something else. */
    struct dictionary odd_names;
};

#define LP_REFUSE(cursor, ...) REFUSE_AT((cursor)->draft.reading, (cursor)->at, __VA_ARGS__)

/** Goes to the file's first word. Call lp_cursor_close either way. */
bool lp_cursor_open(struct lp_cursor *cursor, struct reading *reading);
void lp_cursor_close(struct lp_cursor *cursor);

/** Goes to the first word from `at` on. */
void lp_advance(struct lp_cursor *cursor, const char *at);

/** The section that begins here, if one does. The end of the file is LP_END. */
struct lp_keyword lp_section_here(const struct lp_cursor *cursor);

/** Says that `wanted` is not what comes next, and gives false. */
bool lp_refuse_other(const struct lp_cursor *cursor, const char *wanted);

/** These pass what they find, and otherwise stay. */
struct text_span lp_take_label(struct lp_cursor *cursor);
struct text_span lp_take_name(struct lp_cursor *cursor);
enum lp_relation lp_take_relation(struct lp_cursor *cursor);
/** A signed number or infinity, or NULL. */
const char *lp_take_limit(struct lp_cursor *cursor);
/** The same, but only if a relation follows. */
const char *lp_take_leading_limit(struct lp_cursor *cursor);

/** Whether the name is the one that stands for 1 in a file that mochila wrote. */
bool lp_is_one(const struct lp_cursor *cursor, struct text_span name);

/** Appends terms to the draft, as long as signs join them, and counts them in `row`. The
 * objective's may have quadratic parts, which become pairs. */
bool lp_take_sum(struct lp_cursor *cursor, struct written_row *row);

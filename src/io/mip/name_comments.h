/* The comments in which an LP or MPS file of mochila's keeps the names that its format cannot hold:
 *
 *     \ Written by mochila, with names in format 1
 *     \ x1: New York
 *
 * Lines with the same key are joined, and % with two hexadecimal digits stands for a byte. */
#pragma once

#include "core/dictionary.h"
#include "core/names.h"
#include "io/source.h"

static const char NAME_COMMENTS_TITLE[] = " Written by mochila, with names in format 1";

/** Follows this with its number from 1 in a knapsack's key. */
static const char KNAPSACK_KEY[] = "knapsack ";

/** Ends the name of a row that only adds the high limit to the one before it. */
static const char HIGH_HALF[] = ".high";

/** In LP, a variable that is fixed at 1 and is no item. Gurobi would take a bare number for one. */
static const char CONSTANT_ONE[] = "constant.one";

/** Whether the file has the title. Only then do the names above mean anything. */
bool is_written_by_mochila(const struct source *source);

struct name_comments {
    struct dictionary keys;
    struct names texts; /* by key */
};

/** Call name_comments_free either way. */
bool name_comments_read(struct name_comments *comments, const struct source *source,
                        struct error *error);
void name_comments_free(struct name_comments *comments);

/** NULL if no comment has that key. */
static inline const char *commented_name(const struct name_comments *comments, const char *key,
                                         size_t length) {
    return name_at(&comments->texts, dictionary_find(&comments->keys, key, length));
}

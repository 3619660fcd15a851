/* How a one-constraint proof is saved and resumed. All its long work is on lists, and the rest
 * follows from the few words that each such step gives back. A journal keeps those words, and a
 * checkpoint holds the journal and the open lists. A resumed proof runs its usual code again, but
 * takes each step's answer from the journal. Where that ends, the lists get their states back. */
#pragma once

#include "methods/dp/state_list.h"

/** The first word of the state that it saves. */
enum { DP_STATE = 3 };

/** Until this is called, the steps below only do their work. No list may be open. */
void journal_begin(struct dp_context *dp, struct word_cursor saved);

/** Meanwhile a list has a count, but no states that may be read. */
static inline bool is_replaying(const struct dp_context *dp) {
    return dp->journal.replaying;
}

/** Keeps a step's answer, of whole words and with no padding, and returns `ok`. */
bool journal_note(struct dp_context *dp, bool ok, const void *answer, size_t size);

/** Gives what journal_note was given. If the words are not for this step, it fails, sets
 * `mismatched`, and so do all later steps. The caller checks what could make it crash. */
bool journal_recall(struct dp_context *dp, void *answer, size_t size);

/** As list_extend. Here the proof is offered for saving, and looks at the brake. */
bool journal_extend(struct dp_context *dp, struct state_list *list,
                    const struct extension *extension, int64_t mark, struct marked *marked);

/** As list_append and lists_join. */
bool journal_append(struct dp_context *dp, struct state_list *archive, struct state_list *list);
bool journal_join(struct dp_context *dp, struct state_list *first, struct state_list *second,
                  int64_t capacity, struct state best[2]);

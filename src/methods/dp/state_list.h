/* Lists of states, on the host or on a GPU, and the memory and work that a proof has left. */
#pragma once

#include "methods/dp/device_list.h"
#include "methods/proof.h"

enum {
    STEP_WORK = 8, /* of an extension, beside its states */
    MOST_OPEN_LISTS =
        48, /* the optimum needs four, and a listing one for each halving of its stages */
};

struct state_list {
    size_t first, count;
    struct buffer host, device;
    bool on_host, on_device; /* where it is up to date; it may be both */
    bool is_archive;         /* of copies of other lists, end to end */
};

/** See journal.h. */
struct dp_journal {
    struct word_list words;
    struct word_cursor past, saved_lists; /* what is left to replay */
    uint64_t hash, next_pause;
    bool writing, replaying, mismatched;
};

/** What one proof shares among its parts. */
struct dp_context {
    const struct proof *proof;
    bool eager; /* see USE_EAGERLY */
    size_t memory_left;
    uint64_t work; /* states merged */
    struct buffer spare;
    const struct device_lists *gpu;
    struct device_context *device;
    bool device_failed;
    bool has_lost_list;                        /* with its card */
    struct state_list *lists[MOST_OPEN_LISTS]; /* that are open, and so must not be moved */
    uint32_t list_count;
    struct dp_journal journal;
};

/** Counts the block against the limit; NULL if that, or the system, has no room for it. */
void *dp_resize(struct dp_context *dp, void *block, size_t old_size, size_t new_size);
void dp_release(struct dp_context *dp, void *block, size_t size);
void dp_close(struct dp_context *dp);

/** These are false if memory runs out. The brake can also end an extension, leaving the list as it
 * was. */
bool list_open(struct dp_context *dp, struct state_list *list, struct state only);

bool list_open_archive(struct dp_context *dp, struct state_list *archive);
bool list_append(struct dp_context *dp, struct state_list *archive, struct state_list *list);

/** Replaces the list's states by as many others. */
bool list_restore(struct dp_context *dp, struct state_list *list, const void *states);

/** Also finds the last state that weighs at most `mark`. */
bool list_extend(struct dp_context *dp, struct state_list *list, const struct extension *extension,
                 int64_t mark, struct marked *marked);

/** The states in host memory, or NULL if there is no room for them. */
const struct state *list_states(struct dp_context *dp, struct state_list *list);

/** The most valuable pair, of a state from each list, within the capacity: of equals, the one whose
 * first state is lightest. Its values are -1 if there is none. */
bool lists_join(struct dp_context *dp, struct state_list *first, struct state_list *second,
                int64_t capacity, struct state best[2]);

static inline void list_drop_front(struct state_list *list, size_t count) {
    list->first += count;
    list->count -= count;
}

void list_close(struct dp_context *dp, struct state_list *list);

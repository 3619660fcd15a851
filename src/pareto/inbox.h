/* The messages of a search for a front. Each waits with those of its tag until its part of the
 * search looks for it. */
#pragma once

#include "comm/pump.h"

enum inbox_tag {
    /* The end of a run. */
    TAG_OVER = FIRST_FREE_TAG, /* from the master: no more migrants or work will come */
    TAG_FRONT_PIECE,
    TAG_SUMMARY,
    TAG_ENDING,
    /* A population that is spread. */
    TAG_SOLUTIONS,
    TAG_COSTS,
    /* To and from the master. */
    TAG_EMIGRANTS,
    TAG_IMMIGRANTS,
    TAG_SAVE,
    TAG_STATE_PIECE,
    END_OF_INBOX_TAGS
};

/** Long lists go in pieces of about this size. */
enum { PIECE_BYTES = 1 << 24 };

struct inbox {
    struct message_queue queues[END_OF_INBOX_TAGS - FIRST_FREE_TAG];
};

static inline struct message_queue *inbox_queue(struct inbox *inbox, enum inbox_tag tag) {
    return &inbox->queues[tag - FIRST_FREE_TAG];
}

/** For a pump, whose context is the inbox. */
static inline void inbox_handle(void *inbox, struct message *message) {
    queue_push(inbox_queue(inbox, (enum inbox_tag)message->tag), message);
}

/** The oldest, for the caller to free; or NULL. */
static inline struct message *inbox_take(struct inbox *inbox, enum inbox_tag tag) {
    return queue_pop(inbox_queue(inbox, tag));
}

static inline bool inbox_has(struct inbox *inbox, enum inbox_tag tag) {
    return inbox_queue(inbox, tag)->first != NULL;
}

static inline void inbox_clear(struct inbox *inbox) {
    for (size_t i = 0; i < COUNT_OF(inbox->queues); i++)
        queue_clear(&inbox->queues[i]);
}

#pragma once

#include "core/portable.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum { MASTER = 0 };

/** The tags that comm/ keeps for itself. The network tells their groups apart by this order. */
enum comm_tag {
    TAG_HEARTBEAT, /* it may overtake a long message that is still on its way */
    TAG_PRESENCE,
    /* These end the job. */
    TAG_LEAVING,
    TAG_ENDING_OF_JOB,
    TAG_LAST_MESSAGE,
    /* The bodies of these begin with the number of their collective call. */
    TAG_RELAY,
    TAG_COLLECTIVE,
    TAG_NODE_SHARE,
    FIRST_ORDINARY_TAG
};

/** Its receiver frees it. Only a slice of a broadcast has sharers, and needs message_release. */
struct message {
    struct message *next;
    uint32_t from;
    int tag;
    size_t size;
    atomic_uint sharers; /* beside the last, who frees it */
    max_align_t body[];
};

/** With no memory left for a message, nothing can be reported either, and the job is aborted. */
static inline void *or_abort(void *memory) {
    if (!memory)
        abort();
    return memory;
}

static inline struct message *message_create(uint32_t from, int tag, size_t size) {
    struct message *message = or_abort(malloc(sizeof *message + size));
    *message = (struct message){.from = from, .tag = tag, .size = size};
    return message;
}

static inline struct message *message_of(uint32_t from, int tag, const void *head, size_t head_size,
                                         const void *rest, size_t rest_size) {
    struct message *message = message_create(from, tag, head_size + rest_size);
    if (head_size > 0)
        memcpy(message->body, head, head_size);
    if (rest_size > 0)
        memcpy((char *)message->body + head_size, rest, rest_size);
    return message;
}

static inline void message_release(struct message *message) {
    if (message && atomic_fetch_sub(&message->sharers, 1) == 0)
        free(message);
}

static inline void *body_of(const struct message *message) {
    return (void *)message->body;
}

struct message_queue {
    struct message *first, *last;
};

static inline void queue_push(struct message_queue *queue, struct message *message) {
    message->next = NULL;
    *(queue->first ? &queue->last->next : &queue->first) = message;
    queue->last = message;
}

/** NULL if it is empty. */
static inline struct message *queue_pop(struct message_queue *queue) {
    struct message *message = queue->first;
    queue->first = message ? message->next : NULL;
    return message;
}

static inline void queue_clear(struct message_queue *queue) {
    while (queue->first)
        message_release(queue_pop(queue));
}

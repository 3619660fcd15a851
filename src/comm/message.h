#pragma once

#include "core/portable.h"

#include <stdlib.h>

enum { MASTER = 0 };

/** Its receiver frees it. */
struct message {
    struct message *next;
    uint32_t from;
    int tag;
    size_t size;
    max_align_t body[];
};

/** With no memory left for a message, nothing can be reported either, and the job is aborted. */
static inline struct message *message_create(uint32_t from, int tag, size_t size) {
    struct message *message = malloc(sizeof *message + size);
    if (!message)
        abort();
    *message = (struct message){.from = from, .tag = tag, .size = size};
    return message;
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

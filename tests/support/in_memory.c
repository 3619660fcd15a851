#include "support/in_memory.h"

#include <pthread.h>
#include <stdio.h>

enum { TAG_TO_REDUCE = -1 };

struct memory_link {
    struct memory_job *job;
    uint32_t rank;
    struct message_queue inbox;
};

struct memory_job {
    pthread_mutex_t lock; /* over the inboxes */
    carrier *carry;
    uint32_t size, *nodes;
    char (*hosts)[HOST_NAME_SIZE];
    struct numbered_best winner; /* of the latest reduce, over so many ranks */
    uint32_t reduced;
    struct memory_link links[];
};

void memory_deliver(struct memory_job *job, uint32_t to, struct message *message) {
    pthread_mutex_lock(&job->lock);
    queue_push(&job->links[to].inbox, message);
    pthread_mutex_unlock(&job->lock);
}

static void send_message(void *context, uint32_t to, struct message *message) {
    struct memory_link *link = context;
    struct message *copy =
        message_of(link->rank, message->tag, message->body, message->size, NULL, 0);
    message_release(message);
    (to == link->rank ? memory_deliver : link->job->carry)(link->job, to, copy);
}

static void reduce(void *link, struct message *mine) {
    mine->tag = TAG_TO_REDUCE;
    send_message(link, MASTER, mine);
}

/* True once the message has become the result. */
static bool add_to_reduce(struct memory_job *job, struct message *message) {
    struct numbered_best *offered = body_of(message);
    if (offered->call > job->winner.call) {
        job->winner = *offered;
        job->reduced = 0;
    }
    if (offered->call < job->winner.call)
        return false;
    offered->best = job->winner.best = better_of(job->winner.best, offered->best);
    message->from = MASTER;
    message->tag = TAG_COLLECTIVE;
    return ++job->reduced == job->size;
}

static struct message *receive_message(void *context) {
    struct memory_link *link = context;
    struct message *message;
    pthread_mutex_lock(&link->job->lock);
    while ((message = queue_pop(&link->inbox)) && message->tag == TAG_TO_REDUCE &&
           !add_to_reduce(link->job, message))
        free(message);
    pthread_mutex_unlock(&link->job->lock);
    return message;
}

static void close_link(void *link, enum ending ending) {}

struct memory_job *memory_job_open(uint32_t ranks, uint32_t ranks_per_node, carrier *carry) {
    struct memory_job *job = calloc(1, sizeof *job + ranks * sizeof *job->links);
    *job = (struct memory_job){.carry = carry ? carry : memory_deliver,
                               .size = ranks,
                               .nodes = calloc(ranks, sizeof *job->nodes),
                               .hosts = calloc(ranks, sizeof *job->hosts)};
    pthread_mutex_init(&job->lock, NULL);
    for (uint32_t rank = 0; rank < ranks; rank++) {
        job->links[rank] = (struct memory_link){job, rank};
        job->nodes[rank] = rank / ranks_per_node * ranks_per_node;
        snprintf(job->hosts[rank], HOST_NAME_SIZE, "node%u", rank / ranks_per_node);
    }
    return job;
}

struct comm memory_job_join(struct memory_job *job, uint32_t rank, bool allows_thread) {
    static const struct transport transport = {send_message, receive_message, reduce, close_link};
    struct roster roster = {rank, job->size, job->nodes, (const char(*)[HOST_NAME_SIZE])job->hosts,
                            allows_thread};
    return comm_of_network(network_open(&transport, &job->links[rank], roster));
}

size_t memory_job_close(struct memory_job *job) {
    size_t count = 0;
    for (uint32_t rank = 0; rank < job->size; rank++)
        for (; job->links[rank].inbox.first; count++)
            free(queue_pop(&job->links[rank].inbox));
    pthread_mutex_destroy(&job->lock);
    free(job->nodes);
    free(job->hosts);
    free(job);
    return count;
}

struct memory_job *comm_open_in_memory(struct comm *comms, uint32_t count) {
    struct memory_job *job = memory_job_open(count, count, NULL);
    for (uint32_t rank = 0; rank < count; rank++)
        comms[rank] = memory_job_join(job, rank, true);
    return job;
}

static void *close_comm(void *comm) {
    comm_close(comm);
    return NULL;
}

size_t comm_close_in_memory(struct memory_job *job, struct comm *comms) {
    pthread_t *threads = calloc(job->size, sizeof *threads);
    for (uint32_t rank = 0; rank < job->size; rank++)
        pthread_create(&threads[rank], NULL, close_comm, &comms[rank]);
    for (uint32_t rank = 0; rank < job->size; rank++)
        pthread_join(threads[rank], NULL);
    free(threads);
    return memory_job_close(job);
}

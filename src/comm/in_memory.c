#include "comm/in_memory.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

struct memory_link {
    struct memory_job *job;
    uint32_t rank;
    struct message_queue inbox;
    const void *offered; /* to a collective call */
    /* The node's exchange that is under way. */
    const void *node_mine;
    void *node_all;
    size_t node_size;
};

struct memory_job {
    pthread_mutex_t lock; /* over the inboxes and `open` */
    pthread_barrier_t barrier;
    uint32_t size, open;
    struct memory_link links[];
};

/* Between these two calls a rank may read what every other has offered. */
static const struct memory_link *meet(struct memory_link *link, const void *offered) {
    link->offered = offered;
    pthread_barrier_wait(&link->job->barrier);
    return link->job->links;
}

static void part(const struct memory_link *link) {
    pthread_barrier_wait(&link->job->barrier);
}

static void broadcast(void *link, uint32_t root, void *bytes, size_t size) {
    const void *from = meet(link, bytes)[root].offered;
    if (from != bytes)
        memcpy(bytes, from, size);
    part(link);
}

static void collect(struct memory_link *link, const void *mine, size_t size, void *all) {
    const struct memory_link *links = meet(link, mine);
    for (uint32_t rank = 0; all && rank < link->job->size; rank++)
        memcpy((char *)all + rank * size, links[rank].offered, size);
    part(link);
}

static void gather(void *link, const void *mine, size_t size, void *all) {
    collect(link, mine, size, ((struct memory_link *)link)->rank == MASTER ? all : NULL);
}

static struct best reduce_best(void *link, struct best mine) {
    const struct memory_link *links = meet(link, &mine);
    struct best winner = mine;
    for (uint32_t rank = 0; rank < links->job->size; rank++)
        winner = better_of(winner, *(const struct best *)links[rank].offered);
    part(link);
    return winner;
}

static uint32_t least(void *link, uint32_t mine) {
    const struct memory_link *links = meet(link, &mine);
    uint32_t lowest = mine;
    for (uint32_t rank = 0; rank < links->job->size; rank++)
        lowest = min_u32(lowest, *(const uint32_t *)links[rank].offered);
    part(link);
    return lowest;
}

static void node_share(void *context, const void *mine, size_t size, void *all) {
    struct memory_link *link = context;
    link->node_mine = mine;
    link->node_all = all;
    link->node_size = size;
}

/* Several ranks make the exchange only when they wait for it. */
static bool node_shared(void *context, bool wait) {
    struct memory_link *link = context;
    bool exchanges = wait || link->job->size == 1;
    if (exchanges)
        collect(link, link->node_mine, link->node_size, link->node_all);
    return exchanges;
}

static void send_message(void *link, uint32_t to, struct message *message) {
    struct memory_job *job = ((struct memory_link *)link)->job;
    pthread_mutex_lock(&job->lock);
    queue_push(&job->links[to].inbox, message);
    pthread_mutex_unlock(&job->lock);
}

static struct message *receive_message(void *context) {
    struct memory_link *link = context;
    pthread_mutex_lock(&link->job->lock);
    struct message *message = queue_pop(&link->inbox);
    pthread_mutex_unlock(&link->job->lock);
    return message;
}

static void close_link(void *link) {
    struct memory_job *job = ((struct memory_link *)link)->job;
    pthread_mutex_lock(&job->lock);
    bool last = --job->open == 0;
    pthread_mutex_unlock(&job->lock);
    if (!last)
        return;
    for (uint32_t rank = 0; rank < job->size; rank++)
        for (struct message *message; (message = queue_pop(&job->links[rank].inbox)) != NULL;)
            free(message);
    pthread_barrier_destroy(&job->barrier);
    pthread_mutex_destroy(&job->lock);
    free(job);
}

bool comm_open_in_memory(struct comm *comms, uint32_t count) {
    static const struct transport transport = {
        close_link, close_link,  broadcast,    gather,          reduce_best,  least,
        node_share, node_shared, send_message, receive_message, .split = NULL};
    struct memory_job *job = calloc(1, sizeof *job + count * sizeof *job->links);
    if (!job)
        return false;
    job->size = job->open = count;
    pthread_mutex_init(&job->lock, NULL);
    pthread_barrier_init(&job->barrier, NULL, count);
    for (uint32_t rank = 0; rank < count; rank++) {
        job->links[rank] = (struct memory_link){.job = job, .rank = rank};
        comms[rank] =
            (struct comm){rank, count, rank, count, &transport, .link = &job->links[rank]};
    }
    return true;
}

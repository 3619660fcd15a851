#include "comm/comm.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct comm comm_alone(void) {
    return (struct comm){.size = 1, .node_size = 1};
}

void comm_close(struct comm *comm) {
    if (comm->transport)
        comm->transport->close(comm->link);
    comm->transport = NULL;
    for (struct message *message; (message = comm_receive(comm)) != NULL;)
        free(message);
}

void comm_abandon(struct comm *comm) {
    if (comm->transport)
        comm->transport->abandon(comm->link);
    comm->transport = NULL;
    comm->link = NULL;
    comm->node_rank = 0;
    comm->node_size = 1;
}

void comm_library(const struct comm *comm, char name[LIBRARY_NAME_SIZE]) {
    *name = '\0';
    if (comm->transport)
        comm->transport->library(name);
}

struct comm comm_split(struct comm *comm, bool member) {
    struct comm part = comm_alone();
    if (comm->transport)
        comm->transport->split(comm->link, member, &part);
    return part;
}

void comm_broadcast(struct comm *comm, void *bytes, size_t size) {
    if (comm->transport)
        comm->transport->broadcast(comm->link, MASTER, bytes, size);
}

void comm_gather(struct comm *comm, const void *mine, size_t size, void *all) {
    if (comm->transport)
        comm->transport->gather(comm->link, mine, size, all);
    else if (comm->rank == MASTER)
        memcpy(all, mine, size);
}

struct best comm_reduce_best(struct comm *comm, struct best mine) {
    return comm->transport ? comm->transport->reduce_best(comm->link, mine) : mine;
}

void comm_name_rank(const struct comm *comm, struct error *error) {
    if (comm->rank == MASTER)
        return;
    char host[64] = "";
    gethostname(host, sizeof host - 1);
    struct error plain = *error;
    error_set(error, plain.kind, "%s (rank %u on %s)", plain.message, comm->rank, host);
}

bool comm_all_ok(struct comm *comm, bool ok, struct error *error) {
    if (!comm->transport)
        return ok;
    uint32_t failed = comm->transport->least(comm->link, ok ? comm->size : comm->rank);
    if (failed == comm->size)
        return true;
    if (failed == comm->rank)
        comm_name_rank(comm, error);
    comm->transport->broadcast(comm->link, failed, error, sizeof *error);
    return false;
}

void comm_node_share(struct comm *comm, const void *mine, size_t size, void *all) {
    if (comm->transport)
        comm->transport->node_share(comm->link, mine, size, all);
    else
        memcpy(all, mine, size);
}

bool comm_node_shared(struct comm *comm, bool wait) {
    return !comm->transport || comm->transport->node_shared(comm->link, wait);
}

void comm_send(struct comm *comm, uint32_t to, int tag, const void *body, size_t size) {
    comm_send_joined(comm, to, tag, body, size, NULL, 0);
}

void comm_send_joined(struct comm *comm, uint32_t to, int tag, const void *head, size_t head_size,
                      const void *rest, size_t rest_size) {
    struct message *message = message_create(comm->rank, tag, head_size + rest_size);
    if (head_size > 0)
        memcpy(message->body, head, head_size);
    if (rest_size > 0)
        memcpy((char *)message->body + head_size, rest, rest_size);
    if (to != comm->rank) {
        if (comm->transport)
            comm->transport->send(comm->link, to, message);
        else /* to a rank that was abandoned */
            free(message);
        return;
    }
    queue_push(&comm->own, message);
}

struct message *comm_receive(struct comm *comm) {
    return comm->own.first || !comm->transport ? queue_pop(&comm->own)
                                               : comm->transport->receive(comm->link);
}

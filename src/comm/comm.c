#include "comm/comm.h"

#include <unistd.h>

struct comm comm_alone(void) {
    return (struct comm){.size = 1, .node_size = 1};
}

static void find_node_members(struct comm *comm) {
    uint32_t node = comm_node_of(comm, comm->rank), count = 1;
    for (uint32_t rank = 0; rank < comm->size; rank++)
        count += rank != comm->rank && comm_node_of(comm, rank) == node;
    comm->node_members = or_abort(calloc(count, sizeof *comm->node_members));
    comm->node_exchange.heard = or_abort(calloc(count, sizeof(bool)));
    for (uint32_t rank = 0; rank < comm->size; rank++) {
        if (rank == comm->rank)
            comm->node_rank = comm->node_size;
        if (comm_node_of(comm, rank) == node)
            comm->node_members[comm->node_size++] = rank_in_job(comm, rank);
    }
}

struct comm comm_of_network(struct network *network) {
    const struct roster *roster = network_roster(network);
    struct comm comm = {roster->rank, roster->size, .network = network};
    find_node_members(&comm);
    return comm;
}

struct comm comm_part(const struct comm *world, const bool *members, uint32_t number) {
    if (!world->network)
        return comm_alone();
    struct comm part = {.network = world->network,
                        .members = or_abort(calloc(world->size, sizeof *part.members)),
                        .places = or_abort(calloc(world->size, sizeof *part.places)),
                        .call = (uint64_t)number << 32,
                        .node_exchange.call = (uint64_t)number << 32};
    for (uint32_t rank = 0; rank < world->size; rank++) {
        part.places[rank] = members[rank] ? part.size : UINT32_MAX;
        if (members[rank])
            part.members[part.size++] = rank;
    }
    part.rank = part.places[world->rank];
    find_node_members(&part);
    return part;
}

enum ending comm_close(struct comm *comm) {
    enum ending ending =
        comm->network && !comm->members ? network_close(comm->network) : ENDED_UNDISTURBED;
    queue_clear(&comm->own);
    free(comm->members);
    free(comm->places);
    free(comm->node_members);
    free(comm->node_exchange.heard);
    *comm = (struct comm){comm->rank, comm->size, comm->node_rank, .node_size = comm->node_size};
    return ending;
}

void comm_library(const struct comm *comm, char name[LIBRARY_NAME_SIZE]) {
    *name = '\0';
    if (comm->network)
        network_library(comm->network, name);
}

void comm_name_rank(const struct comm *comm, struct error *error) {
    if (comm->rank == MASTER)
        return;
    char host[HOST_NAME_SIZE] = "";
    gethostname(host, sizeof host - 1);
    struct error plain = *error;
    error_set(error, plain.kind, "%s (rank %u on %s)", plain.message, comm->rank, host);
}

bool comm_presence_changed(const struct comm *comm, uint64_t *seen) {
    uint64_t before = *seen;
    *seen = comm->network ? network_changes(comm->network) : 0;
    return *seen != before;
}

void comm_send(struct comm *comm, uint32_t to, int tag, const void *body, size_t size) {
    comm_send_joined(comm, to, tag, body, size, NULL, 0);
}

void comm_send_joined(struct comm *comm, uint32_t to, int tag, const void *head, size_t head_size,
                      const void *rest, size_t rest_size) {
    struct message *message = message_of(comm->rank, tag, head, head_size, rest, rest_size);
    if (to == comm->rank)
        queue_push(&comm->own, message);
    else
        network_send(comm->network, rank_in_job(comm, to), message);
}

struct message *comm_receive(struct comm *comm) {
    if (comm->own.first || !comm->network)
        return queue_pop(&comm->own);
    struct message *message = network_receive(comm->network);
    if (message && comm->places)
        message->from = comm->places[message->from];
    return message;
}

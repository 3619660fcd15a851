/* The ranks of a run. mpi.c holds every MPI call; with no launcher there is one rank and MPI is
 * never started. Only the thread that opened a comm may use it. */
#pragma once

#include "comm/transport.h"

struct comm {
    uint32_t rank, size;
    uint32_t node_rank, node_size;
    const struct transport *transport; /* NULL for one process */
    void *link;                        /* the transport's own */
    struct message_queue own;          /* those that a rank sends to itself */
};

/** One process by itself. */
struct comm comm_alone(void);

/** Joins the launcher's job, if a launcher started this process. After a failure comm->rank still
 * tells whether this is the process to report it, and comm_close is still due. */
bool comm_open(struct comm *comm, struct error *error);
void comm_close(struct comm *comm);

/** The MPI library's name and version, or nothing if MPI was not started. */
void comm_library(const struct comm *comm, char name[LIBRARY_NAME_SIZE]);

/** Gives up on ranks that may be dead. From then on every call acts as if this rank were alone, and
 * MPI is never finalised, since that would wait for them. */
void comm_abandon(struct comm *comm);

/** Adds this rank and its host to the message, unless it is the master. */
void comm_name_rank(const struct comm *comm, struct error *error);

/* Collective calls. A rank that arrives early sleeps. */

/** Gives the ranks that are `members` a comm of their own, in the same order, and the others one in
 * which they are alone. Its members close it together, before `comm`. */
struct comm comm_split(struct comm *comm, bool member);
void comm_broadcast(struct comm *comm, void *bytes, size_t size);
/** `all`, with room for every rank's, is needed on the master only. */
void comm_gather(struct comm *comm, const void *mine, size_t size, void *all);
/** The winner over all ranks, on the master. */
struct best comm_reduce_best(struct comm *comm, struct best mine);
/** True if `ok` on every rank. Otherwise all get the error of the lowest rank that failed. */
bool comm_all_ok(struct comm *comm, bool ok, struct error *error);
/** The same, in a form that lets a static analyser see that true implies `ok`. */
static inline bool comm_agree(struct comm *comm, bool ok, struct error *error) {
    return comm_all_ok(comm, ok, error) && ok;
}

/** Starts giving every rank of this node every other's bytes; one such exchange at a time. */
void comm_node_share(struct comm *comm, const void *mine, size_t size, void *all);
/** True once the exchange is over. With `wait` it sleeps until then. */
bool comm_node_shared(struct comm *comm, bool wait);

/* Messages between two ranks arrive in the order in which they were sent. Neither call blocks. */

void comm_send(struct comm *comm, uint32_t to, int tag, const void *body, size_t size);
/** One message of a head and the rest. */
void comm_send_joined(struct comm *comm, uint32_t to, int tag, const void *head, size_t head_size,
                      const void *rest, size_t rest_size);
static inline bool comm_has_own_messages(const struct comm *comm) {
    return comm->own.first != NULL;
}
/** The next message for this rank, or NULL. */
struct message *comm_receive(struct comm *comm);

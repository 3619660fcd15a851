/* The ranks of a run. mpi.c holds every MPI call; with no launcher there is one rank and MPI is
 * never started. Only the thread that opened a comm may use it.
 *
 * Within the silence that is allowed, no call waits on a rank that has died or frozen. The master
 * loses such a rank, and goes on with the others. A rank that has been lost, or has lost the
 * master, is cut off: it receives only zeros, and agrees to nothing. */
#pragma once

#include "comm/network.h"

/** The exchange within the node that is under way. */
struct node_exchange {
    uint64_t call;
    size_t size;
    char *all;
    bool *heard;
};

struct comm {
    uint32_t rank, size;
    uint32_t node_rank, node_size;
    struct network *network; /* NULL for one process */
    /* For a part of the job: its ranks' numbers in the job, and the other way round. Or NULL. */
    uint32_t *members, *places;
    uint32_t *node_members; /* by their numbers in the job */
    uint64_t call;          /* the number of the last collective one */
    struct node_exchange node_exchange;
    struct message_queue own; /* those that a rank sends to itself */
};

/** One process by itself. */
struct comm comm_alone(void);

/** All ranks of a network, which it takes over. */
struct comm comm_of_network(struct network *network);

/** The ranks of a whole job that are `members`, in the same order. Those are the master and this
 * one at least. They all give the same `number`, from 1, which no other part has. While a rank uses
 * a part, it is sent no message in any other comm. */
struct comm comm_part(const struct comm *world, const bool *members, uint32_t number);

/** Joins the launcher's job, if a launcher started this process. After a failure comm->rank still
 * tells whether this is the process to report it, and comm_close is still due. */
bool comm_open(struct comm *comm, struct error *error);

/** Collective, except for a part. */
enum ending comm_close(struct comm *comm);

/** Ends the MPI that comm_open started, once that comm is closed. After a loss the process exits
 * here. */
void comm_leave_job(const struct comm *comm, enum ending ending, int status);

/** The MPI library's name and version, or nothing if MPI was not started. */
void comm_library(const struct comm *comm, char name[LIBRARY_NAME_SIZE]);

/** Adds this rank and its host to the message, unless it is the master. */
void comm_name_rank(const struct comm *comm, struct error *error);

/* Who is there; network.h has the details. */

static inline uint32_t rank_in_job(const struct comm *comm, uint32_t rank) {
    return comm->members ? comm->members[rank] : rank;
}

static inline enum presence comm_presence(const struct comm *comm, uint32_t rank) {
    return comm->network ? network_presence(comm->network, rank_in_job(comm, rank)) : PRESENT;
}

/** Whether any rank's presence has changed since `*seen`, which begins as 0. */
bool comm_presence_changed(const struct comm *comm, uint64_t *seen);

static inline bool comm_is_cut_off(const struct comm *comm) {
    return comm->network && network_is_cut_off(comm->network, NULL);
}

static inline bool comm_check_not_cut_off(const struct comm *comm, struct error *error) {
    return !comm->network || !network_is_cut_off(comm->network, error);
}

static inline bool comm_give_up(struct comm *comm, const bool *heard, bool at_once) {
    return !comm->network ||
           network_give_up(comm->network, (struct awaited){comm->members, heard, comm->size},
                           at_once);
}

static inline void comm_listen(struct comm *comm) {
    if (comm->network)
        network_listen(comm->network);
}

static inline void comm_allow_silence(struct comm *comm, double seconds) {
    if (comm->network)
        network_allow_silence(comm->network, seconds);
}

/** A number below the size of the job, which the ranks of one node share. */
static inline uint32_t comm_node_of(const struct comm *comm, uint32_t rank) {
    return comm->network ? network_roster(comm->network)->nodes[rank_in_job(comm, rank)] : 0;
}

/** On the master, of another rank. */
static inline const char *comm_host_of(const struct comm *comm, uint32_t rank) {
    return network_roster(comm->network)->hosts[rank_in_job(comm, rank)];
}

/* Collective calls. A rank that arrives early sleeps. */

void comm_broadcast(struct comm *comm, void *bytes, size_t size);
/** `all`, with room for every rank's, is needed on the master only. A lost rank's are zeros. */
void comm_gather(struct comm *comm, const void *mine, size_t size, void *all);
/** The winner over the ranks that are left, on the master. It hardly waits for any of them. */
struct best comm_reduce_best(struct comm *comm, struct best mine);
/** True if `ok` on every rank that is left. Otherwise all get the error of the lowest that failed.
 */
bool comm_all_ok(struct comm *comm, bool ok, struct error *error);
/** The same, in a form that lets a static analyser see that true implies `ok`. */
static inline bool comm_agree(struct comm *comm, bool ok, struct error *error) {
    return comm_all_ok(comm, ok, error) && ok;
}

/** Starts giving every rank of this node every other's bytes; one such exchange at a time. Those of
 * a silent rank may be left as zeros, for some ranks or for all. */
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

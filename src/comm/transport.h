/* What a network needs in order to reach other ranks. No call waits for another rank, and none
 * fails: a message to or from a dead rank just never arrives. */
#pragma once

#include "comm/launcher.h"
#include "comm/message.h"
#include "core/error.h"
#include "core/span.h"

enum { LIBRARY_NAME_SIZE = 160, HOST_NAME_SIZE = 72 };

/** How the ranks parted, from best to worst. */
enum ending {
    ENDED_UNDISTURBED,
    ENDED_WHOLE, /* but a rank was silent for a while, so stray messages may be left */
    ENDED_WITH_LOSSES,
    ENDED_WITHOUT_MASTER
};

/** The body of a message to reduce. */
struct numbered_best {
    uint64_t call;
    struct best best;
};

struct transport {
    /** Takes over the message. Those between two ranks keep their order. */
    void (*send)(void *link, uint32_t to, struct message *message);
    struct message *(*receive)(void *link);
    /** For every rank to call. The master then receives the winner, unless a rank has died. */
    void (*reduce)(void *link, struct message *mine);
    void (*close)(void *link, enum ending ending);
    void (*library)(char name[LIBRARY_NAME_SIZE]);
};

/** The ranks of a job. The arrays have an entry for each, and last as long as the link. */
struct roster {
    uint32_t rank, size;
    const uint32_t *nodes;               /* the lowest rank on its node */
    const char (*hosts)[HOST_NAME_SIZE]; /* on the master */
    bool allows_thread;                  /* to use the link, on every rank */
    double spin_seconds;                 /* before a wait begins to sleep */
};

struct comm;

/** NULL if this MPI library can be expected to start under that wiring; otherwise what to use. */
const char *mpi_launch_advice(enum wiring wiring);

/** Starts MPI and fills in `comm`. */
bool mpi_join(struct comm *comm, struct error *error);

/** Ends MPI, or after a loss the process. */
void mpi_leave(enum ending ending, bool is_master, int status);

/* What comm.c needs in order to reach other ranks; see comm.h for the meanings. */
#pragma once

#include "comm/comm.h"
#include "comm/launcher.h"

struct transport {
    void (*close)(struct link *link);
    void (*abandon)(struct link *link);
    void (*broadcast)(struct link *link, uint32_t root, void *bytes, size_t size);
    void (*gather)(struct link *link, const void *mine, size_t size, void *all);
    struct best (*reduce_best)(struct link *link, struct best mine);
    uint32_t (*least)(struct link *link, uint32_t mine);
    void (*node_share)(struct link *link, const void *mine, size_t size, void *all);
    bool (*node_shared)(struct link *link, bool wait);
    /** Takes over the message. */
    void (*send)(struct link *link, uint32_t to, struct message *message);
    struct message *(*receive)(struct link *link);
    /** Fills in `part` for a member only. */
    void (*split)(struct link *link, bool member, struct comm *part);
    void (*library)(char name[LIBRARY_NAME_SIZE]);
};

struct message *message_create(uint32_t from, int tag, size_t size);

/** NULL if this MPI library can be expected to start under that wiring; otherwise what to use. */
const char *mpi_launch_advice(enum wiring wiring);

/** Starts MPI and fills in `comm`. */
bool mpi_join(struct comm *comm, struct error *error);

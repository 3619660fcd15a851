/* What comm.c needs in order to reach other ranks; see comm.h for the meanings. */
#pragma once

#include "comm/launcher.h"
#include "comm/message.h"
#include "core/error.h"
#include "core/span.h"

enum { LIBRARY_NAME_SIZE = 160 };

struct comm;

struct transport {
    void (*close)(void *link);
    void (*abandon)(void *link);
    void (*broadcast)(void *link, uint32_t root, void *bytes, size_t size);
    void (*gather)(void *link, const void *mine, size_t size, void *all);
    struct best (*reduce_best)(void *link, struct best mine);
    uint32_t (*least)(void *link, uint32_t mine);
    void (*node_share)(void *link, const void *mine, size_t size, void *all);
    bool (*node_shared)(void *link, bool wait);
    /** Takes over the message. */
    void (*send)(void *link, uint32_t to, struct message *message);
    struct message *(*receive)(void *link);
    /** Fills in `part` for a member only. */
    void (*split)(void *link, bool member, struct comm *part);
    void (*library)(char name[LIBRARY_NAME_SIZE]);
};

/** NULL if this MPI library can be expected to start under that wiring; otherwise what to use. */
const char *mpi_launch_advice(enum wiring wiring);

/** Starts MPI and fills in `comm`. */
bool mpi_join(struct comm *comm, struct error *error);

/* The master's side of a search: it deals out ranges, hears reports and decides when to stop. */
#pragma once

#include "master/request.h"

struct master {
    struct comm *comm;
    const struct request *request;
    struct dealer dealer;
    double start;
    uint64_t wanted, finished; /* iterations */
    struct best best;          /* of the reports so far */
    enum stop stop;
    bool finishing;
    uint32_t byes;
};

/** `paces` has an entry for each lane of each rank. Call master_close either way. */
bool master_open(struct master *master, struct comm *comm, const struct request *request,
                 uint64_t iterations, const struct lane_pace *paces, struct error *error);

/** Deals the first ranges. */
void master_begin(struct master *master);

void master_handle(struct master *master, const struct message *message);

/** Watches the clock, and ends the search once no range is out. */
void master_poll(struct master *master);

static inline bool master_is_done(const struct master *master) {
    return master->byes == master->comm->size;
}

void master_close(struct master *master);

/* Memory that all ranks of a node share. It begins as zeros, costs nothing until it is touched, and
 * leaves nothing behind when they are killed. */
#pragma once

#include "comm/comm.h"

struct node_memory {
    void *start; /* aligned to a page, or NULL if none was to be had */
    size_t size;
    uint32_t threads; /* that share it */
    bool is_segment;
};

/** Collective. It takes less than is `wanted` where the system would have little left. Ranks that
 * cannot share get a part each. `threads` are this rank's. */
bool node_memory_open(struct node_memory *memory, struct comm *comm, size_t wanted,
                      uint32_t threads, struct error *error);
/** Fresh memory in place of a segment, which those who call this for the same one share. */
struct node_memory node_memory_after(const struct node_memory *old);

void node_memory_close(struct node_memory *memory);

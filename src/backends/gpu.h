/* The kinds of hardware, and the cards that a process sees. */
#pragma once

#include "core/error.h"

enum backend_kind { BACKEND_AUTO, BACKEND_SERIAL, BACKEND_THREADS, BACKEND_CUDA };

/** In the order of backend_kind, then NULL. */
extern const char *const backend_names[];

/** For a GPU. A 0 in the shape asks for the back end's own choice. */
struct launch {
    int device;
    uint32_t blocks, block_size;
};

enum { NO_DEVICE = -1 };

/** For a table's entry that only a build with CUDA has. */
#ifdef MOCHILA_CUDA
#define IF_CUDA(entry) (entry)
#else
#define IF_CUDA(entry) NULL
#endif

enum { MAX_GPUS = 16 };

/** CUDA_VISIBLE_DEVICES renumbers cards for each process, so they are told apart by UUID. */
struct gpu {
    unsigned char uuid[16];
    char pci[16];
    char name[96];
};

/** The usable cards of this process. When there are none, the error says why, and its kind is
 * ERROR_RUN if the driver is at fault. Starts the driver, which takes a good part of a second. */
C_LINKAGE bool gpu_list(struct gpu gpus[MAX_GPUS], uint32_t *count, struct error *error);

/** Makes the card the calling thread's, and tells how many of its bytes are free. */
C_LINKAGE bool gpu_free_memory(int device, size_t *bytes, struct error *error);

/* Memory of the calling thread's card. */

/** NULL after a failure. */
C_LINKAGE void *gpu_allocate(size_t size, struct error *error);

/** A failure has no one left to tell. */
C_LINKAGE void gpu_free(void *memory);

/** Either side may be the host's. It waits for the card's ordinary streams, before and after. */
C_LINKAGE bool gpu_copy(void *to, const void *from, size_t size, struct error *error);

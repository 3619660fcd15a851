/* A back end runs a job's iterations on one kind of hardware, for one thread at a time. */
#pragma once

#include "core/error.h"
#include "search/job.h"

enum backend_kind { BACKEND_AUTO, BACKEND_SERIAL, BACKEND_THREADS, BACKEND_CUDA };

/** In the order of backend_kind, then NULL. */
extern const char *const backend_names[];

/** For a GPU. A 0 in the shape asks for the back end's own choice. */
struct launch {
    int device;
    uint32_t blocks, block_size;
};

struct backend {
    /** Returns the state, or NULL. `width` is how many iterations cost no more than one. */
    void *(*open)(const struct job *job, struct launch launch, uint64_t *width,
                  struct error *error);
    /** Adds the task's iterations to `outcome`. */
    bool (*run)(void *state, const struct task *task, struct outcome *outcome, struct error *error);
    void (*close)(void *state);
};

const struct backend *cpu_backend(enum search_kind kind);

/** Only for a device that gpu_list has given. */
const struct backend *gpu_backend(enum search_kind kind);

/** Likewise, for the lists of a proof. */
const struct device_lists *gpu_lists(void);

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

#include "backends/gpu.h"

const char *const backend_names[] = {"auto", "serial", "threads", "cuda", NULL};

#ifndef MOCHILA_CUDA

bool gpu_list(struct gpu gpus[MAX_GPUS], uint32_t *count, struct error *error) {
    (void)gpus;
    *count = 0;
    return FAIL(error, ERROR_INPUT, "this mochila was built without CUDA");
}

bool gpu_free_memory(int device, size_t *bytes, struct error *error) {
    (void)device;
    *bytes = 0;
    return FAIL(error, ERROR_INPUT, "this mochila was built without CUDA");
}

#endif

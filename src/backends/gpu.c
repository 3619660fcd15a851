#include "backends/gpu.h"

const char *const backend_names[] = {"auto", "serial", "threads", "cuda", NULL};

#ifndef MOCHILA_CUDA

static bool lacks_cuda(struct error *error) {
    return FAIL(error, ERROR_INPUT, "this mochila was built without CUDA");
}

bool gpu_list(struct gpu gpus[MAX_GPUS], uint32_t *count, struct error *error) {
    (void)gpus;
    *count = 0;
    return lacks_cuda(error);
}

bool gpu_free_memory(int device, size_t *bytes, struct error *error) {
    (void)device;
    *bytes = 0;
    return lacks_cuda(error);
}

void *gpu_allocate(size_t size, struct error *error) {
    (void)size, (void)lacks_cuda(error);
    return NULL;
}

void gpu_free(void *memory) {
    (void)memory;
}

bool gpu_copy(void *to, const void *from, size_t size, struct error *error) {
    (void)to, (void)from, (void)size;
    return lacks_cuda(error);
}

#endif

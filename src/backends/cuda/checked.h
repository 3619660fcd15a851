#pragma once

#include "backends/gpu.h"

#include <cuda_runtime_api.h>

static inline bool cuda_succeeded(cudaError_t status, const char *call, struct error *error) {
    return status == cudaSuccess ||
           FAIL(error, ERROR_RUN, "CUDA: %s, in %.60s", cudaGetErrorString(status), call);
}

/** True if the call succeeded; otherwise it fills the `error` in scope. */
#define CUDA_OK(call) cuda_succeeded(call, #call, error)

/** Makes `device` the calling thread's. Waits on it then sleep, and leave the core to others. */
C_LINKAGE bool gpu_select(int device, uint32_t *multiprocessors, struct error *error);

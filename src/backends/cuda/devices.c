#include "backends/cuda/checked.h"
#include "backends/gpu_choice.h"

#include <stdio.h>
#include <string.h>

bool gpu_list(struct gpu gpus[MAX_GPUS], uint32_t *count, struct error *error) {
    int visible = 0, driver = 0;
    *count = 0;
    if (!CUDA_OK(cudaDriverGetVersion(&driver)) || !check_driver(driver, CUDART_VERSION, error))
        return false;
    cudaError_t status = cudaGetDeviceCount(&visible);
    if (status == cudaSuccess && visible == 0)
        status = cudaErrorNoDevice;
    if (status == cudaErrorNoDevice || status == cudaErrorStubLibrary)
        return FAIL(error, ERROR_INPUT, "%s", cudaGetErrorString(status));
    if (status != cudaSuccess)
        return FAIL(error, ERROR_RUN,
                    "%s (the driver supports CUDA %d.%d, and mochila was built with %d.%d)",
                    cudaGetErrorString(status), driver / 1000, driver % 1000 / 10,
                    CUDART_VERSION / 1000, CUDART_VERSION % 1000 / 10);
    for (int device = 0; device < visible && device < MAX_GPUS; device++) {
        struct cudaDeviceProp properties;
        struct gpu *gpu = &gpus[device];
        if (!CUDA_OK(cudaGetDeviceProperties(&properties, device)))
            return false;
        memcpy(gpu->uuid, properties.uuid.bytes, sizeof gpu->uuid);
        snprintf(gpu->name, sizeof gpu->name, "%.90s", properties.name);
        snprintf(gpu->pci, sizeof gpu->pci, "%04x:%02x:%02x.0", (unsigned)properties.pciDomainID,
                 (uint8_t)properties.pciBusID, (uint8_t)properties.pciDeviceID);
        ++*count;
    }
    return true;
}

bool gpu_select(int device, uint32_t *multiprocessors, struct error *error) {
    int count = 0;
    bool ok = CUDA_OK(cudaSetDevice(device)) &&
              CUDA_OK(cudaSetDeviceFlags(cudaDeviceScheduleBlockingSync)) &&
              CUDA_OK(cudaDeviceGetAttribute(&count, cudaDevAttrMultiProcessorCount, device));
    *multiprocessors = (uint32_t)count;
    return ok;
}

bool gpu_free_memory(int device, size_t *bytes, struct error *error) {
    uint32_t multiprocessors;
    size_t total;
    return gpu_select(device, &multiprocessors, error) && CUDA_OK(cudaMemGetInfo(bytes, &total));
}

void *gpu_allocate(size_t size, struct error *error) {
    void *memory;
    return CUDA_OK(cudaMalloc(&memory, size)) ? memory : NULL;
}

void gpu_free(void *memory) {
    if (cudaFree(memory) != cudaSuccess)
        (void)cudaGetLastError();
}

bool gpu_copy(void *to, const void *from, size_t size, struct error *error) {
    return CUDA_OK(cudaMemcpy(to, from, size, cudaMemcpyDefault)) &&
           CUDA_OK(cudaStreamSynchronize(cudaStreamLegacy));
}

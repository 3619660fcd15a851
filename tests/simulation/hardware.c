/* The linker puts these in place of the look at a rank's cores and cards. */
#include "simulation/history.h"

enum { CORES_OF_A_RANK = 2 };

// NOLINTBEGIN(bugprone-reserved-identifier): the linker's names
bool __wrap_core_share_open(struct core_share *share, struct cpu_mask *binding,
                            struct error *error) {
    *share = (struct core_share){.cpus = hwloc_bitmap_alloc()};
    return true;
}

bool __wrap_core_share_borrow(struct core_share *share, const struct core_share *whole,
                              struct cpu_mask *binding, struct error *error) {
    return __wrap_core_share_open(share, binding, error);
}

bool __wrap_core_share_divide(struct core_share *share, const struct cpu_mask *bindings,
                              uint32_t ranks, uint32_t me, double cpu_limit, struct error *error) {
    share->cores = share->threads = CORES_OF_A_RANK;
    share->node_cores = share->node_cpus = ranks * CORES_OF_A_RANK;
    return true;
}

void __wrap_core_share_close(struct core_share *share) {
    hwloc_bitmap_free(share->cpus);
}

void __wrap_core_share_pin(const struct core_share *share, uint32_t index, uint32_t count) {}

bool __wrap_core_share_is_near(const struct core_share *share, const char *pci) {
    return true;
}

double __wrap_usable_cpus(const char *root, uint32_t node_ranks) {
    return INFINITY;
}

double __wrap_usable_memory(const char *root) {
    return 1e9;
}

int __wrap_setpriority(int kind, unsigned who, int priority) {
    return 0;
}

bool __wrap_gpu_list(struct gpu gpus[MAX_GPUS], uint32_t *count, struct error *error) {
    virtual_sleep(0.05);
    gpus[0] = (struct gpu){.name = "simulated"};
    memcpy(gpus[0].uuid, &this_rank()->number, sizeof(uint32_t));
    *count = this_rank()->has_card;
    return *count > 0 || FAIL(error, ERROR_INPUT, "no card");
}

bool __wrap_gpu_free_memory(int device, size_t *bytes, struct error *error) {
    *bytes = 1 << 30;
    return true;
}
// NOLINTEND(bugprone-reserved-identifier)

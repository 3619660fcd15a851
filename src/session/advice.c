#include "session/advice.h"

enum { MOST_NAMED_CARDS = 8 };

static void advise_on_binding(const struct rank_summary *ranks, uint32_t count,
                              const struct warnings *warnings) {
    uint32_t bound = 0;
    const struct rank_summary *wasteful = NULL;
    for (uint32_t rank = 0; rank < count; rank++) {
        bound += ranks[rank].bound_to_one_core;
        if (ranks[rank].bound_to_one_core && ranks[rank].idle_cores > 0 && !wasteful)
            wasteful = &ranks[rank];
    }
    if (wasteful)
        warn_user(warnings,
                  "the launcher bound %u of %u ranks to a single core, leaving %u idle on %s; "
                  "use mpirun --bind-to none or srun --cpus-per-task N",
                  bound, count, wasteful->idle_cores, wasteful->host);
    else if (bound > 0)
        warn_user(warnings, "the launcher bound %u of %u ranks to a single core; no core is idle",
                  bound, count);
}

void advise_on_placement(const struct rank_summary *ranks, uint32_t count,
                         struct hardware_options options, const struct warnings *warnings) {
    bool one_core_is_enough = options.backend == BACKEND_SERIAL || options.threads == 1 ||
                              (options.backend == BACKEND_CUDA && options.threads == 0);
    if (!one_core_is_enough)
        advise_on_binding(ranks, count, warnings);
    const struct rank_summary *crowded = NULL, *sharing = NULL;
    for (const struct rank_summary *rank = ranks + count; rank-- > ranks;) {
        if (rank->threads > 0 && rank->node_ranks * max_u32(options.threads, 1) > rank->node_cpus)
            crowded = rank;
        if (rank->shares_gpu)
            sharing = rank;
    }
    if (crowded)
        warn_user(warnings, "%u threads share %u hardware threads on %s",
                  crowded->node_ranks * max_u32(options.threads, 1), crowded->node_cpus,
                  crowded->host);
    if (sharing)
        warn_user(warnings, "ranks share a GPU on %s, which is no faster than one rank for each",
                  sharing->host);
}

void advise_on_failed_gpus(const struct rank_summary *ranks, uint32_t count,
                           const struct warnings *warnings) {
    bool has_named_driver = false;
    for (uint32_t rank = 0, named = 0; rank < count && named < MOST_NAMED_CARDS; rank++) {
        if (ranks[rank].driver_failed && !has_named_driver)
            warn_user(warnings, "rank %u on %s can use no GPU: %s", rank, ranks[rank].host,
                      ranks[rank].gpu_trouble);
        else if (ranks[rank].gpu_failed)
            warn_user(warnings, "rank %u on %s went on without its GPU, which failed: %s", rank,
                      ranks[rank].host, ranks[rank].gpu_trouble);
        has_named_driver |= ranks[rank].driver_failed;
        named += ranks[rank].gpu_failed;
    }
}

#include "study/run/placement.h"

#include "core/sort.h"

#include <stdlib.h>

struct node_use {
    uint32_t cards, eligible, taken;
};

static uint64_t key_of(const void *keys, uint32_t rank) {
    return ((const uint64_t *)keys)[rank];
}

/* Gives each rank a key by which they are taken, and returns how many can be. Ranks that find room
 * on their node all come before those that would oversubscribe one. */
static uint32_t assign_keys(const struct rank_location *locations, uint32_t count,
                            const struct setting *setting, enum placement placement,
                            struct node_use *nodes, uint64_t *keys) {
    bool gpu = setting->backend == BACKEND_CUDA;
    uint32_t eligible = 0;
    for (uint32_t rank = 0; rank < count; rank++)
        nodes[locations[rank].node].cards += locations[rank].owns_gpu;
    for (uint32_t rank = 0; rank < count; rank++) {
        const struct rank_location *location = &locations[rank];
        keys[rank] = UINT64_MAX;
        if (!can_take_part(location, setting))
            continue;
        struct node_use *node = &nodes[location->node];
        uint32_t room = max_u32(gpu ? node->cards : location->node_cores / setting->threads, 1);
        uint64_t position = node->eligible++, turn = placement == PLACEMENT_PACK ? 0 : position;
        keys[rank] = (position < room ? turn : count + position - room) << 32 | location->node;
        eligible++;
    }
    return eligible;
}

bool place_ranks(const struct rank_location *locations, uint32_t count,
                 const struct setting *setting, enum placement placement, bool *members,
                 struct hardware_use *use, struct error *error) {
    struct node_use *nodes = calloc(count, sizeof *nodes);
    uint64_t *keys = calloc(count, sizeof *keys);
    uint32_t *order = calloc(count, sizeof *order);
    bool ok = nodes && keys && order;
    uint32_t length = ok ? assign_keys(locations, count, setting, placement, nodes, keys) : 0;
    ok = (ok && order_by_key(order, count, key_of, keys)) || out_of_memory(error);
    if (ok && length < setting->ranks)
        ok = FAIL(error, ERROR_INPUT, "--backend cuda on %u ranks: only %u can use a GPU",
                  setting->ranks, length);
    *use = (struct hardware_use){0};
    for (uint32_t rank = 0; rank < count; rank++)
        members[rank] = false;
    for (uint32_t i = 0; ok && i < setting->ranks; i++) {
        const struct rank_location *location = &locations[order[i]];
        struct node_use *node = &nodes[location->node];
        members[order[i]] = true;
        if (node->taken++ == 0) {
            use->nodes++;
            use->cores += min_u32(location->node_cores, location->node_cpus);
        }
        use->oversubscribed |= setting->backend == BACKEND_CUDA
                                   ? node->taken > node->cards
                                   : (uint64_t)node->taken * setting->threads > location->node_cpus;
    }
    free(nodes);
    free(keys);
    free(order);
    return ok;
}

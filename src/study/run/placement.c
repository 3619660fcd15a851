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
static uint32_t assign_keys(const struct seat *seats, uint32_t count, const struct setting *setting,
                            enum placement placement, struct node_use *nodes, uint64_t *keys) {
    bool gpu = setting->backend == BACKEND_CUDA;
    uint32_t eligible = 0;
    for (uint32_t rank = 0; rank < count; rank++)
        nodes[seats[rank].node].cards += seats[rank].owns_gpu;
    for (uint32_t rank = 0; rank < count; rank++) {
        const struct seat *seat = &seats[rank];
        keys[rank] = UINT64_MAX;
        if (gpu && !seat->sees_gpu)
            continue;
        struct node_use *node = &nodes[seat->node];
        uint32_t room = max_u32(gpu ? node->cards : seat->node_cores / setting->threads, 1);
        uint64_t position = node->eligible++, turn = placement == PLACEMENT_PACK ? 0 : position;
        keys[rank] = (position < room ? turn : count + position - room) << 32 | seat->node;
        eligible++;
    }
    return eligible;
}

bool place_ranks(const struct seat *seats, uint32_t count, const struct setting *setting,
                 enum placement placement, bool *members, struct seating *seating,
                 struct error *error) {
    struct node_use *nodes = calloc(count, sizeof *nodes);
    uint64_t *keys = calloc(count, sizeof *keys);
    uint32_t *order = calloc(count, sizeof *order);
    bool ok = nodes && keys && order;
    uint32_t length = ok ? assign_keys(seats, count, setting, placement, nodes, keys) : 0;
    ok = (ok && order_by_key(order, count, key_of, keys)) || out_of_memory(error);
    if (ok && length < setting->ranks)
        ok = FAIL(error, ERROR_INPUT, "--backend cuda on %u ranks: only %u can use a GPU",
                  setting->ranks, length);
    *seating = (struct seating){0};
    for (uint32_t rank = 0; rank < count; rank++)
        members[rank] = false;
    for (uint32_t i = 0; ok && i < setting->ranks; i++) {
        const struct seat *seat = &seats[order[i]];
        struct node_use *node = &nodes[seat->node];
        members[order[i]] = true;
        if (node->taken++ == 0) {
            seating->nodes++;
            seating->cores += min_u32(seat->node_cores, seat->node_cpus);
        }
        seating->oversubscribed |= setting->backend == BACKEND_CUDA
                                       ? node->taken > node->cards
                                       : (uint64_t)node->taken * setting->threads > seat->node_cpus;
    }
    free(nodes);
    free(keys);
    free(order);
    return ok;
}

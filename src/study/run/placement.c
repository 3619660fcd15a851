#include "study/run/placement.h"

#include <stdlib.h>

struct tally {
    uint32_t cards, eligible, taken;
};

struct candidate {
    uint32_t turn, node, rank;
};

static int compare_candidates(const void *first, const void *second) {
    const struct candidate *a = first, *b = second;
    if (a->turn != b->turn)
        return a->turn > b->turn ? 1 : -1;
    if (a->node != b->node)
        return a->node > b->node ? 1 : -1;
    return (a->rank > b->rank) - (a->rank < b->rank);
}

/* Ranks that find room on their node all come before those that would crowd one. */
static uint32_t line_up(const struct seat *seats, uint32_t count, const struct setting *setting,
                        enum placement placement, struct tally *nodes, struct candidate *line) {
    bool gpu = setting->backend == BACKEND_CUDA;
    uint32_t length = 0;
    for (uint32_t rank = 0; rank < count; rank++)
        nodes[seats[rank].node].cards += seats[rank].owns_gpu;
    for (uint32_t rank = 0; rank < count; rank++) {
        const struct seat *seat = &seats[rank];
        if (gpu && !seat->sees_gpu)
            continue;
        struct tally *node = &nodes[seat->node];
        uint32_t room = max_u32(gpu ? node->cards : seat->node_cores / setting->threads, 1);
        uint32_t position = node->eligible++, turn = placement == PLACEMENT_PACK ? 0 : position;
        line[length++] =
            (struct candidate){position < room ? turn : count + position - room, seat->node, rank};
    }
    qsort(line, length, sizeof *line, compare_candidates);
    return length;
}

bool place_ranks(const struct seat *seats, uint32_t count, const struct setting *setting,
                 enum placement placement, bool *members, struct seating *seating,
                 struct error *error) {
    struct tally *nodes = calloc(count, sizeof *nodes);
    struct candidate *line = calloc(count, sizeof *line);
    bool ok = (nodes && line) || out_of_memory(error);
    uint32_t length = ok ? line_up(seats, count, setting, placement, nodes, line) : 0;
    if (ok && length < setting->ranks)
        ok = FAIL(error, ERROR_INPUT, "--backend cuda on %u ranks: only %u can use a GPU",
                  setting->ranks, length);
    *seating = (struct seating){0};
    for (uint32_t rank = 0; rank < count; rank++)
        members[rank] = false;
    for (uint32_t i = 0; ok && i < setting->ranks; i++) {
        const struct seat *seat = &seats[line[i].rank];
        struct tally *node = &nodes[seat->node];
        members[line[i].rank] = true;
        if (node->taken++ == 0) {
            seating->nodes++;
            seating->cores += min_u32(seat->node_cores, seat->node_cpus);
        }
        seating->oversubscribed |= setting->backend == BACKEND_CUDA
                                       ? node->taken > node->cards
                                       : (uint64_t)node->taken * setting->threads > seat->node_cpus;
    }
    free(nodes);
    free(line);
    return ok;
}

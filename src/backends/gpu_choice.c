#include "backends/gpu_choice.h"

#include "backends/sharing.h"

#include <stdlib.h>
#include <string.h>

/* A node split into more cards than this leaves the rest unused. */
enum { MAX_NODE_GPUS = 128 };

struct cards {
    const struct gpu *gpus[MAX_NODE_GPUS];
    uint32_t count;
};

static uint32_t card_number(struct cards *cards, const struct gpu *gpu) {
    for (uint32_t card = 0; card < cards->count; card++)
        if (memcmp(cards->gpus[card]->uuid, gpu->uuid, sizeof gpu->uuid) == 0)
            return card;
    if (cards->count == MAX_NODE_GPUS)
        return MAX_NODE_GPUS;
    cards->gpus[cards->count] = gpu;
    return cards->count++;
}

bool choose_gpu(const struct visible_gpus *visible_by_rank, uint32_t ranks, uint32_t me,
                bool may_share, struct gpu_choice *choice, struct error *error) {
    struct cards cards = {.count = 0};
    uint8_t *reach = calloc(ranks, MAX_NODE_GPUS);
    uint32_t *chosen = calloc(ranks, sizeof *chosen);
    bool ok = (reach && chosen) || out_of_memory(error);
    for (size_t rank = 0; ok && rank < ranks; rank++) {
        for (uint32_t device = 0; device < visible_by_rank[rank].count; device++) {
            uint32_t card = card_number(&cards, &visible_by_rank[rank].gpus[device]);
            if (card < MAX_NODE_GPUS)
                reach[rank * MAX_NODE_GPUS + card] =
                    visible_by_rank[rank].near[device] ? REACH_NEAR : REACH_FAR;
        }
    }
    struct reach_table table = {ranks, MAX_NODE_GPUS, reach};
    ok = ok && share_one_each(table, may_share, chosen, error);
    *choice = (struct gpu_choice){NO_DEVICE, 0};
    for (uint32_t device = 0; ok && device < visible_by_rank[me].count; device++)
        if (card_number(&cards, &visible_by_rank[me].gpus[device]) == chosen[me])
            choice->device = (int)device;
    for (uint32_t rank = 0; ok && choice->device != NO_DEVICE && rank < ranks; rank++)
        choice->other_ranks += rank != me && chosen[rank] == chosen[me];
    free(reach);
    free(chosen);
    return ok;
}

/* Within a major version, an older driver still runs compiled code. */
bool check_driver(int driver, int toolkit, struct error *error) {
    if (driver == 0)
        return FAIL(error, ERROR_INPUT, "no NVIDIA driver is installed");
    return driver / 1000 >= toolkit / 1000 ||
           FAIL(error, ERROR_RUN,
                "the NVIDIA driver supports CUDA %d.%d, but mochila was built with CUDA %d.%d; "
                "update the driver, or build with an older toolkit",
                driver / 1000, driver % 1000 / 10, toolkit / 1000, toolkit % 1000 / 10);
}

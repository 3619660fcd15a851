#include "session/gpu_finder.h"

static void *list_cards(void *argument) {
    struct gpu_finder *finder = argument;
    struct visible_gpus *visible = &finder->visible;
    if (!gpu_list(visible->gpus, &visible->count, &finder->why_none))
        visible->count = 0;
    for (uint32_t device = 0; device < visible->count; device++)
        visible->near[device] = core_share_is_near(finder->cores, visible->gpus[device].pci);
    atomic_store(&finder->listed, true);
    doorbell_ring(finder->bell);
    return NULL;
}

static void compare_lists(struct gpu_finder *finder) {
    comm_node_share(finder->comm, &finder->visible, sizeof finder->visible,
                    finder->visible_by_rank);
    finder->state = FINDER_COMPARING;
}

void finder_begin(struct gpu_finder *finder) {
    finder->state = FINDER_LISTING;
    if (!start_thread(&finder->thread, list_cards, finder)) {
        error_set(&finder->why_none, ERROR_RUN, "cannot start a thread");
        compare_lists(finder);
    }
}

bool finder_advance(struct gpu_finder *finder, bool wait) {
    struct comm *comm = finder->comm;
    if (finder->state == FINDER_LISTING && (wait || atomic_load(&finder->listed))) {
        pthread_join(finder->thread, NULL);
        compare_lists(finder);
    }
    if (finder->state == FINDER_COMPARING && comm_node_shared(comm, wait)) {
        /* On failure the choice is no device, and why_none has the reason. */
        choose_gpu(finder->visible_by_rank, comm->node_size, comm->node_rank, finder->may_share,
                   &finder->choice, &finder->why_none);
        finder->state = FINDER_DONE;
    }
    return finder->state == FINDER_DONE;
}

void finder_decline(struct gpu_finder *finder) {
    compare_lists(finder);
}

void finder_finish(struct gpu_finder *finder) {
    if (finder->state == FINDER_IDLE)
        finder_decline(finder);
    finder_advance(finder, true);
}

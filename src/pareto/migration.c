#include "pareto/migration.h"

#include "core/arrays.h"

static const double LONGEST_PAUSE = 0.001;

void plan_migration(struct island_run *run) {
    uint64_t next = (uint64_t)run->island.settings.migration * (run->migrations + 1);
    run->island.next_migration = run->island.count > 1 ? (uint32_t)min_u64(next, UINT32_MAX) : 0;
}

struct gathering {
    struct message **emigrants; /* of each island */
    bool *heard;
};

static bool has_any_ended(const struct island_run *run, const struct gathering *gathering) {
    for (uint32_t rank = 1; rank < run->island.count; rank++)
        if (run->session->pump.goodbyes[rank] && !gathering->heard[rank])
            return true;
    return false;
}

/* False if the run ends first. */
static bool gather(struct island_run *run, struct front_checkpoint *checkpoint,
                   struct gathering *gathering) {
    struct pump *pump = &run->session->pump;
    for (;;) {
        bool news = pump_poll(pump);
        for (struct message *message; (message = inbox_take(&run->inbox, TAG_EMIGRANTS));) {
            gathering->emigrants[message->from] = message;
            gathering->heard[message->from] = true;
        }
        checkpoint_attend(checkpoint, run);
        if (must_stop(run->island.brake) || has_any_ended(run, gathering))
            return false;
        if (gathering->heard[MASTER] && comm_give_up(pump->comm, gathering->heard, false))
            return true;
        pump_wait(pump, news, 0, LONGEST_PAUSE);
    }
}

/* The distance to the source changes each time, so a good solution soon reaches every island. */
static void hand_out(const struct island_run *run, const struct gathering *gathering) {
    uint32_t count = run->island.count, distance = 1 + run->migrations % (count - 1);
    for (uint32_t rank = 0; rank < count; rank++) {
        const struct message *source = gathering->emigrants[(rank + distance) % count];
        comm_send(run->session->comm, rank, TAG_IMMIGRANTS, source ? body_of(source) : NULL,
                  source ? source->size : 0);
    }
}

static bool lead(struct island_run *run, struct front_checkpoint *checkpoint, bool *takes_place,
                 struct error *error) {
    struct gathering gathering = {0};
    uint32_t count = run->island.count;
    gathering.emigrants = calloc(count, sizeof(struct message *));
    bool ok = (gathering.emigrants && NEW_ARRAY(gathering.heard, count)) || out_of_memory(error);
    if ((*takes_place = ok && gather(run, checkpoint, &gathering)))
        hand_out(run, &gathering);
    for (uint32_t rank = 0; ok && rank < count; rank++)
        free(gathering.emigrants[rank]);
    free(gathering.emigrants);
    free(gathering.heard);
    return ok;
}

/* Only the master may call a migration off, or some islands would be saved before it and others
 * after. For the same reason the master asks for no save between handing out and taking in. */
static struct message *await_immigrants(struct island_run *run,
                                        struct front_checkpoint *checkpoint) {
    struct pump *pump = &run->session->pump;
    for (;;) {
        bool news = pump_poll(pump);
        if (!is_master(run->session))
            checkpoint_attend(checkpoint, run);
        if (inbox_has(&run->inbox, TAG_IMMIGRANTS))
            return inbox_take(&run->inbox, TAG_IMMIGRANTS);
        if (inbox_has(&run->inbox, TAG_OVER) || !pump_wait(pump, news, 0, LONGEST_PAUSE))
            return NULL;
    }
}

bool migrate(struct island_run *run, struct front_checkpoint *checkpoint,
             struct front_progress *progress, struct error *error) {
    struct comm *comm = run->session->comm;
    struct word_list emigrants = {0};
    bool ok = run->search->emigrate(run->state, run->migrations, &emigrants, error), waits = ok;
    if (ok)
        comm_send(comm, MASTER, TAG_EMIGRANTS, emigrants.words, emigrants.count * sizeof(uint64_t));
    word_list_free(&emigrants);
    comm_allow_silence(comm, run->patience);
    ok = ok && (comm->rank != MASTER || lead(run, checkpoint, &waits, error));
    struct message *immigrants = ok && waits ? await_immigrants(run, checkpoint) : NULL;
    comm_allow_silence(comm, INFINITY);
    if (!immigrants) {
        progress->stop = run->session->pump.halt ? PARETO_SIGNAL : PARETO_TIME;
        return ok;
    }
    ok = run->search->immigrate(run->state, body_of(immigrants), immigrants->size, error);
    free(immigrants);
    run->migrations++;
    plan_migration(run);
    return ok;
}

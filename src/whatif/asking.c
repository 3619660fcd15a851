#include "whatif/asking.h"

#include "core/arrays.h"
#include "whatif/solvers.h"

#define NO_RANK_YET UINT32_MAX

size_t replies_due(struct asking *asking) {
    bool has_changed = comm_presence_changed(asking->comm, &asking->presence_seen);
    for (size_t i = 0; has_changed && i < asking->count; i++) {
        uint32_t *rank = &asking->asked[i].rank;
        if (*rank != NO_RANK_YET && comm_presence(asking->comm, *rank) != PRESENT) {
            *rank = NO_RANK_YET;
            asking->unplaced++;
        }
    }
    return asking->count - asking->unplaced;
}

/* NULL if there is none. The list must have room for one more. */
static struct asked_question *next_to_ask(struct asking *asking) {
    struct asked_question *asked = asking->asked;
    if (asking->unplaced == 0)
        return next_question(asking->schedule, &asked[asking->count].question)
                   ? &asked[asking->count++]
                   : NULL;
    while (asked->rank != NO_RANK_YET)
        asked++;
    asking->unplaced--;
    double *limit = &asked->question.request.time_limit;
    *limit = fmin(*limit, fmax(asking->schedule->deadline - clock_seconds(), 0));
    return asked;
}

static bool ask_one(struct asking *asking, uint32_t rank, bool *has_asked, struct error *error) {
    if (!GROW(asking->asked, asking->room, asking->count + 1))
        return out_of_memory(error);
    struct asked_question *asked = next_to_ask(asking);
    struct solution start;
    if (!asked)
        return true;
    asked->rank = NO_RANK_YET;
    if (!best_known(asking->schedule->answers, asked->question.number, &start, error)) {
        asking->unplaced++;
        return false;
    }
    send_question(asking->comm, asked->rank = rank, &asked->question, &start);
    solution_free(&start);
    asking->idle_threads[rank]--;
    return *has_asked = true;
}

/* One to each rank in turn, so that a small wave spreads over the nodes. */
bool ask_idle_threads(struct asking *asking, struct error *error) {
    for (bool has_asked = true; has_asked;) {
        has_asked = false;
        for (uint32_t rank = 0; rank < asking->comm->size; rank++)
            if (asking->idle_threads[rank] > 0 && comm_presence(asking->comm, rank) == PRESENT &&
                !ask_one(asking, rank, &has_asked, error))
                return false;
    }
    return true;
}

bool accept_reply(struct asking *asking, uint32_t rank, uint32_t number) {
    asking->idle_threads[rank]++;
    for (struct asked_question *asked = asking->asked; asked < asking->asked + asking->count;
         asked++)
        if (asked->rank == rank && asked->question.number == number) {
            *asked = asking->asked[--asking->count];
            return true;
        }
    return false;
}

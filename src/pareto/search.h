/* What an island knows of a method. */
#pragma once

#include "backends/gpu.h"
#include "backends/team.h"
#include "core/brake.h"
#include "core/word_list.h"
#include "pareto/costly/evaluator.h"
#include "pareto/front.h"
#include "pareto/settings.h"
#include "pareto/solution.h"

struct island {
    const struct pareto_problem *problem;
    struct pareto_settings settings; /* complete, and with the island's own seed */
    uint32_t number, count;
    struct team *team;
    int device;         /* or NO_DEVICE */
    double memory;      /* bytes of the host's that it may use */
    struct brake brake; /* which other islands can pull too; once on, it stays on */

    struct word_list saved;        /* the state to resume from, or nothing */
    uint32_t next_migration;       /* the generation after which the search pauses, or 0 */
    struct front_history *history; /* to add each generation to, or NULL */
    struct spreading *spread;      /* if other ranks share its evaluations, or NULL */
};

/** The points whose second objective is from `start` to before `end`. */
struct front_band {
    int64_t start, end;
};

struct front_progress {
    uint64_t generations;
    size_t points;
    uint32_t evaluated, evaluations; /* of a costly generation that is under way */
    bool is_initial;                 /* that is the first population */
    bool thinned;                    /* undominated points were dropped for want of room */
    enum pareto_stop stop;
    struct front_band
        band; /* that PARETO_PROOF covers. It is every point unless the method narrows it */
};

struct front_search {
    size_t state_size;
    /** Fills a state of zeros, which `close` is to empty either way. It borrows the island, and
     * calls no evaluator, so that it can be tried again on other hardware. */
    bool (*open)(void *state, const struct island *island, struct error *error);
    /** Works for a moment. */
    bool (*advance)(void *state, struct front_progress *progress, struct error *error);
    /** Fills an empty front with solutions of which none covers another. Only under rules may it
     * have none. */
    bool (*collect)(void *state, struct front *front, struct error *error);
    void (*close)(void *state);
    /** Between two turns, and before `collect`: fills an empty list with what `open` can resume, or
     * leaves it empty if the brake may have cut a turn short. */
    bool (*save)(void *state, struct word_list *words, struct error *error);

    /* Only evolution has these. */
    bool (*emigrate)(void *state, uint32_t turn, struct word_list *emigrants, struct error *error);
    bool (*immigrate)(void *state, const void *immigrants, size_t size, struct error *error);
};

extern const struct front_search evolution_search, grasp_search, exact_search, scoring_search;

/** How long `advance` has an evaluator work. */
static const double TURN_SECONDS = 0.1;

/** False if the evaluator has failed. One that has cancelled stops the run. */
static inline bool goes_on(enum batch_state state, struct front_progress *progress) {
    if (state == BATCH_CANCELLED)
        progress->stop = PARETO_SIGNAL;
    return state != BATCH_FAILED;
}

static inline bool state_is_damaged(struct error *error) {
    return FAIL(error, ERROR_INPUT, "the checkpoint is damaged: an island's state makes no sense");
}

/** Refuses a population whose `need` of bytes is over the `room` that `holder` has. */
bool check_memory(const struct island *island, double need, double room, const char *holder,
                  struct error *error);

/* Several constraints: the tabu search, and branch and bound for proofs. */
#include "exact/branching.h"
#include "exact/greedy.h"
#include "master/strategy.h"
#include "search/tabu/planner.h"
#include "search/tabu/trajectory.h"

#include <stdlib.h>
#include <string.h>

_Static_assert(sizeof(struct memory) == MEMORY_WORDS * sizeof(uint64_t),
               "see the checkpoint format");

/* The proof starts from the best of the search's first epochs, which it runs itself. */
static const uint64_t PREFIX_EPOCHS[] = {
    [EFFORT_QUICK] = 0, [EFFORT_MODEST] = 2, [EFFORT_FULL] = 10};

struct tabu_state {
    const struct instance *instance;
    struct matrix matrix;
    struct relaxation relaxation;
    struct planner *planner; /* NULL if the run was stopped before there was one */
};

static void close_tabu(void *state) {
    struct tabu_state *tabu = state;
    planner_close(tabu->planner);
    relaxation_free(&tabu->relaxation);
    matrix_free(&tabu->matrix);
    free(tabu);
}

/* The incumbent becomes the first elite, if it is better and differs only within the pool. */
static bool start_from(struct tabu_state *tabu, const struct solution *incumbent,
                       struct error *error) {
    const struct matrix *matrix = &tabu->matrix;
    struct planner *planner = tabu->planner;
    bool *taken = calloc((size_t)tabu->instance->items + 1, sizeof *taken);
    if (!taken)
        return out_of_memory(error);
    for (uint32_t i = 0; i < incumbent->selection.count; i++)
        taken[incumbent->selection.items[i]] = true;
    struct pool_set set = {{0}};
    size_t differences = 0;
    int64_t value = 0;
    for (uint32_t item = 0; item < matrix->items; item++) {
        differences += taken[matrix->origins[item]] != tabu->relaxation.taken[item];
        value += taken[matrix->origins[item]] ? matrix->values[item] : 0;
    }
    for (uint32_t item = 0; item < planner->pool->items; item++) {
        put_in_set(&set, item, taken[matrix->origins[planner->members[item]]]);
        differences -= in_set(&set, item) != tabu->relaxation.taken[planner->members[item]];
    }
    if (differences == 0 && value > tabu->relaxation.value)
        planner->start = set;
    free(taken);
    return true;
}

static bool plan_search(struct tabu_state *tabu, const struct request *request, struct brake brake,
                        struct error *error) {
    struct matrix *matrix = &tabu->matrix;
    if (!matrix_create(matrix, tabu->instance, brake, error) ||
        !(matrix->incomplete || relaxation_solve(&tabu->relaxation, matrix, brake, error)))
        return false;
    if (must_stop(brake))
        return true;
    tabu->planner = planner_open(matrix, &tabu->relaxation, request->seed, brake, error);
    return tabu->planner && (!request->incumbent || start_from(tabu, request->incumbent, error));
}

static void *open_tabu(const struct instance *instance, const struct request *request,
                       struct brake brake, struct error *error) {
    struct tabu_state *tabu = calloc(1, sizeof *tabu);
    if (!tabu) {
        out_of_memory(error);
        return NULL;
    }
    tabu->instance = instance;
    if (plan_search(tabu, request, brake, error))
        return tabu;
    close_tabu(tabu);
    return NULL;
}

/* Flags for the matrix's items: the pool's as in `set`, and the others as the relaxation has them.
 */
static bool *flags_with(const struct tabu_state *tabu, const struct pool_set *set) {
    bool *taken = malloc((size_t)tabu->matrix.items + 1);
    if (!taken)
        return NULL;
    memcpy(taken, tabu->relaxation.taken, tabu->matrix.items);
    for (uint32_t item = 0; item < tabu->planner->pool->items; item++)
        taken[tabu->planner->members[item]] = in_set(set, item);
    return taken;
}

static bool prepare(void *state, struct job *job, int64_t *bound, struct solution *start,
                    struct error *error) {
    const struct tabu_state *tabu = state;
    const struct matrix *matrix = &tabu->matrix;
    *bound = matrix->free_value + tabu->relaxation.bound;
    if (tabu->planner) {
        const struct pool *pool = tabu->planner->pool;
        *bound = tabu->planner->bound;
        job->kind = SEARCH_TABU;
        job->plan = pool;
        job->plan_size = pool->size;
        job->iteration_seconds = 5e-4 + 4e-5 * pool->rows;
    } else if (tabu->relaxation.value == 0) {
        int64_t unused;
        return greedy_solution(tabu->instance, start, matrix->incomplete ? bound : &unused, error);
    }
    start->value = matrix->free_value + tabu->relaxation.value;
    return matrix_select(matrix, tabu->instance, tabu->relaxation.taken, &start->selection, error);
}

static bool replay(const void *state, const struct epoch *epoch, uint64_t iteration,
                   struct solution *solution, struct error *error) {
    const struct tabu_state *tabu = state;
    const struct pool *pool = tabu->planner->pool;
    uint32_t arm = arm_of(epoch, iteration);
    struct finding finding =
        best_trajectory_function()(pool, epoch_arm(epoch, pool->rows, arm), iteration);
    struct pool_set set = found_set(tabu->planner, epoch, arm, &finding);
    bool *taken = flags_with(tabu, &set);
    solution->value = finding.value;
    bool ok = taken
                  ? matrix_select(&tabu->matrix, tabu->instance, taken, &solution->selection, error)
                  : out_of_memory(error);
    free(taken);
    return ok;
}

/* Leaves in `memory` what the first `count` epochs teach. False if memory runs out. */
static bool search_prefix(const struct planner *planner, uint64_t count, struct brake brake,
                          struct memory *memory) {
    memory_begin(memory, planner);
    struct memory planned[OPEN_EPOCHS] = {*memory, *memory};
    for (uint64_t number = 0; number < count; number++) {
        struct epoch *epoch = planner_plan(planner, &planned[number % OPEN_EPOCHS], number);
        if (!epoch)
            return false;
        struct outcome outcome;
        outcome_clear(&outcome, epoch);
        for (uint64_t i = epoch->span.first; i < epoch->span.end && !must_stop(brake); i++)
            tabu_run(planner->pool, epoch, (struct span){i, i + 1}, NO_TARGET, &outcome);
        memory_learn(memory, planner, epoch, &outcome);
        planned[number % OPEN_EPOCHS] = *memory;
        free(epoch);
    }
    return true;
}

static enum proof_end prove(const void *state, const struct proof *proof) {
    const struct tabu_state *tabu = state;
    struct memory memory;
    if (!search_prefix(tabu->planner, PREFIX_EPOCHS[proof->effort], proof->brake, &memory))
        return PROOF_OUT_OF_MEMORY;
    if (must_stop(proof->brake)) /* a proof from half a prefix need not have the usual items */
        return PROOF_STOPPED;
    bool *start = flags_with(tabu, &memory.elites[0].taken);
    proof->bounded(proof->context, tabu->planner->bound);
    enum proof_end end =
        start ? prove_by_branching(tabu->instance, &tabu->matrix, &tabu->relaxation, start, proof)
              : PROOF_OUT_OF_MEMORY;
    free(start);
    return end;
}

static const struct planner *planner_of(const void *state) {
    return ((const struct tabu_state *)state)->planner;
}

static void begin(const void *state, void *memory) {
    memory_begin(memory, planner_of(state));
}

static struct epoch *plan(const void *state, const void *memory, uint64_t number) {
    return planner_plan(planner_of(state), memory, number);
}

static void learn(const void *state, void *memory, const struct epoch *epoch,
                  const struct outcome *outcome) {
    memory_learn(memory, planner_of(state), epoch, outcome);
}

static bool is_sound(const void *state, const void *memory) {
    return !planner_of(state) || memory_is_sound(memory, planner_of(state));
}

static const struct learning learning = {begin, plan, learn, is_sound};

const struct strategy tabu_strategy = {METHOD_TABU, TABU_REVISION, TABU_REVISION,
                                       open_tabu,   prepare,       prove,
                                       replay,      close_tabu,    &learning};

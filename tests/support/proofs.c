#include "support/proofs.h"

#include "backends/gpu.h"
#include "backends/team.h"

#include <math.h>
#include <stdlib.h>

static void count_call(struct witness *witness) {
    if (witness->calls_left > 0 && --witness->calls_left == 0)
        atomic_store(&witness->pulled, true);
}

static void found(void *context, struct solution solution) {
    struct witness *witness = context;
    assert_packs(witness->instance, &solution.selection, solution.value);
    assert_true(solution.found && solution.value > witness->best.value);
    selection_free(&witness->best.selection);
    witness->best = solution;
    count_call(witness);
}

static void bounded(void *context, int64_t bound) {
    struct witness *witness = context;
    witness->bound = min_i64(witness->bound, max_i64(bound, witness->best.value));
}

static struct team *team(void *context) {
    return ((struct witness *)context)->team;
}

static int device(void *context) {
    count_call(context);
    return ((struct witness *)context)->device;
}

static void progressed(void *context, struct proof_progress progress) {
    assert_true(progress.done >= 0 && progress.done <= 1 && progress.seconds_left >= 0);
}

static void may_save(void *context, state_writer *write, const void *state) {
    struct witness *witness = context;
    if (!witness->saves || witness->save_count == MOST_SAVES)
        return;
    if (witness->save_count >= witness->unwritten_saves)
        write(state, &witness->saves[witness->save_count]);
    assert_false(witness->saves[witness->save_count++].out_of_memory);
}

void witness_open(struct witness *witness, const struct instance *instance, size_t memory_limit) {
    *witness =
        (struct witness){instance, .device = NO_DEVICE, .best.value = -1, .bound = INT64_MAX};
    witness->proof = (struct proof){EFFORT_FULL,
                                    {INFINITY, &witness->pulled},
                                    memory_limit,
                                    witness,
                                    found,
                                    bounded,
                                    team,
                                    device,
                                    .progressed = progressed,
                                    .may_save = may_save};
}

void witness_judge(struct witness *witness, enum proof_end end, int64_t optimum) {
    if (end == PROOF_COMPLETE)
        assert_int_equal(witness->best.value, optimum);
    assert_true(witness->best.value <= optimum && optimum <= witness->bound);
    selection_free(&witness->best.selection);
}

int64_t table_optimum(const struct instance *instance) {
    const struct constraint *constraint = &instance->constraints[0];
    int64_t *best = calloc((size_t)constraint->capacity + 1, sizeof *best);
    assert_non_null(best);
    for (uint32_t i = 0; i < instance->items; i++)
        for (int64_t room = constraint->capacity; room >= constraint->weights[i]; room--)
            best[room] =
                max_i64(best[room], best[room - constraint->weights[i]] + instance->values[i]);
    int64_t optimum = best[constraint->capacity];
    free(best);
    return optimum;
}

void assert_same_proof(const struct instance *instance, uint32_t threads,
                       const struct device_lists *gpu) {
    struct error error;
    struct team *members = threads > 1 ? team_open(threads, NULL, &error) : NULL;
    for (unsigned programme = USE_CORE; programme <= USE_TWO_LISTS; programme++) {
        struct witness witnesses[2];
        for (int i = 0; i < 2; i++) {
            witness_open(&witnesses[i], instance, (size_t)1 << 32);
            witnesses[i].team = i == 1 ? members : NULL;
            witnesses[i].device = i == 1 && gpu ? 0 : NO_DEVICE;
            assert_int_equal(prove_single(instance, (struct solution){0}, programme | USE_EAGERLY,
                                          gpu, &witnesses[i].proof),
                             PROOF_COMPLETE);
        }
        struct selection a = witnesses[0].best.selection, b = witnesses[1].best.selection;
        assert_int_equal(a.count, b.count);
        assert_memory_equal(a.items, b.items, a.count * sizeof *a.items);
        selection_free(&a);
        selection_free(&b);
    }
    team_close(members);
}

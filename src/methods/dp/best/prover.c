#include "methods/dp/best/prover.h"

#include "backends/gpu.h"
#include "core/arrays.h"
#include "methods/dp/best/listing.h"
#include "methods/dp/journal.h"
#include "methods/dp/prove.h"
#include "methods/exact/prover.h"
#include "presolve/knapsack.h"

/* Stands between the proof of the optimum, which works on bundles, and the caller. */
struct optimum_run {
    const struct proof *proof;
    struct single_row row;
    struct knapsack knapsack;
    int64_t *counts; /* of the best solution, in the plain model */
    bool lacks_memory;
};

static void found(void *context, struct solution packed) {
    struct optimum_run *run = context;
    struct selection plain = {0};
    struct solution solution;
    bool ok = knapsack_to_model(&run->knapsack, &packed.selection, &plain, &(struct error){0});
    memset(run->counts, 0, run->row.plain.items * sizeof *run->counts);
    for (uint32_t i = 0; i < plain.count; i++)
        run->counts[plain.items[i]] = selection_count(&plain, i);
    if (ok && solution_in_model(&run->row, run->counts, &solution))
        run->proof->found(run->proof->context, solution);
    else
        run->lacks_memory = true;
    selection_free(&plain);
    solution_free(&packed);
}

static void bounded(void *context, int64_t bound) {
    const struct optimum_run *run = context;
    if (!run->lacks_memory && !__builtin_add_overflow(bound, run->row.offset, &bound))
        run->proof->bounded(run->proof->context, bound);
}

static struct team *team(void *context) {
    const struct proof *proof = ((const struct optimum_run *)context)->proof;
    return proof->team(proof->context);
}

static int device(void *context) {
    const struct proof *proof = ((const struct optimum_run *)context)->proof;
    return proof->device(proof->context);
}

static void may_save(void *context, state_writer *write, const void *state) {
    const struct proof *proof = ((const struct optimum_run *)context)->proof;
    proof->may_save(proof->context, write, state);
}

/* The time that the optimum needs says little of the list's. */
static void progressed(void *context, struct proof_progress progress) {
    (void)context, (void)progress;
}

static enum proof_end prove_optimum(struct optimum_run *run) {
    const struct proof *outer = run->proof;
    struct proof inner = {outer->effort,
                          outer->brake,
                          outer->memory_limit,
                          run,
                          found,
                          bounded,
                          team,
                          device,
                          .wanted = 1,
                          .progressed = progressed,
                          .may_save = may_save,
                          .saved = outer->saved};
    enum proof_end end = PROOF_OUT_OF_MEMORY;
    if (knapsack_open(&run->knapsack, &run->row.plain, &(struct error){0}))
        end = prove_single(&run->knapsack.instance, (struct solution){0}, ALL_PROGRAMMES,
                           IF_CUDA(&lists_on_gpu), &inner);
    knapsack_close(&run->knapsack);
    return run->lacks_memory ? PROOF_OUT_OF_MEMORY : end;
}

bool suits_dp_listing(const struct model *model, uint32_t wanted) {
    struct single_row row;
    bool suits = single_row_open(&row, model, wanted);
    single_row_close(&row);
    return suits;
}

enum proof_end list_by_dp(const struct model *model, const struct proof *proof) {
    struct optimum_run run = {.proof = proof};
    enum proof_end end = PROOF_OUT_OF_MEMORY;
    if (single_row_open(&run.row, model, proof->wanted) && NEW_ARRAY(run.counts, model->items))
        end = prove_optimum(&run);
    if (end == PROOF_OUT_OF_MEMORY)
        end = PROOF_GAVE_UP;
    if (end == PROOF_COMPLETE)
        end = list_around(&run.row, run.counts, IF_CUDA(&lists_on_gpu), proof);
    free(run.counts);
    single_row_close(&run.row);
    return end;
}

static enum proof_end prove(const struct search *search, struct solution start,
                            const struct proof *proof) {
    bool has_given_up = proof->saved.left > 0 && proof->saved.words[0] != DP_STATE;
    enum proof_end end = has_given_up ? PROOF_GAVE_UP : list_by_dp(search->model, proof);
    if (end != PROOF_GAVE_UP || proof->effort == EFFORT_QUICK) {
        solution_free(&start);
        return end;
    }
    end = exact_prover.prove(search, start, proof);
    return end == PROOF_GAVE_UP ? PROOF_OUT_OF_MEMORY : end;
}

const struct prover dp_listing_prover = {.revision = 1, .leads = true, .prove = prove};

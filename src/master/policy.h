/* What a request comes to, once the instance is known: which method runs, with which limits, and
 * on what. */
#pragma once

#include "master/request.h"
#include "worker/worker.h"

struct policy {
    struct recipe recipe;
    bool searches, proves;
    bool paces_proof; /* by policy_proof_share */
    bool counts_work; /* of the proof, which must then know nothing of the search's timing */
    bool saves;       /* a checkpoint */
    bool expects_proof;
    uint32_t wanted; /* solutions, from 1 */
    enum effort effort;
    int64_t large_tree_work; /* as in a proof */
    uint64_t iterations;
    double deadline;
    double listing_seconds; /* after it, for filling a list that no proof has given */
    /* Till then a proof that reaches the target leaves the answer to the search, which repeats. */
    double proof_defers_until;
};

bool policy_choose(struct policy *policy, const struct model *model, const struct request *request,
                   struct error *error);

/** Refuses a run that only an unreachable target could end. */
bool policy_check_target(const struct policy *policy, const struct model *model,
                         const struct request *request, int64_t bound,
                         const struct warnings *warnings, struct error *error);

/** Whether all ranks run the pieces of a proof. One that leads has none, but may leave a list to
 * one that has. */
static inline bool deals_rounds(const struct policy *policy) {
    return policy->proves && (!policy->recipe.prover->leads || policy->wanted > 1);
}

/** What the ranks do, and when they start their GPUs. `threads` is over all ranks. */
struct worker_orders policy_orders(const struct policy *policy, const struct request *request,
                                   const struct search *search, const struct session *session,
                                   double threads);

/** Whether a proof that could use cards will last long enough to be worth their start. */
bool policy_starts_cards(const struct policy *policy, struct proof_progress progress);

/** The share of the hardware that goes to a proof beside the search. It has `used` so many seconds
 * of one thread, since it began `age` seconds ago. */
double policy_proof_share(const struct policy *policy, struct proof_progress progress, double used,
                          double age);

/** What a proof may allocate: the node's limit, less what its ranks hold already. */
size_t policy_proof_memory(const struct policy *policy, const struct search *search,
                           const struct session *session);

/** The seconds between checkpoints that take `cost` to write, unless some are `asked` for. The next
 * is `for_proof` if a proof has done more since the last. */
double policy_checkpoint_interval(double asked, double cost, bool for_proof);

/** The seconds until a proof next writes its state, if the last took `cost`. */
double policy_state_interval(double cost);

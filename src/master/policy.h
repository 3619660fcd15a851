/* What a request comes to, once the instance is known: which method runs, with which limits, and
 * on what. */
#pragma once

#include "master/request.h"
#include "worker/worker.h"

struct policy {
    struct recipe recipe;
    bool searches, proves;
    bool paces_proof; /* by policy_proof_share */
    enum effort effort;
    int64_t large_tree_work; /* as in a proof */
    uint64_t iterations;
    double deadline;
    /* Till then a proof that reaches the target leaves the answer to the search, which repeats. */
    double proof_defers_until;
};

bool policy_choose(struct policy *policy, const struct model *model, const struct request *request,
                   struct error *error);

/** Refuses a run that only an unreachable target could end. */
bool policy_check_target(const struct policy *policy, const struct model *model,
                         const struct request *request, int64_t bound,
                         const struct warnings *warnings, struct error *error);

/** When ranks should start their GPUs. `threads` is over all ranks. */
struct worker_orders policy_orders(const struct policy *policy, const struct request *request,
                                   enum backend_kind backend, const struct job *job,
                                   double threads);

/** The share of the job's processor time that goes to a branch and bound beside the search. It has
 * settled that share of its tree in `used` seconds, and the run has `left`. */
double policy_proof_share(const struct policy *policy, double settled, double used, double left);

/** What a proof may allocate: the node's limit, less what its ranks hold already. */
size_t policy_proof_memory(const struct policy *policy, const struct search *search,
                           const struct session *session);

/** The seconds between checkpoints that take `cost` to write, unless some are `asked` for. */
double policy_checkpoint_interval(double asked, double cost);

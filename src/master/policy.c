#include "master/policy.h"

#include "backends/cgroup.h"
#include "core/decimal.h"
#include "search/classic/classic.h"

#include <math.h>

static const double DEFAULT_SECONDS = 10;

/* What CUDA's start costs at worst, and how long a run of unknown length goes on without it. */
static const double CUDA_START_SECONDS = 1, CPU_TRIAL_SECONDS = 0.1;

/* Forecasts of a tree's size err by many orders of magnitude. So every proof has a trial, which
 * fits the default time on one core, and a forecast gets much leeway. */
static const double TRIAL_SECONDS = 3, FORECAST_LEEWAY = 30;
static const double PROMISING_SHARE = 0.5, TRIAL_SHARE = 1.0 / 3, HOPELESS_SHARE = 1.0 / 16;

/* About what one iteration of the tabu search costs, in a proof's units of work. */
static const double ITERATION_WORK = 5e5;

/* The rest of what the node grants is left to the system, MPI and CUDA. */
static const double SAFE_MEMORY_SHARE = 0.75;

/* What a rank needs beside the proof, for one item of one constraint and for itself. */
static const double MASTER_ITEM_BYTES = 110, WORKER_ITEM_BYTES = 60, RANK_BYTES = 16e6;

bool policy_choose(struct policy *policy, const struct instance *instance,
                   const struct request *request, struct error *error) {
    enum method method = request->method;
    bool several = instance->constraint_count > 1, has_target = request->target != NO_TARGET;
    if (several && method == METHOD_CLASSIC)
        return FAIL(
            error, ERROR_INPUT,
            "--method classic is for one constraint, and this instance has %u; use tabu or auto",
            instance->constraint_count);
    *policy = (struct policy){
        .strategy = several || method == METHOD_TABU ? &tabu_strategy : &classic_strategy,
        .searches = method != METHOD_EXACT,
        /* A count or a target asks tabu for a search that repeats, which a proof would cut short.
         */
        .tries_quick_proof = method != METHOD_CLASSIC &&
                             !(method == METHOD_TABU && (request->iterations || has_target)),
        .effort = method == METHOD_EXACT ? EFFORT_FULL : EFFORT_MODEST,
        .iterations = request->iterations ? request->iterations : UNLIMITED_ITERATIONS,
        .deadline = request->start + request->time_limit,
    };
    policy->proves = policy->tries_quick_proof && !(several && has_target && policy->searches);
    bool limited = request->iterations || isfinite(request->time_limit) || has_target;
    if (!limited && method == METHOD_CLASSIC)
        policy->iterations = CLASSIC_DEFAULT_ITERATIONS;
    else if (!limited && policy->searches)
        policy->deadline = clock_seconds() + DEFAULT_SECONDS;
    /* Under a count of iterations the proof's work is counted too, so that the run repeats. */
    if (method == METHOD_AUTO && several && request->iterations)
        policy->large_tree_work =
            (int64_t)fmin((double)request->iterations * ITERATION_WORK * TRIAL_SHARE, 0x1p62);
    else if (method == METHOD_AUTO && several)
        policy->paces_proof = true, policy->effort = EFFORT_FULL;
    return true;
}

double policy_proof_share(double settled, double used, double left) {
    if (used * (1 - settled) < FORECAST_LEEWAY * left * settled)
        return PROMISING_SHARE;
    return used < TRIAL_SECONDS ? TRIAL_SHARE : HOPELESS_SHARE;
}

bool policy_check_target(const struct policy *policy, const struct instance *instance,
                         const struct request *request, int64_t bound, struct error *error) {
    if (request->target == NO_TARGET || request->target <= bound)
        return true;
    char text[DECIMAL_TEXT_SIZE];
    decimal_format(bound, instance->value_scale.places, text);
    if (policy->searches && !request->iterations && !isfinite(policy->deadline))
        return FAIL(error, ERROR_INPUT,
                    "--target can never be reached, as no solution is worth more than %s; lower "
                    "it, or add --iterations or --time-limit",
                    text);
    warn_user(request->warnings, "--target cannot be reached: no solution is worth more than %s",
              text);
    return true;
}

struct worker_orders policy_orders(const struct policy *policy, const struct request *request,
                                   const struct job *job, double threads) {
    bool proof_uses_hardware = policy->proves && policy->strategy == &classic_strategy;
    struct worker_orders orders = {.gpu_timing = GPU_NEVER,
                                   .one_lane_only = request->schedule == SCHEDULE_STATIC,
                                   .searches = policy->searches,
                                   .master_proves = proof_uses_hardware};
    if (request->hardware.backend == BACKEND_CUDA)
        orders.gpu_timing = GPU_BEFORE_SEARCH;
    if (request->hardware.backend != BACKEND_AUTO || !(policy->searches || proof_uses_hardware))
        return orders;
    double time_left = policy->deadline - clock_seconds();
    double on_cpus = proof_uses_hardware
                         ? (double)INFINITY
                         : (double)policy->iterations * job->iteration_seconds / threads;
    bool may_end_early = request->target != NO_TARGET || policy->proves;
    if (fmin(on_cpus, time_left) < CUDA_START_SECONDS / 2)
        return orders;
    /* The first epochs of a method that learns are too small for a GPU, so CPUs run them meanwhile.
     */
    bool worth_waiting = !may_end_early && !policy->strategy->learning;
    if ((worth_waiting || (orders.one_lane_only && !proof_uses_hardware)) &&
        time_left > 3 * CUDA_START_SECONDS)
        orders.gpu_timing = GPU_BEFORE_SEARCH;
    else if (!orders.one_lane_only)
        orders.gpu_timing = GPU_DURING_SEARCH;
    orders.gpu_delay = may_end_early ? CPU_TRIAL_SECONDS : 0;
    return orders;
}

size_t policy_proof_memory(const struct request *request, const struct instance *instance,
                           uint32_t node_ranks) {
    double limit = request->memory_limit ? (double)request->memory_limit
                                         : SAFE_MEMORY_SHARE * usable_memory(SYSTEM_ROOT);
    double item_bytes =
        MASTER_ITEM_BYTES + 16.0 * (instance->constraint_count - 1) +
        (request->method == METHOD_EXACT ? 0 : WORKER_ITEM_BYTES * (node_ranks - 1));
    double held = instance->items * item_bytes + RANK_BYTES * node_ranks;
    return (size_t)fmin(fmax(limit - held, 0), 0x1p62);
}

/* Every two seconds, unless that would take over a two-hundredth of the time. */
double policy_checkpoint_interval(double asked, double cost) {
    return asked > 0 ? asked : fmax(2, fmin(200 * cost, 60));
}

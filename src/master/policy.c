#include "master/policy.h"

#include "core/decimal.h"

#include <math.h>

static const double DEFAULT_SECONDS = 10;

/* What CUDA's start costs at worst, and how long a run of unknown length goes on without it. */
static const double CUDA_START_SECONDS = 1, CPU_TRIAL_SECONDS = 0.1;

/* Forecasts of a tree's size err by many orders of magnitude. So every proof has a trial, which
 * fits the default time on one core, and a forecast gets much leeway. */
static const double TRIAL_SECONDS = 3, FORECAST_LEEWAY = 30;
static const double PROMISING_SHARE = 0.5, TRIAL_SHARE = 1.0 / 3, HOPELESS_SHARE = 1.0 / 16;
static const double SEARCHING_SHARE = 2.0 / 3;

/* A counted forecast is nearly right for the best value so far, but falls steeply as the search
 * improves that. So the search has a head start, and a proof that is far off has a trial. */
static const double HEAD_START_SECONDS = 0.1, FITTING_SHARE = 0.95, TRIAL_LEEWAY = 1000;
static const double TRIAL_PART_OF_RUN = 0.25;

/* What list_nearby takes for each solution, and the most of a run's time that is kept for it. */
static const double LISTING_SECONDS = 5e-5, LISTING_PART_OF_RUN = 0.25;

/* Of a core that the search shares with a proof. */
enum { NICENESS_FOR_A_THIRD = 3, NICENESS_FOR_A_FIFTEENTH = 12 };

/* About what one iteration of a search for several constraints costs, in a proof's units of work.
 */
static const double ITERATION_WORK = 5e5;

/* What a rank needs beside the proof, for one item of one constraint and for itself. */
static const double MASTER_ITEM_BYTES = 110, WORKER_ITEM_BYTES = 60, RANK_BYTES = 16e6;
static const double ENTRY_BYTES = 16;

bool policy_choose(struct policy *policy, const struct model *model, const struct request *request,
                   struct error *error) {
    struct recipe recipe;
    if (!method_recipe(request->method, model, request->form, &recipe, error))
        return false;
    adapt_recipe_to_list(request->method, model, request->best, &recipe);
    enum proof_role role = recipe.proof_role;
    bool repeats = request->iterations || request->target != NO_TARGET;
    *policy = (struct policy){
        .recipe = recipe,
        .searches = role != PROOF_ALONE,
        .proves = role != NO_PROOF && !(role == PROOF_IF_SMALL && repeats),
        .counts_work = request->iterations && role != PROOF_ALONE,
        .saves = request->checkpoint != NULL,
        .expects_proof = request->expects_proof,
        .wanted = max_u32(request->best, 1),
        .effort = role == PROOF_ALONE ? EFFORT_FULL : EFFORT_MODEST,
        .iterations = request->iterations ? request->iterations : UNLIMITED_ITERATIONS,
        .deadline = request->start + request->time_limit,
    };
    bool search_leads = policy->searches && !(recipe.prover && recipe.prover->leads);
    if (search_leads)
        policy->proof_defers_until =
            request->iterations ? (double)INFINITY : clock_seconds() + DEFAULT_SECONDS;
    bool limited = repeats || isfinite(request->time_limit);
    if (!limited && role == NO_PROOF && recipe.search->default_iterations)
        policy->iterations = recipe.search->default_iterations;
    else if (!limited && policy->searches)
        policy->deadline = clock_seconds() + DEFAULT_SECONDS;
    policy->listing_seconds =
        fmin(LISTING_SECONDS * (policy->wanted - 1),
             LISTING_PART_OF_RUN * fmax(policy->deadline - clock_seconds(), 0));
    policy->deadline -= policy->listing_seconds;
    /* Under a count of iterations the proof's work is counted too, so that the run repeats. */
    if (role == PROOF_BESIDE && search_leads && request->iterations) {
        policy->large_tree_work =
            (int64_t)fmin((double)request->iterations * ITERATION_WORK * TRIAL_SHARE, 0x1p62);
    } else if (role == PROOF_BESIDE && search_leads) {
        policy->paces_proof = true;
        policy->effort = EFFORT_FULL;
    }
    return true;
}

static double share_by_count(const struct policy *policy, double needed, double age) {
    double left = policy->deadline - clock_seconds();
    if (!isfinite(left))
        left = fmax(age, DEFAULT_SECONDS);
    if (needed < left)
        return age < HEAD_START_SECONDS ? PROMISING_SHARE : FITTING_SHARE;
    if (needed < FORECAST_LEEWAY * left)
        return PROMISING_SHARE;
    bool on_trial = needed < TRIAL_LEEWAY * left && age < TRIAL_PART_OF_RUN * (age + left);
    return on_trial ? TRIAL_SHARE : HOPELESS_SHARE;
}

/* Beside a search for general models, the tree earns its share by the solutions that it finds. */
static double share_of_tree(const struct policy *policy, double needed, double used) {
    if (!policy->recipe.search->wants_knapsack)
        return SEARCHING_SHARE;
    if (needed < FORECAST_LEEWAY * (policy->deadline - clock_seconds()))
        return PROMISING_SHARE;
    return used < TRIAL_SECONDS ? TRIAL_SHARE : HOPELESS_SHARE;
}

double policy_proof_share(const struct policy *policy, struct proof_progress progress, double used,
                          double age) {
    if (!policy->paces_proof)
        return PROMISING_SHARE;
    double share = progress.counted ? share_by_count(policy, progress.seconds_left, age)
                                    : share_of_tree(policy, progress.seconds_left, used);
    /* A search for any model may stay so far from the optimum that the forecast means little. */
    if (runs_on_cores_alone(policy->recipe.search))
        share = fmax(share, TRIAL_SHARE);
    /* The search gives a list no runners-up, so it cannot bring that proof within reach. */
    return policy->wanted > 1 ? fmax(share, PROMISING_SHARE) : share;
}

bool policy_starts_cards(const struct policy *policy, struct proof_progress progress) {
    return fmin(progress.seconds_left, policy->deadline - clock_seconds()) >=
           CUDA_START_SECONDS / 2;
}

bool policy_check_target(const struct policy *policy, const struct model *model,
                         const struct request *request, int64_t bound,
                         const struct warnings *warnings, struct error *error) {
    if (request->target == NO_TARGET || request->target <= bound)
        return true;
    const struct objective *objective = &model->objectives[0];
    const char *beyond = objective->minimised ? "less" : "more";
    char text[DECIMAL_TEXT_SIZE];
    decimal_format(in_own_sign(objective, bound), objective->scale.places, text);
    if (policy->searches && !request->iterations && !isfinite(policy->deadline))
        return FAIL(error, ERROR_INPUT,
                    "--target can never be reached, as no solution is worth %s than %s; %s "
                    "it, or add --iterations or --time-limit",
                    beyond, text, objective->minimised ? "raise" : "lower");
    warn_user(warnings, "--target cannot be reached: no solution is worth %s than %s", beyond,
              text);
    return true;
}

/* For the search, and for a proof that leads. */
static void time_cards(struct worker_orders *orders, const struct policy *policy,
                       const struct request *request, enum backend_kind backend,
                       double iteration_seconds) {
    if (runs_on_cores_alone(policy->recipe.search))
        return;
    if (backend == BACKEND_CUDA)
        orders->gpu_timing = GPU_BEFORE_SEARCH;
    if (backend != BACKEND_AUTO || !(policy->searches || orders->master_proves))
        return;
    double time_left = policy->deadline - clock_seconds();
    double on_cpus =
        orders->master_proves ? (double)INFINITY : (double)policy->iterations * iteration_seconds;
    bool may_end_early = request->target != NO_TARGET || request->stops_at_gap || policy->proves;
    if (fmin(on_cpus, time_left) < CUDA_START_SECONDS / 2)
        return;
    /* The first epochs of a method that learns are too small for a GPU, so CPUs run them meanwhile.
     */
    bool worth_waiting = !may_end_early && !policy->recipe.search->learning;
    if ((worth_waiting || (orders->one_lane_only && !orders->master_proves)) &&
        time_left > 3 * CUDA_START_SECONDS)
        orders->gpu_timing = GPU_BEFORE_SEARCH;
    else if (!orders->one_lane_only)
        orders->gpu_timing = GPU_DURING_SEARCH;
    orders->gpu_delay = may_end_early ? CPU_TRIAL_SECONDS : 0;
}

/* Beyond its first row. */
static double row_bytes(const struct search *search) {
    const struct instance *instance = search->instance;
    if (instance)
        return ENTRY_BYTES * instance->items * (instance->constraint_count - 1);
    double entries = 0;
    for (uint32_t row = 0; row < search->model->row_count; row++)
        entries += search->model->rows[row].size;
    return ENTRY_BYTES * entries;
}

/* What a node's ranks hold already. */
static double held_bytes(const struct policy *policy, const struct search *search,
                         uint32_t node_ranks) {
    uint32_t items = search->instance ? search->instance->items : search->model->items;
    double item_bytes =
        MASTER_ITEM_BYTES + (policy->searches ? WORKER_ITEM_BYTES * (node_ranks - 1) : 0);
    return items * item_bytes + row_bytes(search) + RANK_BYTES * node_ranks;
}

struct worker_orders policy_orders(const struct policy *policy, const struct request *request,
                                   const struct search *search, const struct session *session,
                                   double threads) {
    enum backend_kind backend = session->options.hardware.backend;
    struct worker_orders orders = {.gpu_timing = GPU_NEVER,
                                   .one_lane_only = request->schedule == SCHEDULE_STATIC,
                                   .searches = policy->searches,
                                   .runs_pieces = deals_rounds(policy),
                                   .held_bytes =
                                       held_bytes(policy, search, session->comm->node_size),
                                   .master_proves = policy->proves && policy->recipe.prover->leads};
    if (orders.master_proves)
        orders.master_niceness = NICENESS_FOR_A_FIFTEENTH;
    else if (policy->paces_proof && !search->method->wants_knapsack)
        orders.master_niceness = NICENESS_FOR_A_THIRD;
    time_cards(&orders, policy, request, backend, search->job.iteration_seconds / threads);
    orders.card_searches = policy->searches && orders.gpu_timing != GPU_NEVER;
    if (orders.gpu_timing != GPU_NEVER || !orders.runs_pieces)
        return orders;
    if (backend == BACKEND_CUDA)
        orders.gpu_timing = GPU_BEFORE_SEARCH;
    else if (backend == BACKEND_AUTO)
        orders.gpu_timing = GPU_ON_DEMAND;
    orders.gpu_delay = CPU_TRIAL_SECONDS;
    return orders;
}

size_t policy_proof_memory(const struct policy *policy, const struct search *search,
                           const struct session *session) {
    double held = held_bytes(policy, search, session->comm->node_size);
    double copies = policy->wanted > 1 ? 2 : 1; /* the ledger keeps a list too */
    return (size_t)fmin(fmax(session_memory(session) - held, 0) / copies, 0x1p62);
}

/* Every two seconds, unless that would take over a two-hundredth of the time. A proof's work may
 * take a twentieth, or up to a fifth where that would lose more than seconds. */
double policy_checkpoint_interval(double asked, double cost, bool for_proof) {
    double interval = for_proof ? fmin(20 * cost, 2 + 5 * cost) : fmin(200 * cost, 60);
    return asked > 0 ? asked : fmax(2, interval);
}

double policy_state_interval(double cost) {
    return fmin(50 * cost, 1 + 5 * cost);
}

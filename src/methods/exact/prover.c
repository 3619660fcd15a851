/* The proof for any model: the join or the tree. Each has its own way to settle ties, so the choice
 * rests on counted work alone, and never on the clock or the hardware. */
#include "methods/exact/prover.h"

#include "methods/exact/enumeration.h"
#include "methods/join/join.h"
#include "methods/mip/conflict.h"
#include "methods/mip/prover.h"
#include "methods/nearby/nearby.h"
#include "presolve/finish.h"

static const double WORK_PER_SECOND = 1e9;

/* The join is chosen if it is sure to be short, or for even weights unless the tree is well under
 * way. Where weights are uneven, most of the join's queries break a rule that a tree would never
 * pass. So they do with large quantities, as many copies of an item are like one heavy item. */
static const double SHORT_JOIN = 10, EVEN = 0.6, FEW_COPIES = 8, WELL_UNDER_WAY = 0.05;
enum { MOST_ROWS = 32 };

/* The tree goes first, for a part of what the join would take, but no longer than these. */
static const double OPENING_PART = 1.0 / 16, EVEN_OPENING = 0.1, UNEVEN_OPENING = 0.3;

/* What a knapsack's proof may take however few iterations its search has: any join, and a tree with
 * few items. */
static const double SMALL_PROOF = 3;
enum { FEW_ITEMS = 110 };

static const double ENUMERATION_SECONDS = 0.01;

static const double RELAXATION_SECONDS = 2e-6; /* for each weight, over the join's first planes */

struct exact_run {
    const struct search *search;
    struct solution start; /* or none */
    struct shortlist *list;
    const struct proof *proof;
    struct join *join; /* or NULL */
    double settled;    /* of the tree */
};

/* In nominal seconds, as are the others here. */
static double allowance(const struct exact_run *run, bool is_small) {
    int64_t work = tree_work_for(run->search->model, run->proof);
    double seconds = work == INT64_MAX ? (double)INFINITY : (double)work / WORK_PER_SECOND;
    return is_small && run->search->instance && run->proof->effort == EFFORT_MODEST
               ? fmax(seconds, SMALL_PROOF)
               : seconds;
}

static enum proof_end tree_within(struct exact_run *run, double seconds) {
    int64_t work = isinf(seconds) ? INT64_MAX : (int64_t)fmin(seconds * WORK_PER_SECOND, 0x1p62);
    return prove_by_tree(run->search, run->list, run->proof, work, &run->settled);
}

static enum proof_end tree_alone(struct exact_run *run) {
    return tree_within(run, allowance(run, run->search->model->items <= FEW_ITEMS));
}

/* Empties the list but for the start. False if memory runs out. */
static bool reset_list(struct exact_run *run) {
    struct solution copy = {0};
    shortlist_free(run->list);
    return keep_better_copy(&copy, &run->start, &(struct error){0}) &&
           (!copy.found || shortlist_offer(run->list, copy, 0));
}

/* What a join has found when it gives up depends on the hardware, so the tree must not see it. */
static enum proof_end join_or_else_tree(struct exact_run *run) {
    enum proof_end end = join_prove(run->join);
    if (end != PROOF_GAVE_UP || !has_small_sums(run->search->model))
        return end;
    return reset_list(run) ? tree_alone(run) : PROOF_OUT_OF_MEMORY;
}

static enum proof_end join_within(struct exact_run *run, double seconds) {
    return isinf(seconds) || join_takes_at_most(run->join, seconds) ? join_or_else_tree(run)
                                                                    : PROOF_GAVE_UP;
}

/* Only a full list tells the join how far down it must go, and so how long it will take. */
static bool fill_list(struct exact_run *run) {
    struct budget budget = {.limit = (int64_t)(EVEN_OPENING * WORK_PER_SECOND),
                            .brake = run->proof->brake};
    if (run->list->wanted > 1 && run->list->count > 0)
        search_nearby(run->search->model, run->list, INT64_MAX, &budget);
    return !budget.out_of_memory;
}

static enum proof_end open_and_choose(struct exact_run *run) {
    bool is_even = join_mean_quantity(run->join) <= FEW_COPIES && join_evenness(run->join) >= EVEN;
    double longest = fmin(is_even ? EVEN_OPENING : UNEVEN_OPENING, allowance(run, true));
    double opening = OPENING_PART * join_seconds_for_best(run->join, longest / OPENING_PART);
    enum proof_end end = tree_within(run, fmin(opening, longest));
    if (end != PROOF_GAVE_UP)
        return end;
    bool suits = (is_even && run->settled < WELL_UNDER_WAY && join_can_begin(run->join)) ||
                 join_seconds_for_best(run->join, SHORT_JOIN) <= SHORT_JOIN;
    if (must_stop(run->proof->brake))
        return PROOF_STOPPED;
    if (!suits)
        return tree_alone(run);
    return fill_list(run) ? join_within(run, allowance(run, true)) : PROOF_OUT_OF_MEMORY;
}

/* False if memory runs out. */
static bool open_join(struct exact_run *run) {
    const char *obstacle;
    run->join = join_open(run->search->model, run->list, run->proof, &obstacle);
    return run->join ? join_setup_bytes(run->join) <= run->proof->memory_limit : obstacle != NULL;
}

static bool can_afford_relaxations(const struct exact_run *run) {
    const struct model *model = run->search->model;
    return RELAXATION_SECONDS * model->items * min_u32(model->row_count, MOST_ROWS) <=
           allowance(run, true);
}

static enum proof_end prove_quickly(struct exact_run *run) {
    struct budget budget = {.limit = (int64_t)(ENUMERATION_SECONDS * WORK_PER_SECOND),
                            .brake = run->proof->brake};
    if (run->list->wanted > 1 || !prove_by_enumeration(run->search->model, &run->start, &budget))
        return tree_alone(run);
    return reset_list(run) ? PROOF_COMPLETE : PROOF_OUT_OF_MEMORY;
}

static enum proof_end prove_by_either(struct exact_run *run) {
    struct word_cursor saved = run->proof->saved;
    bool tree_can = has_small_sums(run->search->model);
    if (run->proof->effort == EFFORT_QUICK)
        return tree_can ? prove_quickly(run) : PROOF_GAVE_UP;
    if (tree_can && next_word(&saved) == TREE_STATE)
        return tree_alone(run);
    if (can_afford_relaxations(run) && !open_join(run))
        return PROOF_OUT_OF_MEMORY;
    if (!run->join)
        return tree_can ? tree_alone(run) : PROOF_GAVE_UP;
    if (is_join_state(run->proof->saved))
        return join_or_else_tree(run);
    if (!tree_can)
        return join_within(run, allowance(run, true));
    return join_rows(run->join) <= MOST_ROWS ? open_and_choose(run) : tree_alone(run);
}

static enum proof_end prove_by_join(struct exact_run *run) {
    if (run->proof->effort == EFFORT_QUICK)
        return PROOF_GAVE_UP;
    return open_join(run) && run->join ? join_prove(run->join) : PROOF_OUT_OF_MEMORY;
}

static bool join_accepts(const struct model *model, struct error *error) {
    const char *obstacle;
    struct join *join = join_open(model, NULL, &(struct proof){.brake = NO_BRAKE}, &obstacle);
    bool ok = join || (obstacle ? FAIL(error, ERROR_INPUT,
                                       "--method join cannot take %s; use auto or exact", obstacle)
                                : out_of_memory(error));
    join_close(join);
    return ok;
}

static enum proof_end prove_with(enum proof_end (*prove)(struct exact_run *),
                                 const struct search *search, struct solution start,
                                 const struct proof *proof) {
    struct shortlist list = {.wanted = proof->wanted};
    struct exact_run run = {search, start, &list, proof, NULL, 0};
    enum proof_end end = reset_list(&run) ? prove(&run) : PROOF_OUT_OF_MEMORY;
    solution_free(&run.start);
    join_close(run.join);
    if (end == PROOF_COMPLETE && list.count > 0 && !tell_found(proof, &list.entries->solution))
        end = PROOF_OUT_OF_MEMORY;
    if (end == PROOF_COMPLETE && list.wanted > 1)
        proof->listed(proof->context, list);
    else
        shortlist_free(&list);
    return end;
}

static enum proof_end prove_either(const struct search *search, struct solution start,
                                   const struct proof *proof) {
    return prove_with(prove_by_either, search, start, proof);
}

static enum proof_end prove_join(const struct search *search, struct solution start,
                                 const struct proof *proof) {
    return prove_with(prove_by_join, search, start, proof);
}

static enum proof_end prove_tree(const struct search *search, struct solution start,
                                 const struct proof *proof) {
    return prove_with(tree_alone, search, start, proof);
}

const struct prover exact_prover = {
    .revision = 2, .prove = prove_either, .find_conflict = find_clashing_rows};
const struct prover join_prover = {.revision = 1, .accepts = join_accepts, .prove = prove_join};
const struct prover mip_prover = {
    .revision = 1, .prove = prove_tree, .find_conflict = find_clashing_rows};

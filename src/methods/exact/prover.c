/* The proof for any model: the join or the tree. Each has its own way to settle ties, so the choice
 * rests on counted work alone, and never on the clock or the hardware. */
#include "methods/exact/prover.h"

#include "methods/join/join.h"
#include "methods/mip/conflict.h"
#include "methods/mip/prover.h"
#include "presolve/finish.h"

static const double WORK_PER_SECOND = 1e9;

/* The tree goes first, for a part of what the join would take, but no longer than this. */
static const double OPENING_PART = 1.0 / 16, LONGEST_OPENING = 0.3;

/* The join is chosen if it is sure to be short, or for even weights unless the tree is well under
 * way. Where weights are uneven, most of the join's queries break a rule that a tree would never
 * pass. */
static const double SHORT_JOIN = 10, EVEN = 0.6, WELL_UNDER_WAY = 0.05;
enum { MOST_ROWS = 32 };

/* The nominal seconds that a proof may take. */
static double allowance(const struct model *model, const struct proof *proof) {
    int64_t work = tree_work_for(model, proof);
    return work == INT64_MAX ? (double)INFINITY : (double)work / WORK_PER_SECOND;
}

static enum proof_end join_within(struct join *join, struct join_outlook outlook, double seconds) {
    return outlook.seconds <= seconds ? join_prove(join) : PROOF_GAVE_UP;
}

static enum proof_end open_and_choose(const struct search *search, struct shortlist *list,
                                      const struct proof *proof, struct join *join) {
    double settled, seconds = allowance(search->model, proof);
    struct join_outlook outlook = join_outlook(join);
    double opening = fmin(fmin(OPENING_PART * outlook.seconds_for_best, LONGEST_OPENING), seconds);
    enum proof_end end =
        prove_by_tree(search, list, proof, (int64_t)(opening * WORK_PER_SECOND), &settled);
    if (end != PROOF_GAVE_UP)
        return end;
    outlook = join_outlook(join);
    if (must_stop(proof->brake))
        return PROOF_STOPPED;
    if (outlook.seconds_for_best <= SHORT_JOIN ||
        (outlook.evenness >= EVEN && outlook.can_begin && settled < WELL_UNDER_WAY))
        return join_within(join, outlook, seconds);
    return prove_by_tree(search, list, proof, tree_work_for(search->model, proof), &settled);
}

static enum proof_end prove_by_either(const struct search *search, struct shortlist *list,
                                      const struct proof *proof) {
    const struct model *model = search->model;
    uint64_t saved = next_word(&(struct word_cursor){proof->saved.words, proof->saved.left, false});
    bool tree_can = has_small_sums(model);
    const char *obstacle = "";
    struct join *join = tree_can && (proof->effort == EFFORT_QUICK || saved == TREE_STATE)
                            ? NULL
                            : join_open(model, list, proof, &obstacle);
    enum proof_end end = obstacle ? PROOF_GAVE_UP : PROOF_OUT_OF_MEMORY;
    double settled;
    if (join && is_join_state(proof->saved))
        end = join_prove(join);
    else if (join && !tree_can)
        end = join_within(join, join_outlook(join), allowance(model, proof));
    else if (join && join_rows(join) <= MOST_ROWS)
        end = open_and_choose(search, list, proof, join);
    else if (tree_can && (join || obstacle))
        end = prove_by_tree(search, list, proof, tree_work_for(model, proof), &settled);
    join_close(join);
    return end;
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

static enum proof_end prove_by_join(const struct search *search, struct shortlist *list,
                                    const struct proof *proof) {
    const char *obstacle;
    if (proof->effort == EFFORT_QUICK)
        return PROOF_GAVE_UP;
    struct join *join = join_open(search->model, list, proof, &obstacle);
    enum proof_end end = join ? join_prove(join) : obstacle ? PROOF_GAVE_UP : PROOF_OUT_OF_MEMORY;
    join_close(join);
    return end;
}

static enum proof_end
prove_with(enum proof_end (*prove)(const struct search *, struct shortlist *, const struct proof *),
           const struct search *search, struct solution start, const struct proof *proof) {
    struct shortlist list = {.wanted = proof->wanted};
    if (start.found && !shortlist_offer(&list, start, 0))
        return PROOF_OUT_OF_MEMORY;
    enum proof_end end = prove(search, &list, proof);
    struct solution best = {0};
    if (end == PROOF_COMPLETE && list.count > 0 &&
        !keep_better_copy(&best, &list.entries[0].solution, &(struct error){0}))
        end = PROOF_OUT_OF_MEMORY;
    if (best.found)
        proof->found(proof->context, best);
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

const struct prover exact_prover = {
    .revision = 2, .prove = prove_either, .find_conflict = find_clashing_rows};
const struct prover join_prover = {.revision = 1, .accepts = join_accepts, .prove = prove_join};

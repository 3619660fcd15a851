#include "methods/mip/rounds.h"

#include "core/hash.h"
#include "methods/mip/dealing.h"
#include "methods/mip/forecast.h"
#include "methods/mip/subtrees.h"
#include "methods/tree/branch_and_cut.h"
#include "methods/tree/subtree.h"

/* A survey is a few passes over the open nodes, so it waits for this much work for each. */
enum { WORK_PER_SURVEYED_NODE = 20000 };

/* Nodes are taken by the value that they promise, so a few with high bounds could hold up the
 * tree's bound for long. Each survey brings so many of those to the front. */
enum { PROMOTED_NODES = 32 };

struct long_tree {
    struct node_dealer dealer;
    int64_t next_survey; /* in the work of its rounds */
    int64_t priced_for;  /* the best value at which the root was last narrowed */
    size_t root_bytes;
};

static uint64_t hash_of_items(const struct reduction *reduction) {
    uint64_t hash = 0;
    for (uint32_t item = 0; item < reduction->program.size.items; item++)
        hash = hash_mix(hash, reduction->origins[item]);
    for (uint32_t item = 0; item < reduction->source_items; item++)
        hash = hash_mix(hash, (uint64_t)reduction->base[item]);
    return hash;
}

static void write_state(const void *state, struct word_list *words) {
    const struct long_tree *self = state;
    const struct mip_run *run = self->dealer.run;
    const struct solver_stage *stage = self->dealer.stage;
    struct branch_tree *tree = self->dealer.tree;
    add_run_words(words, run);
    add_words(words, run->long_solve.route.words, run->long_solve.route.count);
    add_word(words, hash_of_items(&stage->reduction));
    add_solver_words(words, stage->solver);
    add_words(words, &self->dealer.sizing, WORDS_IN(self->dealer.sizing));
    add_words(words, (int64_t[]){self->next_survey, self->priced_for}, 2);
    add_words(words, (uint64_t[]){run->nodes, tree->visited, bits_of_double(tree->settled)}, 3);
    add_search_words(words, &run->search);
    add_cost_words(words, &tree->brancher);
    add_frontier_words(words, &tree->frontier, stage->program, 1);
}

static bool read_state(struct word_cursor *cursor, struct long_tree *self) {
    struct mip_run *run = self->dealer.run;
    const struct solver_stage *stage = self->dealer.stage;
    struct branch_tree *tree = self->dealer.tree;
    struct round_sizing *sizing = &self->dealer.sizing;
    if (next_word(cursor) != hash_of_items(&stage->reduction) ||
        !read_solver_words(cursor, stage->solver) || cursor->left < WORDS_IN(*sizing))
        return false;
    memcpy(sizing, next_words(cursor, WORDS_IN(*sizing)), sizeof *sizing);
    self->next_survey = (int64_t)next_word(cursor);
    self->priced_for = (int64_t)next_word(cursor);
    run->nodes = next_word(cursor);
    tree->visited = next_word(cursor);
    tree->settled = double_of_bits(next_word(cursor));
    tree->frontier.open_count = 0;
    return sizing_is_sound(sizing, run->budget.used) && read_search_words(cursor, &run->search) &&
           read_cost_words(cursor, &tree->brancher) &&
           read_node_words(cursor, &tree->frontier, stage->program, (struct word_cursor){0}) &&
           cursor->left == 0;
}

static bool resume(struct long_tree *self) {
    struct mip_run *run = self->dealer.run;
    if (!made_sense(self->dealer.stage, read_state(&run->long_solve.saved, self)))
        return false;
    run->long_solve.resuming = false;
    take_best_elite(run); /* which may have risen while a part had its turn */
    return true;
}

/* It sees the root just as a piece does, and so also learns what a piece's set-up costs. */
static enum stage_end price_root(struct long_tree *self) {
    struct solver_stage *stage = self->dealer.stage;
    struct word_cursor words = root_in_plan(self->dealer.plan.words);
    struct subtree_root root;
    int64_t before = stage->budget->used;
    enum stage_end end = STAGE_GOES_ON;
    if (!subtree_root_open(&root, &words, needed_value(stage), stage->budget))
        end = STAGE_UNFINISHED;
    else if (root.settled)
        end = STAGE_SOLVED;
    else if (is_time_to_restart(stage, self->dealer.tree, &root.solver->domain))
        end = shrink_to(stage, &root.solver->domain);
    node_solver_close(root.solver);
    self->priced_for = stage->solver->best;
    self->dealer.sizing.setup_work = stage->budget->used - before;
    return end;
}

static void survey(struct long_tree *self) {
    struct solver_stage *stage = self->dealer.stage;
    struct frontier *frontier = &self->dealer.tree->frontier;
    frontier_prune(frontier, needed_value(stage));
    if (!tighten_bound(stage, frontier_bound(frontier)))
        attend_caller(stage, false);
    if (frontier->open_count <= self->dealer.run->sizes.most_open)
        frontier_promote(frontier, PROMOTED_NODES);
    self->next_survey =
        self->dealer.sizing.work + WORK_PER_SURVEYED_NODE * (int64_t)frontier->open_count;
}

/* It ends with a state that can be saved, and does nothing to one that has just been read. */
static enum stage_end take_stock(struct long_tree *self) {
    struct solver_stage *stage = self->dealer.stage;
    struct mip_run *run = self->dealer.run;
    const struct frontier *frontier = &self->dealer.tree->frontier;
    stage->solver->bytes = self->root_bytes + frontier_bytes(frontier);
    attend_caller(stage, false);
    shortlist_settle(run->list); /* as a list that is read back is */
    if (run->lists)
        run->solver.best = value_to_beat(&run->pass);
    if (self->dealer.sizing.work >= self->next_survey)
        survey(self);
    if (frontier->open_count == 0 || stage->solver->bound < needed_value(stage))
        return STAGE_SOLVED;
    enum stage_end end = self->priced_for != stage->solver->best ? price_root(self) : STAGE_GOES_ON;
    allocated(&run->budget, !run->long_solve.route.out_of_memory);
    return is_interrupted(&run->budget) ? STAGE_UNFINISHED : end;
}

static void tell_progress(const struct node_dealer *dealer) {
    struct mip_run *run = dealer->run;
    double nodes =
        forecast_nodes(dealer->tree, needed_value(dealer->stage) - dealer->stage->value_step);
    double used = (double)run->budget.used, left = nodes * work_per_node(dealer);
    struct proof_progress progress = {"mip", used / (used + left),
                                      left * dealer->seconds / dealer->timed_work,
                                      .nodes = run->nodes};
    run->solver.settled = progress.done;
    run->proof->progressed(run->proof->context, progress);
}

static enum stage_end run_rounds(struct long_tree *self) {
    struct mip_run *run = self->dealer.run;
    enum stage_end end;
    while ((end = take_stock(self)) == STAGE_GOES_ON) {
        if (self->dealer.timed_work > 0)
            tell_progress(&self->dealer);
        run->proof->may_save(run->proof->context, write_state, self);
        if (is_spent(&run->budget) || !deal_round(&self->dealer))
            return STAGE_UNFINISHED;
    }
    return end;
}

enum stage_end branch_in_rounds(struct solver_stage *stage, struct branch_tree *tree) {
    struct mip_run *run = stage->solver->long_solve->context;
    struct long_tree self = {.priced_for = INT64_MAX, .root_bytes = stage->solver->bytes};
    run->nodes += tree->visited;
    bool ok = !is_interrupted(stage->budget) && node_dealer_open(&self.dealer, run, stage, tree) &&
              (!run->long_solve.resuming || resume(&self));
    enum stage_end end = ok ? run_rounds(&self) : STAGE_UNFINISHED;
    node_dealer_close(&self.dealer);
    return end;
}

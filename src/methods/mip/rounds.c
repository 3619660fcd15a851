#include "methods/mip/rounds.h"

#include "core/hash.h"
#include "methods/mip/forecast.h"
#include "methods/mip/subtrees.h"
#include "methods/tree/branch_and_cut.h"
#include "methods/tree/subtree.h"

/* A round works with an old best value, so it does only a part of the work so far. At first it may
 * do more, to have several pieces for each of 16 cores. */
enum { ROUND_PART = 16, EARLY_ROUND_PART = 3 };
enum { FEWEST_PIECES = 16, USUAL_PIECES = 64, MOST_PIECES = 4096 };

/* A piece grows from the first of these parts of the opening to the second. */
enum { SHORTEST_PIECE_PART = 160, LONGEST_PIECE_PART = 16 };

/* One piece in so many makes short dives. Each of its nodes leaves another open, which the master
 * must then handle. */
enum { SHORT_DIVES_EVERY = 4 };

/* A survey is a pass over the open nodes, so it waits for this much work for each. */
enum { WORK_PER_SURVEYED_NODE = 20000 };

enum { MOST_DEALT = 1 << 14 }; /* nodes for one piece */

/* What passes from one round to the next, beside the tree. */
struct round_state {
    int64_t work; /* of this tree's rounds */
    int64_t next_survey;
    int64_t priced_for; /* the best value at which the root was last narrowed */
    int64_t setup_work;
    uint64_t hands[2]; /* the nodes for a piece with short dives, and for any other */
};

struct rounds {
    struct mip_run *run;
    struct solver_stage *stage;
    struct branch_tree *tree;
    struct round_state state;
    size_t root_bytes;
    double timed_work, seconds;
    struct word_list plan;
    /* The round at hand. */
    struct round round;
    uint64_t subtrees;
    struct word_list orders, records;
    struct word_list dealt_nodes; /* those on the paths that each subtree got */
    size_t dealt_starts[MOST_PIECES + 1];
    struct heap_entry *hands;
    struct word_cursor *findings;
    size_t hand_room, finding_room;
};

static uint64_t hash_of_items(const struct reduction *reduction) {
    uint64_t hash = 0;
    for (uint32_t item = 0; item < reduction->program.size.items; item++)
        hash = hash_mix(hash, reduction->origins[item]);
    for (uint32_t item = 0; item < reduction->source_items; item++)
        hash = hash_mix(hash, (uint64_t)reduction->base[item]);
    return hash;
}

static void write_state(const void *context, struct word_list *words) {
    const struct rounds *rounds = context;
    const struct mip_run *run = rounds->run;
    struct branch_tree *tree = rounds->tree;
    add_run_words(words, run);
    add_words(words, run->long_solve.route.words, run->long_solve.route.count);
    add_word(words, hash_of_items(&rounds->stage->reduction));
    add_solver_words(words, rounds->stage->solver);
    add_words(words, &rounds->state, WORDS_IN(rounds->state));
    add_words(words, (uint64_t[]){run->nodes, tree->visited, bits_of_double(tree->settled)}, 3);
    add_search_words(words, &run->search);
    add_cost_words(words, &tree->brancher);
    add_frontier_words(words, &tree->frontier, rounds->stage->program, 1);
}

static bool read_state(struct word_cursor *cursor, struct rounds *rounds) {
    struct mip_run *run = rounds->run;
    struct branch_tree *tree = rounds->tree;
    struct round_state *state = &rounds->state;
    if (next_word(cursor) != hash_of_items(&rounds->stage->reduction) ||
        !read_solver_words(cursor, rounds->stage->solver) || cursor->left < WORDS_IN(*state))
        return false;
    memcpy(state, next_words(cursor, WORDS_IN(*state)), sizeof *state);
    run->nodes = next_word(cursor);
    tree->visited = next_word(cursor);
    tree->settled = double_of_bits(next_word(cursor));
    tree->frontier.open_count = 0;
    return state->work >= 0 && state->work <= run->budget.used && state->setup_work >= 0 &&
           state->setup_work <= min_i64(run->budget.used, INT64_MAX >> 24) &&
           state->hands[0] - 1 < MOST_DEALT && state->hands[1] - 1 < MOST_DEALT &&
           read_search_words(cursor, &run->search) && read_cost_words(cursor, &tree->brancher) &&
           read_node_words(cursor, &tree->frontier, rounds->stage->program,
                           (struct word_cursor){0}) &&
           cursor->left == 0;
}

static bool resume(struct rounds *rounds) {
    struct mip_run *run = rounds->run;
    if (!made_sense(rounds->stage, read_state(&run->long_solve.saved, rounds)))
        return false;
    run->long_solve.resuming = false;
    take_best_elite(run); /* which may have risen while a part had its turn */
    return true;
}

static bool make_plan(struct rounds *rounds) {
    const struct prepared_model *prepared = rounds->run->search.prepared;
    const struct proof *proof = rounds->run->proof;
    struct word_list *plan = &rounds->plan;
    add_word(plan, 0);
    add_root_words(plan, rounds->tree);
    if (!allocated(&rounds->run->budget, !plan->out_of_memory))
        return false;
    plan->words[0] = plan->count - 1;
    if (prepared)
        add_words(plan, prepared->block, prepared->bytes / sizeof(uint64_t));
    rounds->round = (struct round){SUBTREES, proof->new_plan_number(proof->context),
                                   .plan = {plan->words, plan->count * sizeof(uint64_t)}};
    return allocated(&rounds->run->budget, !plan->out_of_memory);
}

/* It sees the root just as a piece does. */
static enum stage_end price_root(struct rounds *rounds) {
    struct solver_stage *stage = rounds->stage;
    struct word_cursor words = {rounds->plan.words + 1, .left = rounds->plan.words[0]};
    struct subtree_root root;
    int64_t before = stage->budget->used;
    enum stage_end end = STAGE_GOES_ON;
    if (!subtree_root_open(&root, &words, needed_value(stage), stage->budget))
        end = STAGE_UNFINISHED;
    else if (root.settled)
        end = STAGE_SOLVED;
    else if (is_time_to_restart(stage, rounds->tree, &root.solver->domain))
        end = shrink_to(stage, &root.solver->domain);
    node_solver_close(root.solver);
    rounds->state.priced_for = stage->solver->best;
    rounds->state.setup_work = stage->budget->used - before;
    return end;
}

static void survey(struct rounds *rounds) {
    struct frontier *frontier = &rounds->tree->frontier;
    frontier_prune(frontier, needed_value(rounds->stage));
    if (!tighten_bound(rounds->stage, frontier_bound(frontier)))
        attend_caller(rounds->stage, false);
    rounds->state.next_survey =
        rounds->state.work + WORK_PER_SURVEYED_NODE * (int64_t)frontier->open_count;
}

static void tell_progress(struct rounds *rounds) {
    struct mip_run *run = rounds->run;
    const struct branch_tree *tree = rounds->tree;
    double nodes = forecast_nodes(tree, needed_value(rounds->stage) - rounds->stage->value_step);
    double used = (double)run->budget.used;
    double left = nodes / ((double)tree->visited + 1) *
                  (double)(rounds->state.work + run->sizes.opening / ROUND_PART);
    run->solver.settled = used / (used + left);
    run->proof->progressed(run->proof->context,
                           (struct proof_progress){"mip", run->solver.settled,
                                                   left * rounds->seconds / rounds->timed_work,
                                                   .nodes = run->nodes});
}

struct round_size {
    uint64_t pieces;
    int64_t piece_work;
};

static struct round_size size_round(const struct rounds *rounds) {
    struct tree_sizes sizes = rounds->run->sizes;
    int64_t so_far = sizes.opening + rounds->state.work;
    int64_t work = min_i64(so_far / ROUND_PART / USUAL_PIECES, sizes.opening / LONGEST_PIECE_PART);
    work = max_i64(max_i64(work, sizes.opening / SHORTEST_PIECE_PART + 1),
                   sizes.setups_per_piece * rounds->state.setup_work);
    int64_t pieces = max_i64(min_i64(so_far / EARLY_ROUND_PART / work, USUAL_PIECES),
                             min_i64(so_far / ROUND_PART / work, MOST_PIECES));
    return (struct round_size){(uint64_t)max_i64(pieces - pieces % FEWEST_PIECES, FEWEST_PIECES),
                               work};
}

static enum dive_style style_of(uint64_t piece, bool is_crowded) {
    if (is_crowded)
        return DIVES_DEEPEST;
    return piece % SHORT_DIVES_EVERY == 0 ? DIVES_SHORT : DIVES_WHOLE;
}

/* As cards are dealt, so that each piece gets some of the best nodes. A piece's hand starts at
 * `widest` times its number. */
static void deal_nodes(struct rounds *rounds, size_t widest, uint32_t *held) {
    struct frontier *frontier = &rounds->tree->frontier;
    for (size_t turn = 0; turn < widest && frontier->open_count > 0; turn++)
        for (uint64_t piece = 0; piece < rounds->subtrees && frontier->open_count > 0; piece++)
            if (turn < rounds->state.hands[piece % SHORT_DIVES_EVERY != 0])
                rounds->hands[piece * widest + held[piece]++] =
                    heap_pop(frontier->open, &frontier->open_count);
}

static bool write_orders(struct rounds *rounds, struct round_size size) {
    struct mip_run *run = rounds->run;
    struct frontier *frontier = &rounds->tree->frontier;
    struct word_list *orders = &rounds->orders;
    bool is_crowded = frontier->open_count > run->sizes.most_open;
    uint64_t subtrees = rounds->subtrees = min_u64(size.pieces, frontier->open_count);
    size_t widest = min_u64(max_u64(rounds->state.hands[0], rounds->state.hands[1]),
                            SHORT_DIVES_EVERY * divide_up(frontier->open_count, subtrees));
    uint32_t held[MOST_PIECES] = {0};
    uint64_t starts[MOST_PIECES + 1] = {0};
    if (!GROW(rounds->hands, rounds->hand_room, subtrees * widest))
        return false;
    deal_nodes(rounds, widest, held);
    orders->count = rounds->dealt_nodes.count = 0;
    add_word(orders, subtrees);
    add_words(orders, starts, subtrees + 1);
    add_shared_orders(orders, rounds->stage, rounds->tree, size.piece_work);
    for (uint64_t piece = 0; piece < subtrees; piece++) {
        starts[piece] = orders->count;
        add_word(orders, style_of(piece, is_crowded));
        add_node_words(orders, frontier, rounds->stage->program, rounds->hands + piece * widest,
                       held[piece], 1, &rounds->dealt_nodes);
        rounds->dealt_starts[piece + 1] = rounds->dealt_nodes.count;
    }
    starts[subtrees] = orders->count;
    int64_t tree_work = (int64_t)subtrees * size.piece_work;
    int64_t due = own_search_due(&run->search, run->budget.used + tree_work, run->sizes.opening);
    uint64_t pieces = subtrees + add_iteration_orders(orders, &run->search, min_i64(due, tree_work),
                                                      size.piece_work);
    if (orders->out_of_memory)
        return false;
    memcpy(orders->words + 1, starts, (subtrees + 1) * sizeof *starts);
    rounds->round.orders = (struct bytes){orders->words, orders->count * sizeof(uint64_t)};
    rounds->round.pieces = (struct span){0, pieces};
    rounds->round.thread_seconds = 1e-9 * (double)size.piece_work;
    return GROW(rounds->findings, rounds->finding_room, pieces);
}

/* The next hands are half as large again as what the pieces got through. */
static bool take_subtrees(struct rounds *rounds) {
    uint64_t dives[2] = {0}, pieces[2] = {0};
    for (uint64_t piece = 0; piece < rounds->subtrees; piece++) {
        struct word_cursor dealt = cursor_at_start(&rounds->dealt_nodes);
        struct subtree_effort effort;
        dealt.left = rounds->dealt_starts[piece + 1];
        next_words(&dealt, rounds->dealt_starts[piece]);
        if (!take_subtree(rounds->findings[piece], dealt, rounds->stage, rounds->tree, &effort))
            return false;
        spend(&rounds->run->budget, effort.work);
        rounds->run->nodes += effort.visited;
        dives[piece % SHORT_DIVES_EVERY != 0] += effort.dives;
        pieces[piece % SHORT_DIVES_EVERY != 0]++;
    }
    for (size_t kind = 0; kind < 2; kind++)
        if (pieces[kind] > 0)
            rounds->state.hands[kind] = min_u64(3 * dives[kind] / 2 / pieces[kind] + 1, MOST_DEALT);
    return true;
}

static bool run_round(struct rounds *rounds) {
    struct mip_run *run = rounds->run;
    struct budget *budget = &run->budget;
    int64_t before = budget->used;
    double seconds = 0;
    rounds->records.count = 0;
    if (!allocated(budget, write_orders(rounds, size_round(rounds))))
        return false;
    budget->stopped |=
        !run->proof->run(run->proof->context, &rounds->round, &rounds->records, &seconds);
    uint64_t pieces = rounds->round.pieces.end, subtrees = rounds->subtrees;
    if (budget->stopped ||
        !made_sense(rounds->stage, sort_findings(&rounds->records, rounds->findings, pieces) &&
                                       take_iterations(&run->search, rounds->findings + subtrees,
                                                       pieces - subtrees, budget)))
        return false;
    take_best_elite(run);
    if (!made_sense(rounds->stage, take_subtrees(rounds)))
        return false;
    rounds->state.work += budget->used - before;
    rounds->timed_work += (double)(budget->used - before);
    rounds->seconds += seconds;
    return !is_interrupted(budget);
}

/* Ends with a state that can be saved. */
static enum stage_end take_stock(struct rounds *rounds) {
    struct solver_stage *stage = rounds->stage;
    struct mip_run *run = rounds->run;
    const struct frontier *frontier = &rounds->tree->frontier;
    stage->solver->bytes = rounds->root_bytes + frontier_bytes(frontier);
    attend_caller(stage, false);
    shortlist_settle(run->list); /* as a list that is read back is */
    if (run->lists)
        run->solver.best = value_to_beat(&run->pass);
    if (rounds->state.work >= rounds->state.next_survey)
        survey(rounds);
    if (frontier->open_count == 0 || tighten_bound(stage, INT64_MAX))
        return STAGE_SOLVED;
    return rounds->state.priced_for != stage->solver->best ? price_root(rounds) : STAGE_GOES_ON;
}

static enum stage_end run_all_rounds(struct rounds *rounds) {
    struct mip_run *run = rounds->run;
    for (;;) {
        enum stage_end end = take_stock(rounds);
        if (end != STAGE_GOES_ON)
            return end;
        if (is_interrupted(&run->budget) ||
            !allocated(&run->budget, !run->long_solve.route.out_of_memory))
            return STAGE_UNFINISHED;
        if (rounds->timed_work > 0)
            tell_progress(rounds);
        run->proof->may_save(run->proof->context, write_state, rounds);
        if (is_spent(&run->budget) || !run_round(rounds))
            return STAGE_UNFINISHED;
    }
}

enum stage_end branch_in_rounds(struct solver_stage *stage, struct branch_tree *tree) {
    struct mip_run *run = stage->solver->long_solve->context;
    struct rounds rounds = {run,
                            stage,
                            tree,
                            {.priced_for = INT64_MAX, .hands = {1, 1}},
                            .root_bytes = stage->solver->bytes};
    run->nodes += tree->visited;
    enum stage_end end = !is_interrupted(stage->budget) && make_plan(&rounds) &&
                                 (!run->long_solve.resuming || resume(&rounds))
                             ? run_all_rounds(&rounds)
                             : STAGE_UNFINISHED;
    word_list_free(&rounds.plan);
    word_list_free(&rounds.orders);
    word_list_free(&rounds.records);
    word_list_free(&rounds.dealt_nodes);
    free(rounds.hands);
    free(rounds.findings);
    return end;
}

#include "methods/mip/dealing.h"

#include "methods/mip/subtrees.h"
#include "methods/tree/subtree.h"

/* A round works with an old best value, so it does only a part of the work so far. At first it may
 * do more, to have several pieces for each of 16 cores. */
enum { ROUND_PART = 16, EARLY_ROUND_PART = 3 };
enum { FEWEST_PIECES = 16, EARLY_PIECES = 64, USUAL_PIECES = 128, MOST_PIECES = 4096 };

/* A piece's work lies between these parts of the opening, unless its set-up calls for more. It
 * should last for a whole dive, of up to so many nodes. */
enum { SHORTEST_PIECE_PART = 160, LONGEST_PIECE_PART = 16, DIVE_NODES = 300 };

/* Some pieces make short dives. Each of their nodes leaves another open, which the master must then
 * handle. So there is about one such node for this much work, within these parts of the pieces. */
enum { WORK_PER_SHORT_NODE = 100000, MOST_SHORT_PART = 4, LEAST_SHORT_PART = 16 };

enum { LARGEST_HAND = 1 << 14 };

/* A round as it is dealt. */
struct dealt_round {
    uint64_t subtrees, pieces; /* the others are iterations */
    uint64_t short_part;
    int64_t piece_work;
    struct word_list orders;
    struct word_list paths; /* the nodes that the subtrees were told of, one after another */
    size_t *path_ends;
    struct arena arena;
};

bool sizing_is_sound(const struct round_sizing *sizing, int64_t used) {
    return sizing->work >= 0 && sizing->work <= used && sizing->setup_work >= 0 &&
           sizing->setup_work <= min_i64(used, INT64_MAX >> 24) &&
           sizing->hands[0] - 1 < LARGEST_HAND && sizing->hands[1] - 1 < LARGEST_HAND;
}

bool node_dealer_open(struct node_dealer *dealer, struct mip_run *run, struct solver_stage *stage,
                      struct branch_tree *tree) {
    *dealer = (struct node_dealer){run,
                                   stage,
                                   tree,
                                   .sizing = {.hands = {1, 1}},
                                   .lead_in_work = run->budget.used - tree->brancher.first_work,
                                   .plan_number = run->proof->new_plan_number(run->proof->context)};
    add_plan_words(&dealer->plan, tree, run->search.prepared);
    return allocated(&run->budget, !dealer->plan.out_of_memory);
}

void node_dealer_close(struct node_dealer *dealer) {
    word_list_free(&dealer->plan);
}

double work_per_node(const struct node_dealer *dealer) {
    return (double)(dealer->lead_in_work + dealer->sizing.work) /
           ((double)dealer->tree->visited + 1);
}

static void size_round(const struct node_dealer *dealer, struct dealt_round *round) {
    struct tree_sizes sizes = dealer->run->sizes;
    int64_t so_far = sizes.opening + dealer->sizing.work;
    int64_t longest = sizes.opening / LONGEST_PIECE_PART;
    int64_t dive = (int64_t)fmin(DIVE_NODES * work_per_node(dealer), (double)longest);
    int64_t least = max_i64(sizes.opening / SHORTEST_PIECE_PART + 1,
                            sizes.setups_per_piece * dealer->sizing.setup_work);
    int64_t work =
        max_i64(min_i64(so_far / ROUND_PART / USUAL_PIECES, longest), max_i64(dive, least));
    int64_t pieces = max_i64(min_i64(so_far / EARLY_ROUND_PART / work, EARLY_PIECES),
                             min_i64(so_far / ROUND_PART / work, MOST_PIECES));
    round->piece_work = work;
    round->short_part = (uint64_t)fmin(
        fmax(WORK_PER_SHORT_NODE / work_per_node(dealer), MOST_SHORT_PART), LEAST_SHORT_PART);
    round->subtrees = min_u64((uint64_t)max_i64(pieces - pieces % FEWEST_PIECES, FEWEST_PIECES),
                              dealer->tree->frontier.open_count);
}

/* Its place in the sizing's hands. */
static size_t kind_of(const struct dealt_round *round, uint64_t piece) {
    return piece % round->short_part != 0;
}

struct hands {
    struct heap_entry *nodes; /* those of a piece start at `widest` times its number */
    size_t widest, *sizes;
};

/* As cards are dealt, so that each piece gets some of the best nodes. */
static bool deal_hands(struct node_dealer *dealer, struct dealt_round *round, struct hands *hands) {
    struct frontier *frontier = &dealer->tree->frontier;
    const uint64_t *wanted = dealer->sizing.hands;
    hands->widest = min_u64(max_u64(wanted[0], wanted[1]),
                            round->short_part * divide_up(frontier->open_count, round->subtrees));
    if (!NEW_IN(&round->arena, hands->nodes, round->subtrees * hands->widest) ||
        !NEW_IN(&round->arena, hands->sizes, round->subtrees))
        return false;
    for (size_t turn = 0; turn < hands->widest; turn++)
        for (uint64_t piece = 0; piece < round->subtrees && frontier->open_count > 0; piece++)
            if (turn < wanted[kind_of(round, piece)])
                hands->nodes[piece * hands->widest + hands->sizes[piece]++] =
                    heap_pop(frontier->open, &frontier->open_count);
    return true;
}

static bool write_orders(struct node_dealer *dealer, struct dealt_round *round) {
    struct mip_run *run = dealer->run;
    struct frontier *frontier = &dealer->tree->frontier;
    struct word_list *orders = &round->orders;
    bool is_crowded = frontier->open_count > run->sizes.most_open;
    struct hands hands;
    if (!deal_hands(dealer, round, &hands) ||
        !NEW_IN(&round->arena, round->path_ends, round->subtrees))
        return false;
    begin_orders(orders, round->subtrees);
    add_shared_orders(orders, dealer->stage, dealer->tree, round->piece_work);
    for (uint64_t piece = 0; piece < round->subtrees; piece++) {
        begin_own_orders(orders, piece);
        add_word(orders, is_crowded              ? DIVES_DEEPEST
                         : kind_of(round, piece) ? DIVES_WHOLE
                                                 : DIVES_SHORT);
        add_node_words(orders, frontier, dealer->stage->program, hands.nodes + piece * hands.widest,
                       hands.sizes[piece], 1, &round->paths);
        round->path_ends[piece] = round->paths.count;
    }
    int64_t tree_work = (int64_t)round->subtrees * round->piece_work;
    int64_t due = own_search_due(&run->search, run->budget.used + tree_work, run->sizes.opening);
    begin_own_orders(orders, round->subtrees);
    round->pieces =
        round->subtrees +
        add_iteration_orders(orders, &run->search, min_i64(due, tree_work), round->piece_work);
    return !orders->out_of_memory;
}

/* The next hands are a quarter larger than what the pieces got through. */
static bool take_subtrees(struct node_dealer *dealer, const struct dealt_round *round,
                          const struct word_cursor *findings) {
    uint64_t dives[2] = {0}, pieces[2] = {0};
    for (uint64_t piece = 0; piece < round->subtrees; piece++) {
        struct word_cursor paths = {round->paths.words, .left = round->path_ends[piece]};
        struct subtree_effort effort;
        next_words(&paths, piece > 0 ? round->path_ends[piece - 1] : 0);
        if (!take_subtree(findings[piece], paths, dealer->stage, dealer->tree, &effort))
            return false;
        spend(&dealer->run->budget, effort.work);
        dealer->run->nodes += effort.visited;
        dives[kind_of(round, piece)] += effort.dives;
        pieces[kind_of(round, piece)]++;
    }
    for (size_t kind = 0; kind < 2; kind++)
        if (pieces[kind] > 0)
            dealer->sizing.hands[kind] =
                min_u64(5 * dives[kind] / 4 / pieces[kind] + 1, LARGEST_HAND);
    return true;
}

/* Returns false if they make no sense. */
static bool take_findings(struct node_dealer *dealer, struct dealt_round *round,
                          const struct word_list *records) {
    struct mip_run *run = dealer->run;
    struct word_cursor *findings;
    if (!allocated(&run->budget, NEW_IN(&round->arena, findings, round->pieces)) ||
        !sort_findings(records, findings, round->pieces) ||
        !take_iterations(&run->search, findings + round->subtrees, round->pieces - round->subtrees,
                         &run->budget))
        return false;
    take_best_elite(run);
    return take_subtrees(dealer, round, findings);
}

static struct bytes bytes_of(const struct word_list *words) {
    return (struct bytes){words->words, words->count * sizeof *words->words};
}

static void run_pieces(struct node_dealer *dealer, struct dealt_round *dealt) {
    const struct proof *proof = dealer->run->proof;
    struct budget *budget = &dealer->run->budget;
    struct round round = {SUBTREES,
                          dealer->plan_number,
                          bytes_of(&dealer->plan),
                          bytes_of(&dealt->orders),
                          {0, dealt->pieces},
                          .thread_seconds = 1e-9 * (double)dealt->piece_work};
    struct word_list records = {0};
    int64_t before = budget->used;
    double seconds = 0;
    budget->stopped |= !proof->run(proof->context, &round, &records, &seconds);
    if (!budget->stopped && made_sense(dealer->stage, take_findings(dealer, dealt, &records))) {
        dealer->sizing.work += budget->used - before;
        dealer->timed_work += (double)(budget->used - before);
        dealer->seconds += seconds;
    }
    word_list_free(&records);
}

bool deal_round(struct node_dealer *dealer) {
    struct dealt_round round = {0};
    size_round(dealer, &round);
    if (allocated(&dealer->run->budget, write_orders(dealer, &round)))
        run_pieces(dealer, &round);
    word_list_free(&round.orders);
    word_list_free(&round.paths);
    arena_free(&round.arena);
    return !is_interrupted(&dealer->run->budget);
}

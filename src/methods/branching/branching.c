#include "methods/branching/branching.h"
#include "methods/method.h"

#include "core/arena.h"
#include "methods/lp/relaxed.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    LISTED_ITEMS = 16,          /* the most that are listed without the solver */
    PACE_WORK = 2000000,        /* a millisecond or two */
    HOPEFUL_ITEMS = 110,        /* with more left after the first fixing, a tree counts as large */
    HOPELESS_ENTRIES = 2000000, /* no stop can interrupt Clp while it loads them */
};

/* In coefficients visited: about 20 ms, and 3 s. */
static const int64_t BUDGETS[] = {
    [EFFORT_QUICK] = 30000000, [EFFORT_MODEST] = 4000000000, [EFFORT_FULL] = INT64_MAX};

/* A node on the path from the root. */
struct path_node {
    uint32_t trail_size; /* before its branch was decided */
    uint32_t column;
    bool second_branch;
    int64_t bound;
};

/* The columns are the items that the root's prices leave open. */
struct tree {
    const struct instance *instance;
    const struct matrix *matrix;
    const struct proof *proof;
    struct lp *lp;
    int64_t budget, best;
    bool out_of_memory;
    bool *taken; /* by item */
    int64_t value, room[MAX_CONSTRAINTS];
    uint32_t columns, *items;
    uint8_t *decisions;
    uint32_t trail_size, *trail; /* columns in the order of their decisions */
    uint32_t open_count, *open;
    double *profits, *scores;
    uint32_t depth;
    struct path_node *levels;
};

static void keep_if_better(struct tree *tree) {
    if (tree->value <= tree->best)
        return;
    struct solution solution;
    struct error ignored;
    tree->best = tree->value;
    if (matrix_solution(tree->matrix, tree->instance, tree->taken, &solution, &ignored))
        tree->proof->found(tree->proof->context, solution);
    else
        tree->out_of_memory = true;
}

static void flip_item(struct tree *tree, uint32_t item) {
    int sign = (tree->taken[item] ^= true) ? 1 : -1;
    take_room(tree->matrix, item, sign, tree->room);
    tree->value += sign * tree->matrix->values[item];
}

/* False if the item was to be taken and does not fit. */
static bool decide(struct tree *tree, uint32_t column, enum decision decision) {
    if (decision == TAKEN && !fits_in(tree->matrix, tree->items[column], tree->room))
        return false;
    if (decision == TAKEN)
        flip_item(tree, tree->items[column]);
    tree->decisions[column] = (uint8_t)decision;
    tree->trail[tree->trail_size++] = column;
    return true;
}

static void undo_to(struct tree *tree, uint32_t trail_size) {
    while (tree->trail_size > trail_size) {
        uint32_t column = tree->trail[--tree->trail_size];
        if (tree->decisions[column] == TAKEN)
            flip_item(tree, tree->items[column]);
        tree->decisions[column] = UNDECIDED;
    }
}

/* What may still be lost against the prices' ideal while beating the best; negative if nothing. */
static long double allowance(const struct tree *tree, struct estimate gain, int64_t value) {
    return gain.sum + gain.error - (long double)(tree->best - value) - 1;
}

struct listing {
    struct estimate gain;
    int64_t value; /* of the node */
};

/* Tries the open columns from `next` on, the surest first. */
static void list_choices(struct tree *tree, const struct listing *listing, uint32_t next,
                         long double loss) {
    tree->budget -= tree->matrix->rows + 8;
    if (loss > allowance(tree, listing->gain, listing->value))
        return;
    if (next == tree->open_count) {
        keep_if_better(tree);
        return;
    }
    uint32_t column = tree->open[next], item = tree->items[column];
    double profit = tree->profits[column];
    if (fits_in(tree->matrix, item, tree->room)) {
        flip_item(tree, item);
        list_choices(tree, listing, next + 1, loss + fmax(-profit, 0));
        flip_item(tree, item);
    }
    list_choices(tree, listing, next + 1, loss + fmax(profit, 0));
}

static struct estimate price_open_columns(struct tree *tree, const struct prices *prices) {
    struct estimate gain = price_room(tree->matrix, prices, tree->room, 0);
    tree->open_count = 0;
    for (uint32_t column = 0; column < tree->columns; column++) {
        if (tree->decisions[column] != UNDECIDED)
            continue;
        tree->profits[column] = add_profit(tree->matrix, prices, tree->items[column], &gain);
        tree->open[tree->open_count++] = column;
    }
    return gain;
}

/* Decides each column whose other choice loses too much. False if those do not fit together. */
static bool fix_by_profit(struct tree *tree, long double allowed) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < tree->open_count; i++) {
        uint32_t column = tree->open[i];
        if (fabs(tree->profits[column]) <= allowed)
            tree->open[kept++] = column;
        else if (!decide(tree, column, tree->profits[column] > 0 ? TAKEN : LEFT_OUT))
            return false;
    }
    tree->open_count = kept;
    return true;
}

/* The fractional column that moves the most value; any open one if the solver failed. */
static uint32_t choose_column(struct tree *tree) {
    const double *shares = lp_shares(tree->lp);
    uint32_t chosen = tree->open[0];
    double most = 0;
    for (uint32_t i = 0; i < tree->open_count; i++) {
        uint32_t column = tree->open[i];
        double share = shares[column], value = (double)tree->matrix->values[tree->items[column]];
        double score = fmin(share, 1 - share) * value + share * 1e-9;
        if (score > most)
            most = score, chosen = column;
    }
    return chosen;
}

/* Returns true, with `level` filled in, if the node must branch. */
static bool visit(struct tree *tree, struct path_node *level) {
    keep_if_better(tree);
    for (uint32_t column = 0; column < tree->columns; column++)
        if (tree->decisions[column] == UNDECIDED &&
            !fits_in(tree->matrix, tree->items[column], tree->room))
            decide(tree, column, LEFT_OUT);
    struct prices prices;
    lp_decide(tree->lp, tree->decisions);
    lp_solve(tree->lp, &tree->budget, tree->proof->brake, &prices);
    prices.count = 0;
    struct listing listing = {price_open_columns(tree, &prices), tree->value};
    long double allowed = allowance(tree, listing.gain, listing.value);
    if (allowed < 0 || !fix_by_profit(tree, allowed))
        return false;
    if (tree->open_count > LISTED_ITEMS) {
        int64_t bound =
            listing.value + min_i64(safe_floor(listing.gain), INT64_MAX - listing.value);
        *level = (struct path_node){tree->trail_size, choose_column(tree), false, bound};
        return true;
    }
    for (uint32_t i = 0; i < tree->open_count; i++)
        tree->scores[tree->open[i]] = fabs(tree->profits[tree->open[i]]);
    sort_by_score(tree->open, tree->open_count, tree->scores);
    list_choices(tree, &listing, 0, 0);
    return false;
}

/* Moves to the next branch that has not been tried. False if there is none. */
static bool backtrack(struct tree *tree) {
    for (; tree->depth > 0; tree->depth--) {
        struct path_node *level = &tree->levels[tree->depth - 1];
        undo_to(tree, level->trail_size);
        if (!level->second_branch && level->bound > tree->best) {
            level->second_branch = true;
            return decide(tree, level->column, LEFT_OUT);
        }
    }
    return false;
}

/* What is left lies under the highest node on the path that still has a branch to try. */
static void report_bound(const struct tree *tree) {
    uint32_t top = 0;
    while (top + 1 < tree->depth && tree->levels[top].second_branch)
        top++;
    int64_t free_value = tree->matrix->free_value;
    if (tree->depth > 0 && tree->levels[top].bound <= INT64_MAX - free_value)
        tree->proof->bounded(tree->proof->context, free_value + tree->levels[top].bound);
}

/* As if every node's two branches were of one size. */
static double settled_share(const struct tree *tree) {
    double settled = 0;
    for (uint32_t depth = tree->depth; depth-- > 0;)
        settled = (settled + tree->levels[depth].second_branch) / 2;
    return settled;
}

static enum proof_end search_tree(struct tree *tree) {
    for (int64_t next_pace = tree->budget;;) {
        if (tree->proof->pace && tree->budget <= next_pace) {
            tree->proof->pace(tree->proof->context, settled_share(tree));
            next_pace = tree->budget - PACE_WORK;
        }
        struct path_node *level = &tree->levels[tree->depth];
        bool branches = visit(tree, level);
        tree->depth += branches;
        bool more = (branches && decide(tree, level->column, TAKEN)) || backtrack(tree);
        if (tree->out_of_memory)
            return PROOF_OUT_OF_MEMORY;
        if (!more)
            return PROOF_COMPLETE;
        if (tree->budget <= 0 || must_stop(tree->proof->brake)) {
            report_bound(tree);
            return tree->budget <= 0 ? PROOF_GAVE_UP : PROOF_STOPPED;
        }
    }
}

/* The root's prices decide most items of a large instance for good; the rest become the columns. */
static enum proof_end search_from_root(struct tree *tree, const struct relaxation *relaxation) {
    if (must_stop_before(tree->proof->brake, tree->columns))
        return PROOF_STOPPED;
    struct estimate gain = price_open_columns(tree, &relaxation->prices);
    long double allowed = allowance(tree, gain, 0);
    if (allowed < 0 || !fix_by_profit(tree, allowed))
        return PROOF_COMPLETE;
    if (tree->open_count > HOPEFUL_ITEMS && tree->proof->effort != EFFORT_FULL)
        tree->budget = min_i64(tree->budget, tree->proof->large_tree_work);
    bool alone = tree->proof->effort == EFFORT_FULL && !tree->proof->pace;
    size_t entries = (size_t)tree->open_count * (tree->matrix->rows + 1);
    if (tree->budget <= 0 || (!alone && entries > HOPELESS_ENTRIES))
        return PROOF_GAVE_UP;
    if (must_stop_before(tree->proof->brake, tree->open_count))
        return PROOF_STOPPED;
    tree->columns = tree->open_count;
    tree->trail_size = 0;
    memcpy(tree->items, tree->open, tree->columns * sizeof *tree->items);
    memset(tree->decisions, UNDECIDED, tree->columns);
    /* Clp keeps a few copies of its matrix. */
    if ((size_t)tree->columns * (tree->matrix->rows + 8) * 64 > tree->proof->memory_limit ||
        !(tree->lp = lp_open(tree->matrix, tree->items, tree->columns, tree->room)))
        return PROOF_OUT_OF_MEMORY;
    enum proof_end end = search_tree(tree);
    lp_close(tree->lp);
    return end;
}

enum proof_end prove_by_branching(const struct instance *instance, const struct matrix *matrix,
                                  const struct relaxation *relaxation, const bool *start,
                                  const struct proof *proof) {
    size_t room = (size_t)matrix->items + 1;
    struct tree tree = {instance,   matrix,
                        proof,      .budget = BUDGETS[proof->effort],
                        .best = -1, .columns = matrix->items};
    struct arena arena = {0};
    enum proof_end end = PROOF_OUT_OF_MEMORY;
    if (NEW_IN(&arena, tree.taken, room) && NEW_IN(&arena, tree.items, room) &&
        NEW_IN(&arena, tree.trail, room) && NEW_IN(&arena, tree.open, room) &&
        NEW_IN(&arena, tree.decisions, room) && NEW_IN(&arena, tree.profits, room) &&
        NEW_IN(&arena, tree.scores, room) && NEW_IN(&arena, tree.levels, room)) {
        memcpy(tree.room, matrix->capacities, sizeof tree.room);
        for (uint32_t item = 0; item < matrix->items; item++) {
            tree.items[item] = item;
            if (start[item])
                decide(&tree, item, TAKEN);
        }
        keep_if_better(&tree);
        undo_to(&tree, 0);
        end = tree.out_of_memory ? PROOF_OUT_OF_MEMORY : search_from_root(&tree, relaxation);
    }
    arena_free(&arena);
    return end;
}

static enum proof_end prove(const struct search *search, struct solution start,
                            const struct proof *proof) {
    const struct instance *instance = search->instance;
    struct relaxed *relaxed = search->relaxed;
    struct error ignored;
    enum proof_end end = PROOF_OUT_OF_MEMORY;
    bool ok = relaxed_solve(relaxed, instance, proof->brake, &ignored), *flags = NULL;
    const struct relaxation *relaxation = &relaxed->relaxation;
    if (ok && must_stop(proof->brake))
        end = PROOF_STOPPED;
    else if (ok && (!start.found || start.value <= relaxed->matrix.free_value + relaxation->value))
        end = prove_by_branching(instance, &relaxed->matrix, relaxation, relaxation->taken, proof);
    else if (ok && (flags = matrix_flags(&relaxed->matrix, &start.selection)) != NULL)
        end = prove_by_branching(instance, &relaxed->matrix, relaxation, flags, proof);
    free(flags);
    solution_free(&start);
    return end;
}

const struct prover branching_prover = {.revision = 1, .wants_knapsack = true, .prove = prove};

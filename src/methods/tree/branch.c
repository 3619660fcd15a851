#include "methods/tree/branch.h"

#include "core/hash.h"
#include "core/heap.h"

enum { PROBE_PIVOTS = 40, LOOKAHEAD = 6 };

/* Probing may take this much, and a part of all the tree's work. */
enum { FREE_PROBING_WORK = 20000000, PROBING_PART = 5 };

static const double WHOLE = 1e-6, LEAST_LOSS = 1e-6;

bool brancher_open(struct brancher *brancher, const struct node_solver *solver, uint32_t reliable,
                   struct arena *arena) {
    uint32_t items = solver->domain.program->size.items;
    *brancher =
        (struct brancher){items, .reliable = reliable, .first_work = solver->domain.budget->used,
                          .free_probing = FREE_PROBING_WORK};
    return NEW_IN(arena, brancher->costs, (size_t)items + 1) &&
           NEW_IN(arena, brancher->shares, items) &&
           NEW_IN(arena, brancher->candidates, solver->simplex.basis.capacity);
}

static void add_records(struct pseudo_cost *cost, double sum, uint64_t count) {
    *cost = (struct pseudo_cost){cost->sum + sum, cost->count + count};
}

void record_loss(struct brancher *brancher, struct branch branch, double loss) {
    double cost = (loss > 0 ? loss : 0) / (branch.distance > 0.01 ? branch.distance : 0.01);
    add_records(&brancher->costs[branch.item][branch.up], cost, 1);
    add_records(&brancher->costs[brancher->items][branch.up], cost, 1);
}

double expected_loss(const struct brancher *brancher, struct branch branch) {
    struct pseudo_cost cost = brancher->costs[branch.item][branch.up];
    cost = cost.count > 0 ? cost : brancher->costs[brancher->items][branch.up];
    return branch.distance * (cost.count > 0 ? cost.sum / (double)cost.count : 1);
}

static size_t cost_words(const struct brancher *brancher) {
    return 2 * ((size_t)brancher->items + 1) * WORDS_IN(struct pseudo_cost);
}

void add_cost_words(struct word_list *words, const struct brancher *brancher) {
    add_words(words, brancher->costs, cost_words(brancher));
}

bool read_cost_words(struct word_cursor *cursor, struct brancher *brancher) {
    const uint64_t *words = next_words(cursor, cost_words(brancher));
    if (words)
        memcpy(brancher->costs, words, cost_words(brancher) * sizeof *words);
    return words != NULL;
}

/* A change is how many records are new, with the item and direction; and then their sum. */
void add_cost_changes(struct word_list *words, const struct brancher *brancher,
                      struct word_cursor before) {
    for (uint64_t side = 0; side < 2 * ((uint64_t)brancher->items + 1); side++) {
        struct pseudo_cost cost = brancher->costs[side / 2][side % 2];
        double sum = cost.sum - double_of_bits(next_word(&before));
        uint64_t count = cost.count - next_word(&before);
        if (count > 0)
            add_words(words, (uint64_t[]){count << 32 | side, bits_of_double(sum)}, 2);
    }
    add_word(words, 0);
}

bool take_cost_changes(struct word_cursor *cursor, struct brancher *brancher) {
    for (uint64_t word; (word = next_word(cursor)) != 0;) {
        uint32_t side = (uint32_t)word;
        if (side / 2 > brancher->items)
            return false;
        add_records(&brancher->costs[side / 2][side % 2], double_of_bits(next_word(cursor)),
                    word >> 32);
    }
    return true;
}

static struct branch down_branch(const struct brancher *brancher, uint32_t item) {
    double share = brancher->shares[item];
    return (struct branch){item, false, (int64_t)share, share - (double)(int64_t)share};
}

static double score_of(double down, double up) {
    return (down + LEAST_LOSS) * (up + LEAST_LOSS);
}

static size_t list_fractional(struct brancher *brancher, const struct node_solver *solver) {
    const struct basis *basis = &solver->simplex.basis;
    size_t count = 0;
    for (const uint32_t *item = basis->items; item < basis->items + basis->size; item++) {
        double share = brancher->shares[*item] = solver->simplex.level[*item];
        if (!(share > (double)solver->domain.lower[*item] &&
              share < (double)solver->domain.upper[*item]))
            continue;
        struct branch down = down_branch(brancher, *item);
        if (down.distance > WHOLE && down.distance < 1 - WHOLE)
            brancher->candidates[count++] =
                (struct heap_entry){-score_of(expected_loss(brancher, down),
                                              expected_loss(brancher, other_branch(down))),
                                    *item};
    }
    heap_make(brancher->candidates, count);
    spend(solver->domain.budget, 20 * (size_t)basis->size);
    return count;
}

/* Returns what the branch loses, or INFINITY if it is settled. */
static double probe_branch(struct brancher *brancher, struct node_solver *solver, int64_t needed,
                           struct branch branch, double objective) {
    struct domain *domain = &solver->domain;
    size_t mark = domain->trail_size;
    int64_t before = domain->budget->used;
    bool feasible = take_branch(domain, branch);
    bool settled = !feasible || probe_node(solver, needed, PROBE_PIVOTS);
    double loss = objective - solver->simplex.objective;
    if (feasible)
        record_loss(brancher, branch, loss);
    domain_undo(domain, mark);
    brancher->probing_work += domain->budget->used - before;
    return settled ? (double)INFINITY : fmax(loss, 0);
}

static bool needs_probing(const struct brancher *brancher, uint32_t item, struct budget *budget) {
    return min_u64(brancher->costs[item][0].count, brancher->costs[item][1].count) <
               brancher->reliable &&
           brancher->probing_work <
               (budget->used - brancher->first_work) / PROBING_PART + brancher->free_probing &&
           !is_spent(budget);
}

enum branching choose_branch(struct brancher *brancher, struct node_solver *solver, int64_t needed,
                             struct branch *branch) {
    size_t count = list_fractional(brancher, solver);
    double best = -1, objective = solver->simplex.objective;
    for (int failures = 0; count > 0 && failures < LOOKAHEAD; failures++) {
        struct heap_entry next = heap_pop(brancher->candidates, &count);
        struct branch down = down_branch(brancher, next.number), up = other_branch(down);
        double score = -next.key;
        if (needs_probing(brancher, next.number, solver->domain.budget)) {
            double up_loss = probe_branch(brancher, solver, needed, up, objective);
            double down_loss =
                isinf(up_loss) ? 0 : probe_branch(brancher, solver, needed, down, objective);
            if (isinf(up_loss) || isinf(down_loss)) {
                *branch = isinf(up_loss) ? down : up;
                return BRANCH_FORCED;
            }
            score = score_of(down_loss, up_loss);
        }
        if (score > best) {
            best = score;
            failures = -1;
            *branch = expected_loss(brancher, down) < expected_loss(brancher, up) ? down : up;
        }
    }
    return best < 0 ? BRANCH_NONE : BRANCH_CHOSEN;
}

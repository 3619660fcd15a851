#include "methods/mip/subtrees.h"

#include "methods/mip/own_search.h"
#include "methods/tree/subtree.h"

void add_plan_words(struct word_list *plan, const struct branch_tree *tree,
                    const struct prepared_model *prepared) {
    add_word(plan, 0);
    add_root_words(plan, tree);
    if (!plan->out_of_memory)
        plan->words[0] = plan->count - 1;
    if (prepared)
        add_words(plan, prepared->block, prepared->bytes / sizeof(uint64_t));
}

void begin_orders(struct word_list *orders, uint64_t subtrees) {
    add_word(orders, subtrees);
    for (uint64_t piece = 0; piece <= subtrees; piece++)
        add_word(orders, 0);
}

void begin_own_orders(struct word_list *orders, uint64_t piece) {
    if (!orders->out_of_memory)
        orders->words[1 + piece] = orders->count;
}

struct subtree_worker {
    const struct workplace *workplace;
    const uint64_t *plan;
    atomic_bool called_off;
};

static void *open_worker(const struct workplace *workplace, struct error *error) {
    struct subtree_worker *worker = calloc(1, sizeof *worker);
    if (worker)
        worker->workplace = workplace;
    else
        out_of_memory(error);
    return worker;
}

static bool load(void *state, uint64_t number, struct bytes plan, uint64_t *width,
                 struct error *error) {
    (void)number, (void)error;
    ((struct subtree_worker *)state)->plan = plan.start;
    *width = 1;
    return true;
}

static void look_for_call(void *context) {
    struct subtree_worker *worker = context;
    atomic_store(&worker->called_off, worker->workplace->must_stop(worker->workplace->context));
}

static struct word_cursor orders_from(struct bytes orders, uint64_t start) {
    return (struct word_cursor){(const uint64_t *)orders.start + start,
                                .left = orders.size / sizeof(uint64_t) - start};
}

static void run_piece(const uint64_t *plan, struct bytes orders, uint64_t piece,
                      struct word_list *findings, struct budget *budget) {
    const uint64_t *head = orders.start, *starts = head + 1;
    uint64_t subtrees = head[0];
    if (piece < subtrees)
        explore_subtree(root_in_plan(plan), orders_from(orders, subtrees + 2),
                        orders_from(orders, starts[piece]), findings, budget);
    else
        run_iterations(plan + 1 + plan[0], orders_from(orders, starts[subtrees]), piece - subtrees,
                       findings, budget);
}

static bool run(void *state, struct bytes orders, struct span pieces, struct word_list *findings,
                struct error *error) {
    struct subtree_worker *worker = state;
    for (uint64_t piece = pieces.first; piece < pieces.end; piece++) {
        struct budget budget = {.limit = INT64_MAX,
                                .brake = {INFINITY, &worker->called_off, look_for_call, worker}};
        size_t start = findings->count;
        add_words(findings, (uint64_t[]){piece, 0}, 2);
        run_piece(worker->plan, orders, piece, findings, &budget);
        if (budget.out_of_memory || findings->out_of_memory)
            return out_of_memory(error);
        if (budget.stopped) {
            findings->count = start;
            break;
        }
        findings->words[start + 1] = findings->count - start - 2;
    }
    return true;
}

const struct piece_backend subtrees_on_cpu = {open_worker, load, run, free};

bool sort_findings(const struct word_list *records, struct word_cursor *findings, uint64_t pieces) {
    struct word_cursor cursor = cursor_at_start(records);
    memset(findings, 0, pieces * sizeof *findings);
    for (uint64_t count = 0; count < pieces; count++) {
        uint64_t piece = next_word(&cursor), length = next_word(&cursor);
        const uint64_t *words = next_words(&cursor, length);
        if (!words || piece >= pieces || findings[piece].words)
            return false;
        findings[piece] = (struct word_cursor){words, .left = length};
    }
    return cursor.left == 0;
}

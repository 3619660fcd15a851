#include "methods/tree/subtree.h"

#include "core/hash.h"
#include "methods/tree/count_words.h"

static const uint64_t MOST_EFFORT = (uint64_t)1 << 40; /* that findings from a file may claim */

void add_root_words(struct word_list *words, const struct branch_tree *tree) {
    const struct domain *domain = &tree->solver->domain;
    const struct program *program = domain->program;
    struct program_size size = program->size;
    add_words(words, (uint64_t[]){size.items, size.rows, size.entries}, 3);
    add_word(words, (uint64_t)program->constant);
    add_words(words, program->values, program_bytes(size) / sizeof(uint64_t));
    add_words(words, domain->lower, size.items);
    add_words(words, domain->upper, size.items);
    add_words(words, tree->solver->exact.prices, size.rows);
    add_basis_words(words, &tree->solver->simplex);
}

bool subtree_root_open(struct subtree_root *root, struct word_cursor *words, int64_t needed,
                       struct budget *budget) {
    const uint64_t *head = next_words(words, 4);
    struct program_size size = {(uint32_t)head[0], (uint32_t)head[1], head[2]};
    *root = (struct subtree_root){.program = {size, .constant = (int64_t)head[3]}};
    program_attach(&root->program,
                   (void *)next_words(words, program_bytes(size) / sizeof(uint64_t)));
    if (!(root->solver = node_solver_open(&root->program, budget)))
        return false;
    struct domain *domain = &root->solver->domain;
    struct exact_bound *exact = &root->solver->exact;
    const uint64_t *lower = next_words(words, size.items), *upper = next_words(words, size.items);
    for (uint32_t item = 0; item < size.items; item++)
        domain_narrow(domain, item, (int64_t)lower[item], (int64_t)upper[item]);
    memcpy(exact->prices, next_words(words, size.rows), size.rows * sizeof *exact->prices);
    read_basis_words(words, &root->solver->simplex);
    root->settled = !narrow_to_needed(exact, domain, bound_by_prices(exact, domain), needed);
    return !is_interrupted(budget);
}

struct shared_orders {
    int64_t needed, value_step, work;
    uint64_t reliable, lists;
};

void add_shared_orders(struct word_list *words, const struct solver_stage *stage,
                       const struct branch_tree *tree, int64_t work) {
    struct shared_orders orders = {needed_value(stage), stage->value_step, work,
                                   tree->brancher.reliable, tree->lists};
    add_words(words, &orders, WORDS_IN(orders));
    add_cost_words(words, &tree->brancher);
}

/* Each solution is written after a 1, and a 0 ends them. */
static void explore(struct branch_tree *tree, struct shared_orders orders,
                    struct word_list *findings) {
    const struct domain *domain = &tree->solver->domain;
    struct budget *budget = domain->budget;
    enum tree_news news;
    do {
        if ((news = tree_step(tree, orders.needed)) != TREE_FOUND)
            continue;
        add_word(findings, 1);
        add_count_words(findings, domain->program, tree->counts);
        if (!tree->lists)
            orders.needed = program_value(domain->program, tree->counts) + orders.value_step;
    } while (news != TREE_DONE && !is_spent(budget) &&
             !(budget->used >= orders.work && can_pause(tree)));
    add_word(findings, 0);
    tree_pause(tree);
}

void explore_subtree(struct word_cursor root_words, struct word_cursor shared,
                     struct word_cursor own, struct word_list *findings, struct budget *budget) {
    struct shared_orders orders;
    struct subtree_root root;
    struct branch_tree tree = {0};
    memcpy(&orders, next_words(&shared, WORDS_IN(orders)), sizeof orders);
    if (subtree_root_open(&root, &root_words, orders.needed, budget) &&
        tree_open(&tree, root.solver, (uint32_t)orders.reliable, orders.lists)) {
        struct word_cursor first_costs = shared;
        read_cost_words(&shared, &tree.brancher);
        tree.brancher.free_probing = 0; /* as every piece would spend it anew */
        tree.style = (enum dive_style)next_word(&own);
        tree.diving = false;
        if (!root.settled)
            read_node_words(&own, &tree.frontier, &root.program, (struct word_cursor){0});
        uint32_t known = (uint32_t)tree.frontier.node_count;
        explore(&tree, orders, findings);
        add_words(findings, (uint64_t[]){(uint64_t)budget->used, tree.visited, tree.dives}, 3);
        add_word(findings, bits_of_double(tree.settled));
        add_cost_changes(findings, &tree.brancher, first_costs);
        add_frontier_words(findings, &tree.frontier, &root.program, known);
    }
    tree_close(&tree);
    node_solver_close(root.solver);
}

bool take_subtree(struct word_cursor findings, struct word_cursor known, struct solver_stage *stage,
                  struct branch_tree *tree, struct subtree_effort *effort) {
    const struct program *program = stage->program;
    while (next_word(&findings) != 0) {
        if (!read_count_words(&findings, program, tree->counts) ||
            !program_allows(program, tree->counts))
            return false;
        if (program_value(program, tree->counts) > stage->solver->best)
            take_solution(stage, tree->counts);
    }
    effort->work = min_u64(next_word(&findings), MOST_EFFORT);
    effort->visited = min_u64(next_word(&findings), MOST_EFFORT);
    effort->dives = min_u64(next_word(&findings), MOST_EFFORT);
    tree->visited += effort->visited;
    tree->settled += double_of_bits(next_word(&findings));
    return take_cost_changes(&findings, &tree->brancher) &&
           read_node_words(&findings, &tree->frontier, program, known);
}

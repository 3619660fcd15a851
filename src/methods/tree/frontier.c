#include "methods/tree/frontier.h"

#include "core/hash.h"

bool frontier_create(struct frontier *frontier, struct budget *budget) {
    *frontier = (struct frontier){.budget = budget};
    add_node(frontier, ROOT_NODE, (struct branch){0}, INT64_MAX);
    return frontier->node_count > 0;
}

void frontier_free(struct frontier *frontier) {
    free(frontier->nodes);
    free(frontier->open);
    *frontier = (struct frontier){0};
}

uint32_t add_node(struct frontier *frontier, uint32_t parent, struct branch branch, int64_t bound) {
    if (!allocated(frontier->budget,
                   GROW(frontier->nodes, frontier->node_room, frontier->node_count + 1)))
        return parent;
    frontier->nodes[frontier->node_count] =
        (struct tree_node){branch.split, bound, branch.item, parent, .up = branch.up};
    return (uint32_t)frontier->node_count++;
}

void open_node(struct frontier *frontier, uint32_t node, double key) {
    if (allocated(frontier->budget,
                  GROW(frontier->open, frontier->open_room, frontier->open_count + 1)))
        heap_push(frontier->open, &frontier->open_count, (struct heap_entry){key, node});
}

int64_t frontier_bound(const struct frontier *frontier) {
    int64_t bound = INT64_MIN;
    for (size_t i = 0; i < frontier->open_count; i++)
        bound = max_i64(bound, frontier->nodes[frontier->open[i].number].bound);
    return bound;
}

void frontier_promote(struct frontier *frontier, size_t count) {
    struct heap_entry *highest;
    size_t held = 0;
    if (!allocated(frontier->budget, NEW_ARRAY(highest, count + 1)))
        return;
    for (uint32_t i = 0; i < frontier->open_count; i++) {
        double bound = (double)frontier->nodes[frontier->open[i].number].bound;
        if (held < count || bound > highest->key)
            heap_push(highest, &held, (struct heap_entry){bound, i});
        if (held > count)
            heap_pop(highest, &held);
    }
    for (size_t i = 0; i < held; i++)
        frontier->open[highest[i].number].key = URGENT_KEY;
    heap_make(frontier->open, frontier->open_count);
    free(highest);
}

/* A node comes after its parent, so one pass up marks those in use, and one down moves them. */
static void drop_settled(struct frontier *frontier) {
    struct tree_node *nodes = frontier->nodes;
    uint32_t kept = 1;
    for (size_t i = 0; i < frontier->open_count; i++)
        nodes[frontier->open[i].number].number = 1;
    for (size_t node = frontier->node_count - 1; node > ROOT_NODE; node--)
        nodes[nodes[node].parent].number |= nodes[node].number;
    nodes[ROOT_NODE].number = ROOT_NODE;
    for (struct tree_node *node = nodes + 1; node < nodes + frontier->node_count; node++)
        if (node->number) {
            node->number = kept++;
            node->parent = nodes[node->parent].number;
        }
    for (size_t i = 0; i < frontier->open_count; i++)
        frontier->open[i].number = nodes[frontier->open[i].number].number;
    for (const struct tree_node *node = nodes + 1; node < nodes + frontier->node_count; node++) {
        uint32_t place = node->number;
        if (place) {
            nodes[place] = *node;
            nodes[place].number = 0;
        }
    }
    frontier->node_count = kept;
}

void frontier_prune(struct frontier *frontier, int64_t needed) {
    size_t kept = 0;
    for (size_t i = 0; i < frontier->open_count; i++)
        if (frontier->nodes[frontier->open[i].number].bound >= needed)
            frontier->open[kept++] = frontier->open[i];
    if (kept < frontier->open_count)
        heap_make(frontier->open, kept);
    frontier->open_count = kept;
    drop_settled(frontier);
}

/* An open node is written as the number of the last node on its path that the reader has, with how
 * many branches follow; those branches from the top down; its bound; and its key. */
static void add_path(struct word_list *words, struct tree_node *nodes,
                     const struct program *program, uint32_t node, uint32_t known, uint32_t *count,
                     struct word_list *written) {
    size_t first = written->count;
    for (; node >= known && !nodes[node].number; node = nodes[node].parent)
        add_word(written, node);
    uint64_t above = node < known ? node : nodes[node].number;
    add_word(words, above << 32 | (written->count - first));
    for (size_t low = first, high = written->count; low + 1 < high; low++) {
        uint64_t top = written->words[--high];
        written->words[high] = written->words[low];
        written->words[low] = top;
    }
    for (size_t i = first; i < written->count; i++) {
        struct tree_node *next = &nodes[written->words[i]];
        next->number = (*count)++;
        add_word(words, (uint64_t)next->item << 1 | next->up);
        if (program->upper[next->item] > 1)
            add_word(words, (uint64_t)next->split);
    }
}

void add_node_words(struct word_list *words, struct frontier *frontier,
                    const struct program *program, const struct heap_entry *open, size_t count,
                    uint32_t known, struct word_list *written) {
    size_t first = written->count;
    uint32_t numbered = known;
    add_word(words, count);
    for (size_t i = 0; i < count; i++) {
        add_path(words, frontier->nodes, program, open[i].number, known, &numbered, written);
        add_word(words, (uint64_t)frontier->nodes[open[i].number].bound);
        add_word(words, bits_of_double(open[i].key));
    }
    for (size_t i = first; i < written->count; i++)
        frontier->nodes[written->words[i]].number = 0;
    words->out_of_memory |= written->out_of_memory;
}

void add_frontier_words(struct word_list *words, struct frontier *frontier,
                        const struct program *program, uint32_t known) {
    struct word_list written = {0};
    add_node_words(words, frontier, program, frontier->open, frontier->open_count, known, &written);
    word_list_free(&written);
}

static bool read_branch(struct word_cursor *cursor, const struct program *program,
                        struct branch *branch) {
    uint64_t word = next_word(cursor);
    if (word >> 1 >= program->size.items)
        return false;
    *branch = (struct branch){(uint32_t)(word >> 1), .up = word & 1};
    if (program->upper[branch->item] > 1)
        branch->split = (int64_t)next_word(cursor);
    return branch->split >= 0 && branch->split < program->upper[branch->item] && !cursor->overrun;
}

bool read_node_words(struct word_cursor *cursor, struct frontier *frontier,
                     const struct program *program, struct word_cursor known) {
    size_t first_new = frontier->node_count;
    for (uint64_t left = next_word(cursor); left > 0 && !cursor->overrun; left--) {
        uint64_t word = next_word(cursor), node = word >> 32;
        if (node > known.left)
            node += first_new - known.left - 1;
        else if (node != ROOT_NODE)
            node = known.words[node - 1];
        if (node >= frontier->node_count)
            return false;
        for (uint32_t branches = (uint32_t)word; branches > 0; branches--) {
            struct branch branch;
            if (!read_branch(cursor, program, &branch))
                return false;
            node = add_node(frontier, (uint32_t)node, branch, INT64_MAX);
        }
        frontier->nodes[node].bound = (int64_t)next_word(cursor);
        open_node(frontier, (uint32_t)node, double_of_bits(next_word(cursor)));
    }
    return !cursor->overrun;
}

/* The open nodes of a tree. Each is a path of branches from the root, and paths share their starts,
 * in memory and in words. */
#pragma once

#include "core/heap.h"
#include "core/word_list.h"
#include "methods/tree/branch.h"

enum { ROOT_NODE = 0 };

/** A key is minus the value that a node promises. This one comes before all of those. */
static const double URGENT_KEY = -0x1p70;

struct tree_node {
    int64_t split, bound;
    uint32_t item, parent;
    uint32_t number; /* in the words that are being written, or 0 */
    bool up;
};

struct frontier {
    struct tree_node *nodes; /* the open ones, those above them, and some that are settled */
    struct heap_entry *open;
    size_t node_count, node_room, open_count, open_room;
    struct budget *budget; /* learns if memory runs out, and then nothing is added */
};

/** It holds the root, which is not open. Call frontier_free either way. */
bool frontier_create(struct frontier *frontier, struct budget *budget);
void frontier_free(struct frontier *frontier);

uint32_t add_node(struct frontier *frontier, uint32_t parent, struct branch branch, int64_t bound);

/** The node with the least key is taken first. */
void open_node(struct frontier *frontier, uint32_t node, double key);

static inline struct branch branch_to(const struct tree_node *node) {
    return (struct branch){node->item, node->up, .split = node->split};
}

/** Of all open nodes. O(open nodes). */
int64_t frontier_bound(const struct frontier *frontier);

/** Lets so many of the open nodes with the highest bounds come first. O(open nodes). */
void frontier_promote(struct frontier *frontier, size_t count);

/** Closes the nodes that cannot reach `needed`, and frees what no open node lies under. */
void frontier_prune(struct frontier *frontier, int64_t needed);

static inline size_t frontier_bytes(const struct frontier *frontier) {
    return frontier->node_room * sizeof *frontier->nodes +
           frontier->open_room * sizeof *frontier->open;
}

/** Writes some open nodes for a reader who has the first `known` nodes, which is at least the root.
 * Appends the other nodes that it needs to `written`, in the order in which the reader adds them.
 */
void add_node_words(struct word_list *words, struct frontier *frontier,
                    const struct program *program, const struct heap_entry *open, size_t count,
                    uint32_t known, struct word_list *written);

/** Opens those nodes. `known` lists the ones after the root that the writer took as known. False if
 * the words make no sense. */
bool read_node_words(struct word_cursor *cursor, struct frontier *frontier,
                     const struct program *program, struct word_cursor known);

/** All open nodes, as add_node_words writes them. */
void add_frontier_words(struct word_list *words, struct frontier *frontier,
                        const struct program *program, uint32_t known);

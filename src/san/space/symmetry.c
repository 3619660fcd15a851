/* Expressions are compared by a 64-bit fingerprint that ignores the order of the operands of sums,
 * products, conjunctions and the like. So `(st a == on) + (st b == on)` is seen to be symmetric. */
#include "san/space/symmetry.h"

#include "core/hash.h"

static const uint64_t PRIME = UINT64_MAX - 58;

/* Nodes fingerprinted in one refinement. After that, automata that are singled out stay apart. */
static const uint64_t MOST_WORK = 10000000;

struct node_fingerprint {
    uint64_t whole;
    uint64_t operands; /* their sum, which a parent of the same family adds to its own */
};

struct swap_test {
    const struct san_model *model;
    const uint32_t *roots;
    size_t root_count;
    uint32_t *nodes, node_count;
    struct node_fingerprint *fingerprints;
    uint64_t work;
};

static uint64_t plus(uint64_t a, uint64_t b) {
    return (uint64_t)(((uint128)a + b) % PRIME);
}

/* A telescoping sum: a span's fingerprint equals the sum of those of its members. */
static uint64_t span_fingerprint(uint32_t first, uint32_t last) {
    return plus(hash_mix(1, last + 1), PRIME - hash_mix(1, first) % PRIME);
}

/* The operation under which this one's operands commute and associate, or SAN_CONSTANT. */
static enum san_operation family_of(enum san_operation operation) {
    if (operation == SAN_DIVIDE || operation == SAN_MULTIPLY || operation == SAN_REWARD_PRODUCT)
        return SAN_MULTIPLY;
    if (operation == SAN_ADD || operation == SAN_SUBTRACT || san_reads_state(operation))
        return SAN_ADD;
    bool associates = operation == SAN_AND || operation == SAN_OR || operation == SAN_XOR ||
                      operation == SAN_MIN || operation == SAN_MAX;
    return associates ? operation : SAN_CONSTANT;
}

static uint64_t leaf_operands(const struct san_node *leaf, uint32_t a, uint32_t b) {
    bool has_a = leaf->left <= a && a <= leaf->right, has_b = leaf->left <= b && b <= leaf->right;
    uint64_t members = span_fingerprint(leaf->left, leaf->right);
    if (has_a != has_b) {
        uint32_t leaving = has_a ? a : b, joining = has_a ? b : a;
        members = plus(plus(members, span_fingerprint(joining, joining)),
                       PRIME - span_fingerprint(leaving, leaving));
    }
    return (uint64_t)((uint128)members * hash_mix(leaf->operation, leaf->state) % PRIME);
}

static uint64_t operand_fingerprint(const struct swap_test *test, uint32_t node,
                                    enum san_operation family) {
    bool carried =
        family != SAN_CONSTANT && family_of(test->model->nodes[node].operation) == family;
    return carried ? test->fingerprints[node].operands : test->fingerprints[node].whole;
}

static uint64_t binary_operands(const struct swap_test *test, const struct san_node *node) {
    enum san_operation operation = node->operation, family = family_of(operation);
    bool commutes = family == operation || operation == SAN_EQUAL || operation == SAN_UNEQUAL ||
                    operation == SAN_EQUIVALENT;
    return plus(operand_fingerprint(test, node->left, family),
                commutes ? operand_fingerprint(test, node->right, family)
                         : hash_mix(operation, test->fingerprints[node->right].whole));
}

/* The fingerprint of all the roots, with the automata `a` and `b` swapped. */
static uint64_t fingerprint(struct swap_test *test, uint32_t a, uint32_t b) {
    for (uint32_t i = 0; i < test->node_count; i++) {
        const struct san_node *node = &test->model->nodes[test->nodes[i]];
        uint64_t operands = node->operation == SAN_CONSTANT    ? bits_of_double(node->value)
                            : san_reads_state(node->operation) ? leaf_operands(node, a, b)
                                                               : binary_operands(test, node);
        enum san_operation family = family_of(node->operation);
        test->fingerprints[test->nodes[i]] = (struct node_fingerprint){
            hash_mix(family == SAN_CONSTANT ? node->operation : family, operands), operands};
    }
    uint64_t all = 0;
    for (size_t i = 0; i < test->root_count; i++)
        all = hash_mix(all, test->fingerprints[test->roots[i]].whole);
    test->work += test->node_count + test->root_count;
    return all;
}

/* Splitting a class makes parts, each represented by its first automaton. The parts of one old
 * class form a list, newest first. */
struct place_in_class {
    bool starts_stretch; /* some span starts here, or ends just before */
    uint32_t newest;     /* indexed by old class: the head of its list */
    uint32_t older;      /* indexed by representative: the next in its list */
};

static void split(struct swap_test *test, struct place_in_class *places, uint32_t *partition) {
    const struct san_model *model = test->model;
    for (uint32_t i = 0; i < test->node_count; i++) {
        const struct san_node *node = &model->nodes[test->nodes[i]];
        if (san_reads_state(node->operation))
            places[node->left].starts_stretch = places[node->right + 1].starts_stretch = true;
    }
    for (uint32_t a = 0; a < model->automaton_count; a++)
        places[a].newest = NO_INDEX;
    uint64_t unswapped = fingerprint(test, 0, 0);
    for (uint32_t a = 0, classes = 0, previous = NO_INDEX; a < model->automaton_count; a++) {
        uint32_t old = partition[a], twin = places[old].newest;
        if (old == previous && !places[a].starts_stretch)
            twin = a - 1;
        else
            while (twin != NO_INDEX &&
                   (test->work > MOST_WORK || fingerprint(test, twin, a) != unswapped))
                twin = test->work > MOST_WORK ? NO_INDEX : places[twin].older;
        previous = old;
        partition[a] = twin == NO_INDEX ? classes++ : partition[twin];
        if (twin == NO_INDEX) {
            places[a].older = places[old].newest;
            places[old].newest = a;
        }
    }
}

bool san_refine(const struct san_model *model, const uint32_t *roots, size_t root_count,
                uint32_t *partition, struct error *error) {
    struct swap_test test = {.model = model, .roots = roots, .root_count = root_count};
    struct place_in_class *places = NULL;
    struct arena arena = {0};
    test.nodes = san_nodes_under(model, roots, root_count, &test.node_count, &arena);
    bool ok = test.nodes && NEW_IN(&arena, test.fingerprints, model->node_count) &&
              NEW_IN(&arena, places, model->automaton_count + 1);
    if (ok)
        split(&test, places, partition);
    arena_free(&arena);
    return ok || out_of_memory(error);
}

/* Two local events with the same rate count as the same, whatever their names. */
static uint64_t body_fingerprint(const struct san_model *model, const struct san_body *body) {
    uint64_t hash = 0, arcs = 0;
    for (uint32_t state = 0; state < body->state_count; state++)
        hash = hash_mix(hash_mix(hash, body->state_names[state]),
                        bits_of_double(body->rewards[state]));
    for (uint32_t i = 0; i < body->joined_count; i++)
        hash = hash_mix(hash, body->joined[i]);
    for (uint32_t i = 0; i < body->first_arc[body->state_count]; i++) {
        const struct san_arc *arc = &body->arcs[i];
        const struct san_event *event = &model->events[arc->event];
        uint64_t label = hash_mix(event->rate, event->synchronises ? arc->event : NO_INDEX);
        arcs += hash_mix(hash_mix(hash_mix(label, arc->from), arc->to), arc->probability);
    }
    return hash_mix(hash, arcs);
}

bool san_find_replicas(const struct san_model *model, uint32_t *partition, struct error *error) {
    struct dictionary bodies = {0};
    bool ok = true;
    for (uint32_t a = 0; ok && a < model->automaton_count; a++) {
        uint32_t body = model->automata[a].body;
        if (a > 0 && body == model->automata[a - 1].body) {
            partition[a] = partition[a - 1];
        } else {
            uint64_t hash = body_fingerprint(model, &model->bodies[body]);
            ok = (partition[a] = dictionary_add(&bodies, &hash, sizeof hash)) != NO_INDEX;
        }
    }
    dictionary_free(&bodies);
    struct arena arena = {0};
    size_t count;
    uint32_t *roots = ok ? san_move_roots(model, &count, &arena) : NULL;
    if (roots)
        roots[count++] = model->reachability.node;
    ok = roots ? san_refine(model, roots, count, partition, error) : out_of_memory(error);
    arena_free(&arena);
    return ok;
}

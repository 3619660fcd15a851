/* Expressions are compared by a 64-bit fingerprint that ignores the order of the operands of sums,
 * products, conjunctions and the like. So `(st a == on) + (st b == on)` is seen to be symmetric. */
#include "san/symmetry.h"

static const uint64_t PRIME = UINT64_MAX - 58;

/* Nodes fingerprinted in one refinement. After that, automata that are singled out stay apart. */
static const uint64_t MOST_WORK = 10000000;

struct fingerprint {
    uint64_t whole;
    uint64_t operands; /* their sum, which a parent of the same family carries on */
};

struct comparison {
    const struct san_model *model;
    const uint32_t *roots;
    size_t root_count;
    uint32_t *nodes, node_count;
    struct fingerprint *prints;
    uint64_t work;
};

static uint64_t plus(uint64_t a, uint64_t b) {
    return (uint64_t)(((uint128)a + b) % PRIME);
}

/* Equal to the sum of the prints of its members, each taken alone. */
static uint64_t span_print(uint32_t first, uint32_t last) {
    return plus(san_mix(1, last + 1), PRIME - san_mix(1, first) % PRIME);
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
    uint64_t members = span_print(leaf->left, leaf->right);
    if (has_a != has_b) {
        uint32_t leaving = has_a ? a : b, joining = has_a ? b : a;
        members =
            plus(plus(members, span_print(joining, joining)), PRIME - span_print(leaving, leaving));
    }
    return (uint64_t)((uint128)members * san_mix(leaf->operation, leaf->state) % PRIME);
}

static uint64_t operand_print(const struct comparison *comparison, uint32_t node,
                              enum san_operation family) {
    bool carried =
        family != SAN_CONSTANT && family_of(comparison->model->nodes[node].operation) == family;
    return carried ? comparison->prints[node].operands : comparison->prints[node].whole;
}

static uint64_t binary_operands(const struct comparison *comparison, const struct san_node *node) {
    enum san_operation operation = node->operation, family = family_of(operation);
    bool commutes = family == operation || operation == SAN_EQUAL || operation == SAN_UNEQUAL ||
                    operation == SAN_EQUIVALENT;
    return plus(operand_print(comparison, node->left, family),
                commutes ? operand_print(comparison, node->right, family)
                         : san_mix(operation, comparison->prints[node->right].whole));
}

/* Of all the roots, with the automata `a` and `b` swapped. */
static uint64_t fingerprint(struct comparison *comparison, uint32_t a, uint32_t b) {
    for (uint32_t i = 0; i < comparison->node_count; i++) {
        const struct san_node *node = &comparison->model->nodes[comparison->nodes[i]];
        uint64_t operands = node->operation == SAN_CONSTANT    ? san_bits_of(node->value)
                            : san_reads_state(node->operation) ? leaf_operands(node, a, b)
                                                               : binary_operands(comparison, node);
        enum san_operation family = family_of(node->operation);
        comparison->prints[comparison->nodes[i]] = (struct fingerprint){
            san_mix(family == SAN_CONSTANT ? node->operation : family, operands), operands};
    }
    uint64_t all = 0;
    for (size_t i = 0; i < comparison->root_count; i++)
        all = san_mix(all, comparison->prints[comparison->roots[i]].whole);
    comparison->work += comparison->node_count + comparison->root_count;
    return all;
}

struct place_in_class {
    bool starts_stretch; /* some span starts here, or ends just before */
    uint32_t newest;     /* of the old class of this number: the founder of its newest part */
    uint32_t older;      /* of a founder: the one before it in the same old class */
};

static void split(struct comparison *comparison, struct place_in_class *places,
                  uint32_t *partition) {
    const struct san_model *model = comparison->model;
    for (uint32_t i = 0; i < comparison->node_count; i++) {
        const struct san_node *node = &model->nodes[comparison->nodes[i]];
        if (san_reads_state(node->operation))
            places[node->left].starts_stretch = places[node->right + 1].starts_stretch = true;
    }
    for (uint32_t a = 0; a < model->automaton_count; a++)
        places[a].newest = SAN_NONE;
    uint64_t unswapped = fingerprint(comparison, 0, 0);
    for (uint32_t a = 0, classes = 0, previous = SAN_NONE; a < model->automaton_count; a++) {
        uint32_t old = partition[a], twin = places[old].newest;
        if (old == previous && !places[a].starts_stretch)
            twin = a - 1;
        else
            while (twin != SAN_NONE &&
                   (comparison->work > MOST_WORK || fingerprint(comparison, twin, a) != unswapped))
                twin = comparison->work > MOST_WORK ? SAN_NONE : places[twin].older;
        previous = old;
        partition[a] = twin == SAN_NONE ? classes++ : partition[twin];
        if (twin == SAN_NONE) {
            places[a].older = places[old].newest;
            places[old].newest = a;
        }
    }
}

bool san_refine(const struct san_model *model, const uint32_t *roots, size_t root_count,
                uint32_t *partition, struct error *error) {
    struct comparison comparison = {.model = model, .roots = roots, .root_count = root_count};
    struct place_in_class *places = NULL;
    comparison.nodes = san_nodes_under(model, roots, root_count, &comparison.node_count);
    bool ok = comparison.nodes && NEW_ARRAY(comparison.prints, model->node_count) &&
              NEW_ARRAY(places, model->automaton_count + 1);
    if (ok)
        split(&comparison, places, partition);
    free(comparison.nodes);
    free(comparison.prints);
    free(places);
    return ok || out_of_memory(error);
}

/* A local event counts by its rate, whatever its name. */
static uint64_t body_print(const struct san_model *model, const struct san_body *body) {
    uint64_t print = 0, arcs = 0;
    for (uint32_t state = 0; state < body->state_count; state++)
        print =
            san_mix(san_mix(print, body->state_names[state]), san_bits_of(body->rewards[state]));
    for (uint32_t i = 0; i < body->joined_count; i++)
        print = san_mix(print, body->joined[i]);
    for (uint32_t i = 0; i < body->first_arc[body->state_count]; i++) {
        const struct san_arc *arc = &body->arcs[i];
        const struct san_event *event = &model->events[arc->event];
        uint64_t label = san_mix(event->rate, event->synchronises ? arc->event : SAN_NONE);
        arcs += san_mix(san_mix(san_mix(label, arc->from), arc->to), arc->probability);
    }
    return san_mix(print, arcs);
}

bool san_find_replicas(const struct san_model *model, uint32_t *partition, struct error *error) {
    struct dictionary bodies = {0};
    bool ok = true;
    for (uint32_t a = 0; ok && a < model->automaton_count; a++) {
        uint32_t body = model->automata[a].body;
        if (a > 0 && body == model->automata[a - 1].body) {
            partition[a] = partition[a - 1];
        } else {
            uint64_t print = body_print(model, &model->bodies[body]);
            ok = (partition[a] = dictionary_add(&bodies, &print, sizeof print)) != SAN_NONE;
        }
    }
    dictionary_free(&bodies);
    size_t count;
    uint32_t *roots = ok ? san_move_roots(model, &count) : NULL;
    if (!roots)
        return out_of_memory(error);
    roots[count++] = model->reachability.node;
    ok = san_refine(model, roots, count, partition, error);
    free(roots);
    return ok;
}

/* Turns marks into the list of the marked, in place. */
static uint32_t list_marked(uint32_t *marks, uint32_t size) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < size; i++)
        if (marks[i])
            marks[count++] = i;
    return count;
}

uint32_t *san_nodes_under(const struct san_model *model, const uint32_t *roots, size_t root_count,
                          uint32_t *count) {
    uint32_t *marks;
    if (!NEW_ARRAY(marks, model->node_count))
        return NULL;
    for (size_t i = 0; i < root_count; i++)
        marks[roots[i]] = 1;
    for (uint32_t i = model->node_count; i-- > 0;)
        if (marks[i] && model->nodes[i].operation >= SAN_ADD)
            marks[model->nodes[i].left] = marks[model->nodes[i].right] = 1;
    *count = list_marked(marks, model->node_count);
    return marks;
}

uint32_t *san_move_roots(const struct san_model *model, size_t *count) {
    uint32_t *marks;
    if (!NEW_ARRAY(marks, model->node_count + 1))
        return NULL;
    for (uint32_t b = 0; b < model->body_count; b++) {
        const struct san_body *body = &model->bodies[b];
        for (uint32_t i = 0; i < body->first_arc[body->state_count]; i++)
            marks[body->arcs[i].probability] = marks[model->events[body->arcs[i].event].rate] = 1;
    }
    *count = list_marked(marks, model->node_count);
    return marks;
}

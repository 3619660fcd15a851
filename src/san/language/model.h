/* A stochastic automata network as its file describes it, with every name resolved. */
#pragma once

#include "core/arena.h"
#include "core/dictionary.h"
#include "core/error.h"

#include <math.h>

/** Line 0 is a setting, whose number is then in `column`. */
struct san_place {
    uint32_t line, column;
};

enum san_operation {
    SAN_CONSTANT,
    /* These read the automata from `left` to `right`; with a `state`, only those that are in it. */
    SAN_POSITION,
    SAN_COUNT,
    SAN_REWARD_SUM,
    SAN_REWARD_PRODUCT,
    /* These combine the nodes `left` and `right`. */
    SAN_ADD,
    SAN_SUBTRACT,
    SAN_MULTIPLY,
    SAN_DIVIDE,
    SAN_EQUAL,
    SAN_UNEQUAL,
    SAN_LESS,
    SAN_AT_MOST,
    SAN_GREATER,
    SAN_AT_LEAST,
    SAN_AND,
    SAN_OR,
    SAN_XOR,
    SAN_IMPLIES,
    SAN_EQUIVALENT,
    SAN_MIN,
    SAN_MAX,
};

/** Equal expressions are one node, and a node comes after its operands. */
struct san_node {
    enum san_operation operation;
    uint32_t left, right;
    uint32_t state; /* a name, or NO_INDEX */
    double value;
};

/** One label of one arc. */
struct san_arc {
    uint32_t from, to, event;
    uint32_t probability; /* a node */
    struct san_place place;
};

/** What the copies of one `aut` share. */
struct san_body {
    uint32_t state_count;
    uint32_t first_state; /* in the model's `states` */
    uint32_t *state_names;
    double *rewards, least_reward, most_reward;
    struct san_arc *arcs; /* by state, then by event */
    uint32_t *first_arc;  /* of each state, and the end of the last */
    uint32_t *joined;     /* the synchronising events that it takes part in, rising */
    uint32_t joined_count;
};

struct san_automaton {
    uint32_t name, body;
};

struct san_event {
    uint32_t name;
    uint32_t rate; /* a node */
    bool synchronises;
    struct san_place place;
};

struct san_formula {
    uint32_t name, node;
    struct san_place place;
};

/** `--set NAME=VALUE`. The value is an expression, or a domain with or without its brackets. */
struct san_setting {
    const char *name, *value;
};

struct san_model {
    struct arena arena;
    const char *file;
    const struct san_setting *settings;
    struct dictionary names;  /* texts such as "idle" and "worker[3]" */
    struct dictionary states; /* pairs of a body and a name */
    uint32_t name;
    struct san_node *nodes;
    struct san_body *bodies;
    struct san_automaton *automata;
    struct san_event *events;
    struct san_formula *results;
    uint32_t node_count, body_count, automaton_count, event_count, result_count;
    struct san_formula reachability;
    bool partial;
};

void san_model_free(struct san_model *model);

static inline const char *san_name(const struct san_model *model, uint32_t name) {
    return dictionary_key(&model->names, name);
}

/** The position of the body's state of that name, or NO_INDEX. */
uint32_t san_position(const struct san_model *model, uint32_t body, uint32_t name);

/** Lists, rising, the nodes that the roots are made of. Returns NULL without memory. */
uint32_t *san_nodes_under(const struct san_model *model, const uint32_t *roots, size_t root_count,
                          uint32_t *count, struct arena *arena);

/** Lists the rates and probabilities on the model's arcs, and leaves room for one more. */
uint32_t *san_move_roots(const struct san_model *model, size_t *count, struct arena *arena);

/** These start the message with "FILE:LINE:COLUMN: ". The error is one of bad input. */
__attribute__((format(printf, 4, 5))) void san_error(const struct san_model *model,
                                                     struct san_place place, struct error *error,
                                                     const char *format, ...);
#define SAN_WARN(model, place, warnings, ...)          \
    do {                                               \
        struct error placed;                           \
        san_error(model, place, &placed, __VA_ARGS__); \
        warn_user(warnings, "%s", placed.message);     \
    } while (0)
#define SAN_FAIL(...) (san_error(__VA_ARGS__), false)

static inline bool san_reads_state(enum san_operation operation) {
    return operation >= SAN_POSITION && operation < SAN_ADD;
}

/** An operation on two values. Unlike fmin and fmax, min and max do not hide an undefined one. */
static inline double san_apply(enum san_operation operation, double a, double b) {
    switch (operation) {
    case SAN_ADD:
        return a + b;
    case SAN_SUBTRACT:
        return a - b;
    case SAN_MULTIPLY:
        return a * b;
    case SAN_DIVIDE:
        return a / b;
    case SAN_EQUAL:
        return a == b;
    case SAN_UNEQUAL:
        return a != b;
    case SAN_LESS:
        return a < b;
    case SAN_AT_MOST:
        return a <= b;
    case SAN_GREATER:
        return a > b;
    case SAN_AT_LEAST:
        return a >= b;
    case SAN_AND:
        return a != 0 && b != 0;
    case SAN_OR:
        return a != 0 || b != 0;
    case SAN_XOR:
        return (a != 0) != (b != 0);
    case SAN_IMPLIES:
        return a == 0 || b != 0;
    case SAN_EQUIVALENT:
        return (a != 0) == (b != 0);
    case SAN_MIN:
        return a < b || isnan(a) ? a : b;
    default:
        return a > b || isnan(a) ? a : b;
    }
}

#include "methods/pieces.h"

#include "methods/mip/subtrees.h"

static const struct piece_code codes[] = {
    [JOIN_QUERIES] = {NULL, NULL},

    [SUBTREES] = {&subtrees_on_cpu, NULL},
};

const struct piece_code *piece_code(enum piece_kind kind) {
    return &codes[kind];
}

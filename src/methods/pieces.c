#include "methods/pieces.h"

static const struct piece_code codes[] = {
    [JOIN_QUERIES] = {NULL, NULL},

    [SUBTREES] = {NULL, NULL},
};

const struct piece_code *piece_code(enum piece_kind kind) {
    return &codes[kind];
}

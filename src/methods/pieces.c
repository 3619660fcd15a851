#include "methods/pieces.h"

#include "methods/join/pieces.h"
#include "methods/mip/subtrees.h"

static const struct piece_code codes[] = {
    [JOIN_QUERIES] = {&join_on_cpu, IF_CUDA(&join_on_gpu)},
    [SUBTREES] = {&subtrees_on_cpu, NULL},
};

const struct piece_code *piece_code(enum piece_kind kind) {
    return &codes[kind];
}

/* A solution of any shape: a prefix of the items, and a rising list of later ones. */
#pragma once

#include "methods/classic/plan.h"

/** One iteration's working memory. The threads of a GPU interleave theirs. */
struct scratch {
    uint32_t *cells;
    size_t size, stride;
};

SHARED_INLINE uint32_t *cell(struct scratch scratch, size_t index) {
#ifdef __CUDA_ARCH__
    index *= scratch.stride;
#endif
    return &scratch.cells[index];
}

/** Cuts the first `size` cells off `scratch`, which has that many. */
SHARED_INLINE struct scratch carve(struct scratch *scratch, size_t size) {
    struct scratch part = {scratch->cells, size, scratch->stride};
    scratch->cells = cell(*scratch, size);
    scratch->size -= size;
    return part;
}

struct packing {
    uint32_t prefix, count;
    struct scratch listed;
    int64_t room, value;
};

/** False if the scratch is full. */
SHARED_INLINE bool append_item(struct packing *packing, uint32_t item) {
    if (packing->count == packing->listed.size)
        return false;
    *cell(packing->listed, packing->count++) = item;
    return true;
}

/** As append_item, for an item that may belong a little before the end. */
SHARED_INLINE bool insert_item(struct packing *packing, uint32_t item) {
    if (packing->count == packing->listed.size)
        return false;
    uint32_t at = packing->count++;
    for (; at > 0 && *cell(packing->listed, at - 1) > item; at--)
        *cell(packing->listed, at) = *cell(packing->listed, at - 1);
    *cell(packing->listed, at) = item;
    return true;
}

/* A binary heap of numbers, with the least key on top. */
#pragma once

#include "core/portable.h"

struct heap_entry {
    double key;
    uint32_t number;
};

static inline void heap_sink(struct heap_entry *heap, size_t size, size_t place) {
    struct heap_entry sinking = heap[place];
    for (size_t child; (child = 2 * place + 1) < size; place = child) {
        child += child + 1 < size && heap[child + 1].key < heap[child].key;
        if (heap[child].key >= sinking.key)
            break;
        heap[place] = heap[child];
    }
    heap[place] = sinking;
}

/** Makes a heap of entries in any order, in O(size). */
static inline void heap_make(struct heap_entry *heap, size_t size) {
    for (size_t place = size / 2; place-- > 0;)
        heap_sink(heap, size, place);
}

/** The array must have room for one more. */
static inline void heap_push(struct heap_entry *heap, size_t *size, struct heap_entry entry) {
    size_t place = (*size)++;
    for (; place > 0 && entry.key < heap[(place - 1) / 2].key; place = (place - 1) / 2)
        heap[place] = heap[(place - 1) / 2];
    heap[place] = entry;
}

/** The top entry also stays in the array, just past the new end. */
static inline struct heap_entry heap_pop(struct heap_entry *heap, size_t *size) {
    struct heap_entry top = heap[0];
    heap[0] = heap[--*size];
    heap_sink(heap, *size, 0);
    return heap[*size] = top;
}

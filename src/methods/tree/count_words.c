#include "methods/tree/count_words.h"

#include "core/bits.h"

void add_count_words(struct word_list *words, const struct program *program,
                     const int64_t *counts) {
    uint32_t items = program->size.items;
    uint64_t all = 1;
    for (uint32_t item = 0; item < items; item++)
        all |= (uint64_t)counts[item];
    uint32_t width = highest_bit(all) + 1;
    add_word(words, width);
    for (uint32_t item = 0; item < items;) {
        uint64_t word = 0;
        for (uint32_t shift = 0; shift + width <= 64 && item < items; shift += width)
            word |= (uint64_t)counts[item++] << shift;
        add_word(words, word);
    }
}

bool read_count_words(struct word_cursor *cursor, const struct program *program, int64_t *counts) {
    uint32_t items = program->size.items;
    uint64_t width = next_word(cursor);
    bool ok = width > 0 && width < 64;
    for (uint32_t item = 0; ok && item < items;) {
        uint64_t word = next_word(cursor);
        for (uint64_t shift = 0; shift + width <= 64 && item < items; shift += width, item++) {
            counts[item] = (int64_t)(word >> shift & (((uint64_t)1 << width) - 1));
            ok &= counts[item] <= program->upper[item];
        }
    }
    return ok && !cursor->overrun;
}

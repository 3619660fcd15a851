#include "core/word_list.h"

#include "core/arrays.h"

void add_words(struct word_list *list, const void *words, size_t count) {
    if (count == 0 || list->out_of_memory)
        return;
    size_t total = list->count + count;
    list->out_of_memory =
        (list->most && total > list->most) || !GROW(list->words, list->room, total);
    if (list->out_of_memory)
        return;
    memcpy(list->words + list->count, words, count * sizeof *list->words);
    list->count += count;
}

void word_list_free(struct word_list *list) {
    free(list->words);
    *list = (struct word_list){0};
}

const uint64_t *next_words(struct word_cursor *cursor, uint64_t count) {
    if ((cursor->overrun |= count > cursor->left) || !cursor->words)
        return NULL;
    cursor->words += count;
    cursor->left -= count;
    return cursor->words - count;
}

uint64_t next_word(struct word_cursor *cursor) {
    const uint64_t *word = next_words(cursor, 1);
    return word ? *word : 0;
}

/* 64-bit words as they are collected, and read again. They can be sent and stored as they are. */
#pragma once

#include "core/portable.h"

/** All zeros is an empty list. */
struct word_list {
    uint64_t *words;
    size_t count, room;
    size_t most;        /* words, past which it is out of memory; 0 for no limit */
    bool out_of_memory; /* once set, it stays and nothing more is added */
};

C_LINKAGE void add_words(struct word_list *list, const void *words, size_t count);
C_LINKAGE void word_list_free(struct word_list *list);

static inline void add_word(struct word_list *list, uint64_t word) {
    add_words(list, &word, 1);
}

/** Of a struct that holds only whole words. */
#define WORDS_IN(object) (sizeof(object) / (sizeof(uint64_t)))

struct word_cursor {
    const uint64_t *words;
    size_t left;
    bool overrun; /* more were asked for than there are */
};

static inline struct word_cursor cursor_at_start(const struct word_list *list) {
    struct word_cursor cursor = {list->words, list->count, false};
    return cursor;
}

/** The next `count` words, or NULL if there are fewer. */
const uint64_t *next_words(struct word_cursor *cursor, uint64_t count);

/** Gives 0 past the end. */
uint64_t next_word(struct word_cursor *cursor);

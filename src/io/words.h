/* Files of little-endian 64-bit words: a magic text, the words, and a CRC-32 of all that. */
#pragma once

#include "core/error.h"
#include "core/word_list.h"

#include <stdio.h>

enum { WORDS_MAGIC_SIZE = 16 };

struct word_writer {
    FILE *file;
    unsigned long checksum;
};

/** Write errors are left on the stream. */
struct word_writer words_begin(FILE *file, const char magic[WORDS_MAGIC_SIZE]);
void write_word(struct word_writer *out, uint64_t word);
void write_words(struct word_writer *out, const uint64_t *words, size_t count);
/** Its length, and then its words. */
void write_word_list(struct word_writer *out, const struct word_list *list);
void words_end(struct word_writer *out);

struct word_reader {
    unsigned char *bytes; /* NULL if there is no such file */
    size_t size, next;
};

/** Loads the file and checks it; `kind` names it in messages. Call words_close either way. */
bool words_open(struct word_reader *in, const char *path, const char magic[WORDS_MAGIC_SIZE],
                const char *kind, struct error *error);
/** Gives 0 past the end. */
uint64_t read_word(struct word_reader *in);
void read_words(struct word_reader *in, uint64_t *words, size_t count);
/** Fills an empty list. False if the file ends first, or if memory runs out. */
bool read_word_list(struct word_reader *in, struct word_list *list);
/** True if exactly the file's words have been read. */
bool words_are_over(const struct word_reader *in);
void words_close(struct word_reader *in);

#include "io/words.h"

#include "core/arrays.h"

#include <endian.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <zlib.h>

enum { WORD = sizeof(uint64_t), BLOCK_WORDS = 4096 };

static void write_bytes(struct word_writer *out, const void *bytes, size_t size) {
    out->checksum = crc32_z(out->checksum, bytes, size);
    fwrite(bytes, 1, size, out->file);
}

struct word_writer words_begin(FILE *file, const char magic[WORDS_MAGIC_SIZE]) {
    struct word_writer out = {file, 0};
    write_bytes(&out, magic, WORDS_MAGIC_SIZE);
    return out;
}

void write_word(struct word_writer *out, uint64_t word) {
    word = htole64(word);
    write_bytes(out, &word, WORD);
}

void write_words(struct word_writer *out, const uint64_t *words, size_t count) {
    uint64_t block[BLOCK_WORDS];
    for (size_t size; (size = min_u64(count, BLOCK_WORDS)) > 0; words += size, count -= size) {
        for (size_t i = 0; i < size; i++)
            block[i] = htole64(words[i]);
        write_bytes(out, block, size * WORD);
    }
}

void write_word_list(struct word_writer *out, const struct word_list *list) {
    write_word(out, list->count);
    write_words(out, list->words, list->count);
}

void words_end(struct word_writer *out) {
    write_word(out, out->checksum);
}

static uint64_t word_at(const unsigned char *bytes) {
    uint64_t word;
    memcpy(&word, bytes, WORD);
    return le64toh(word);
}

static bool load(struct word_reader *in, FILE *file, size_t size, const char *magic,
                 const char *kind, struct error *error) {
    char start[WORDS_MAGIC_SIZE];
    if (fread(start, 1, sizeof start, file) != sizeof start ||
        memcmp(start, magic, sizeof start) != 0)
        return FAIL(error, ERROR_INPUT, "this is not a %s of mochila", kind);
    if (size < sizeof start + WORD || size % WORD != 0)
        return FAIL(error, ERROR_INPUT, "the %s is damaged: it is cut short", kind);
    if (!(in->bytes = malloc(size)))
        return out_of_memory(error);
    in->size = size - WORD;
    in->next = sizeof start;
    return (fseek(file, 0, SEEK_SET) == 0 && fread(in->bytes, 1, size, file) == size &&
            word_at(in->bytes + in->size) == crc32_z(0, in->bytes, in->size)) ||
           FAIL(error, ERROR_INPUT, "the %s is damaged: its checksum is wrong", kind);
}

bool words_open(struct word_reader *in, const char *path, const char magic[WORDS_MAGIC_SIZE],
                const char *kind, struct error *error) {
    *in = (struct word_reader){0};
    struct stat status;
    if (stat(path, &status) != 0)
        return errno == ENOENT || FAIL(error, ERROR_INPUT, "cannot open: %s", strerror(errno));
    if (!S_ISREG(status.st_mode))
        return FAIL(error, ERROR_INPUT, "a %s must be a regular file", kind);
    FILE *file = fopen(path, "rb");
    if (!file)
        return FAIL(error, ERROR_INPUT, "cannot open: %s", strerror(errno));
    bool ok = load(in, file, (size_t)status.st_size, magic, kind, error);
    fclose(file);
    return ok;
}

uint64_t read_word(struct word_reader *in) {
    in->next += WORD;
    return in->next <= in->size ? word_at(in->bytes + in->next - WORD) : 0;
}

void read_words(struct word_reader *in, uint64_t *words, size_t count) {
    for (size_t i = 0; i < count; i++)
        words[i] = read_word(in);
}

bool read_word_list(struct word_reader *in, struct word_list *list) {
    uint64_t count = read_word(in);
    if (in->next > in->size || count > (in->size - in->next) / WORD ||
        !GROW(list->words, list->room, count))
        return false;
    list->count = count;
    read_words(in, list->words, count);
    return true;
}

bool words_are_over(const struct word_reader *in) {
    return in->next == in->size;
}

void words_close(struct word_reader *in) {
    free(in->bytes);
}

/* Numbers distinct strings of bytes from 0, in the order in which they are first added. */
#pragma once

#include "core/arrays.h"

/** All zeros is an empty one. */
struct dictionary {
    uint32_t count;
    struct dictionary_slot {
        uint32_t number; /* plus 1, or 0 in an empty one */
        uint32_t hash;
    } * slots;
    size_t slot_count;
    struct dictionary_entry {
        size_t start, size;
    } * entries;
    char *bytes;
    size_t entry_room, byte_count, byte_room;
};

/** The key's number, or NO_INDEX. */
uint32_t dictionary_find(const struct dictionary *dictionary, const void *key, size_t size);

/** The key's number, old or new, or NO_INDEX without memory. */
uint32_t dictionary_add(struct dictionary *dictionary, const void *key, size_t size);

enum { MOST_EXPECTED_KEYS = 64 };

/** Has the processor fetch what finding these keys will need. In a dictionary that outgrows the
 * cache, each search would otherwise wait for memory three times in turn. */
void dictionary_expect(const struct dictionary *dictionary, const char *const *keys,
                       const size_t *sizes, size_t count);

/** Aligned to 8 bytes and followed by a NUL. It moves when a key is added. */
static inline const void *dictionary_key(const struct dictionary *dictionary, uint32_t number) {
    return dictionary->bytes + dictionary->entries[number].start;
}

void dictionary_free(struct dictionary *dictionary);

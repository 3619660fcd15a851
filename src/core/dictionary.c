#include "core/dictionary.h"

#include "core/hash.h"
#include "core/pages.h"

/* What memcmp loads at once, however short the key. */
enum { COMPARED_BYTES = 32 };

static uint32_t hash_bytes(const char *bytes, size_t size) {
    uint64_t hash = size, word;
    for (; size >= sizeof word; bytes += sizeof word, size -= sizeof word) {
        memcpy(&word, bytes, sizeof word);
        uint128 product = (uint128)(hash ^ word) * 0xa0761d6478bd642fU;
        hash = (uint64_t)product ^ (uint64_t)(product >> 64);
    }
    word = 0;
    memcpy(&word, bytes, size);
    return (uint32_t)hash_mix(hash, word);
}

/* The first slot from `at` on that is empty or has the hash. */
static size_t probe(const struct dictionary *dictionary, size_t at, uint32_t hash) {
    for (;; at++) {
        struct dictionary_slot slot = dictionary->slots[at &= dictionary->slot_count - 1];
        if (!slot.number || slot.hash == hash)
            return at;
    }
}

/* The slot that holds the key, or the empty one where it belongs. */
static struct dictionary_slot *slot_of(const struct dictionary *dictionary, const void *key,
                                       size_t size, uint32_t hash) {
    for (size_t at = hash;; at++) {
        struct dictionary_slot *slot = &dictionary->slots[at = probe(dictionary, at, hash)];
        if (!slot->number)
            return slot;
        const struct dictionary_entry *entry = &dictionary->entries[slot->number - 1];
        if (entry->size == size && memcmp(dictionary->bytes + entry->start, key, size) == 0)
            return slot;
    }
}

static bool widen(struct dictionary *dictionary) {
    size_t slot_count = max_u64(2 * dictionary->slot_count, 64);
    struct dictionary_slot *slots;
    if (!NEW_ARRAY(slots, slot_count))
        return false;
    /* The advice holds as the keys' blocks grow. */
    prefer_huge_pages(slots, slot_count * sizeof *slots);
    prefer_huge_pages(dictionary->entries, dictionary->entry_room * sizeof *dictionary->entries);
    prefer_huge_pages(dictionary->bytes, dictionary->byte_room);
    for (size_t old = 0; old < dictionary->slot_count; old++) {
        if (!dictionary->slots[old].number)
            continue;
        size_t at = dictionary->slots[old].hash;
        while (slots[at & (slot_count - 1)].number)
            at++;
        slots[at & (slot_count - 1)] = dictionary->slots[old];
    }
    free(dictionary->slots);
    dictionary->slots = slots;
    dictionary->slot_count = slot_count;
    return true;
}

void dictionary_expect(const struct dictionary *dictionary, const char *const *keys,
                       const size_t *sizes, size_t count) {
    uint32_t hashes[MOST_EXPECTED_KEYS], numbers[MOST_EXPECTED_KEYS];
    if (dictionary->count == 0)
        return;
    const char *end = dictionary->bytes + dictionary->byte_count;
    for (size_t i = 0; i < count; i++) {
        hashes[i] = hash_bytes(keys[i], sizes[i]);
        __builtin_prefetch(&dictionary->slots[hashes[i] & (dictionary->slot_count - 1)]);
    }
    for (size_t i = 0; i < count; i++) {
        numbers[i] =
            max_u32(dictionary->slots[probe(dictionary, hashes[i], hashes[i])].number, 1) - 1;
        __builtin_prefetch(&dictionary->entries[numbers[i]]);
    }
    for (size_t i = 0; i < count; i++) {
        const char *key = dictionary_key(dictionary, numbers[i]);
        __builtin_prefetch(key);
        __builtin_prefetch(key + min_u64(COMPARED_BYTES - 1, (size_t)(end - key)));
    }
}

uint32_t dictionary_find(const struct dictionary *dictionary, const void *key, size_t size) {
    return dictionary->count ? slot_of(dictionary, key, size, hash_bytes(key, size))->number - 1
                             : NO_INDEX;
}

uint32_t dictionary_add(struct dictionary *dictionary, const void *key, size_t size) {
    if (2 * (size_t)dictionary->count >= dictionary->slot_count && !widen(dictionary))
        return NO_INDEX;
    uint32_t hash = hash_bytes(key, size);
    struct dictionary_slot *slot = slot_of(dictionary, key, size, hash);
    if (slot->number)
        return slot->number - 1;
    size_t start = dictionary->byte_count, end = start + (size / 8 + 1) * 8;
    if (!GROW(dictionary->entries, dictionary->entry_room, dictionary->count + 1) ||
        !GROW(dictionary->bytes, dictionary->byte_room, end))
        return NO_INDEX;
    memcpy(dictionary->bytes + start, key, size);
    dictionary->bytes[start + size] = '\0';
    dictionary->byte_count = end;
    dictionary->entries[dictionary->count] = (struct dictionary_entry){start, size};
    *slot = (struct dictionary_slot){++dictionary->count, hash};
    return slot->number - 1;
}

void dictionary_free(struct dictionary *dictionary) {
    free(dictionary->slots);
    free(dictionary->entries);
    free(dictionary->bytes);
    *dictionary = (struct dictionary){0};
}

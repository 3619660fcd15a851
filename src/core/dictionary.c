#include "core/dictionary.h"

#include "core/hash.h"

static uint64_t hash_bytes(const char *bytes, size_t size) {
    uint64_t hash = size, word;
    for (; size >= sizeof word; bytes += sizeof word, size -= sizeof word) {
        memcpy(&word, bytes, sizeof word);
        uint128 product = (uint128)(hash ^ word) * 0xa0761d6478bd642fU;
        hash = (uint64_t)product ^ (uint64_t)(product >> 64);
    }
    word = 0;
    memcpy(&word, bytes, size);
    return hash_mix(hash, word);
}

/* The slot that holds the key, or the empty one where it belongs. */
static uint32_t *slot_of(const struct dictionary *dictionary, const void *key, size_t size,
                         uint64_t hash) {
    for (uint64_t at = hash;; at++) {
        uint32_t *slot = &dictionary->slots[at & (dictionary->slot_count - 1)];
        if (!*slot)
            return slot;
        const struct dictionary_entry *entry = &dictionary->entries[*slot - 1];
        if (entry->hash == hash && entry->size == size &&
            memcmp(dictionary->bytes + entry->start, key, size) == 0)
            return slot;
    }
}

static bool widen(struct dictionary *dictionary) {
    size_t slot_count = max_u64(2 * dictionary->slot_count, 64);
    uint32_t *slots;
    if (!NEW_ARRAY(slots, slot_count))
        return false;
    for (uint32_t number = 0; number < dictionary->count; number++) {
        uint64_t at = dictionary->entries[number].hash;
        while (slots[at & (slot_count - 1)])
            at++;
        slots[at & (slot_count - 1)] = number + 1;
    }
    free(dictionary->slots);
    dictionary->slots = slots;
    dictionary->slot_count = slot_count;
    return true;
}

uint32_t dictionary_find(const struct dictionary *dictionary, const void *key, size_t size) {
    return dictionary->count ? *slot_of(dictionary, key, size, hash_bytes(key, size)) - 1
                             : NO_INDEX;
}

uint32_t dictionary_add(struct dictionary *dictionary, const void *key, size_t size) {
    if (2 * (size_t)dictionary->count >= dictionary->slot_count && !widen(dictionary))
        return NO_INDEX;
    uint64_t hash = hash_bytes(key, size);
    uint32_t *slot = slot_of(dictionary, key, size, hash);
    if (*slot)
        return *slot - 1;
    size_t start = dictionary->byte_count, end = start + (size / 8 + 1) * 8;
    if (!GROW(dictionary->entries, dictionary->entry_room, dictionary->count + 1) ||
        !GROW(dictionary->bytes, dictionary->byte_room, end))
        return NO_INDEX;
    memcpy(dictionary->bytes + start, key, size);
    dictionary->bytes[start + size] = '\0';
    dictionary->byte_count = end;
    dictionary->entries[dictionary->count] = (struct dictionary_entry){start, size, hash};
    *slot = ++dictionary->count;
    return *slot - 1;
}

void dictionary_free(struct dictionary *dictionary) {
    free(dictionary->slots);
    free(dictionary->entries);
    free(dictionary->bytes);
    *dictionary = (struct dictionary){0};
}

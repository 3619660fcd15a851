/* A set of keys. It is a hash table, until a bit for every possible key takes no more room. */
#pragma once

#include "core/bits.h"
#include "san/space/layout.h"

struct state_set {
    uint32_t words;
    uint64_t key_limit;
    uint64_t *keys; /* as they were added, or rising once sealed */
    size_t count, key_room;
    uint32_t *slots; /* a state's number plus 1, or 0 */
    size_t slot_count;
    struct state_block {
        uint64_t bits, before;
    } * blocks;
};

static inline struct state_set state_set_for(const struct san_layout *layout) {
    return (struct state_set){.words = layout->words, .key_limit = layout->key_limit};
}

/** False without memory. */
bool state_set_add(struct state_set *set, const uint64_t *key);

/** Renumbers the states by rising key. No more may be added. */
void state_set_seal(struct state_set *set);

/** Frees all but the keys. */
void state_set_drop_index(struct state_set *set);
void state_set_free(struct state_set *set);

static inline const uint64_t *state_key(const struct state_set *set, size_t state) {
    return set->keys + state * set->words;
}

uint32_t *state_set_slot(const struct state_set *set, const uint64_t *key);

/** The key's number in a sealed set, or NO_INDEX. */
static inline uint32_t state_set_find(const struct state_set *set, const uint64_t *key) {
    if (!set->blocks)
        return *state_set_slot(set, key) - 1;
    struct state_block block = set->blocks[*key / 64];
    uint64_t bit = (uint64_t)1 << *key % 64;
    return block.bits & bit ? (uint32_t)(block.before + count_bits(block.bits & (bit - 1)))
                            : NO_INDEX;
}

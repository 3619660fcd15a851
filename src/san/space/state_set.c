#include "san/space/state_set.h"

#include "core/hash.h"

/* As blocks of bits, KEYS_PER_SLOT possible keys take the four bytes of one slot. */
enum { FIRST_SLOTS = 1024, KEYS_PER_SLOT = 16 };

static int compare_keys(const void *left, const void *right, void *words) {
    const uint64_t *a = left, *b = right;
    for (uint32_t i = 0; i < *(const uint32_t *)words; i++)
        if (a[i] != b[i])
            return a[i] < b[i] ? -1 : 1;
    return 0;
}

uint32_t *state_set_slot(const struct state_set *set, const uint64_t *key) {
    uint32_t words = set->words;
    uint64_t at = 0;
    for (uint32_t i = 0; i < words; i++)
        at = hash_mix(at, key[i]);
    for (;; at++) {
        uint32_t *slot = &set->slots[at & (set->slot_count - 1)];
        if (!*slot || compare_keys(state_key(set, *slot - 1), key, &words) == 0)
            return slot;
    }
}

static void fill_slots(struct state_set *set) {
    for (uint32_t state = 0; state < set->count; state++)
        *state_set_slot(set, state_key(set, state)) = state + 1;
}

static bool widen(struct state_set *set) {
    size_t slot_count = max_u64(2 * set->slot_count, FIRST_SLOTS);
    state_set_drop_index(set);
    if (set->key_limit && set->key_limit / KEYS_PER_SLOT <= 2 * slot_count) {
        if (!NEW_ARRAY(set->blocks, set->key_limit / 64 + 1))
            return false;
        for (size_t state = 0; state < set->count; state++)
            set->blocks[set->keys[state] / 64].bits |= (uint64_t)1 << set->keys[state] % 64;
        return true;
    }
    if (!NEW_ARRAY(set->slots, slot_count))
        return false;
    set->slot_count = slot_count;
    fill_slots(set);
    return true;
}

bool state_set_add(struct state_set *set, const uint64_t *key) {
    if (!set->blocks && 2 * set->count >= set->slot_count && !widen(set))
        return false;
    if (set->blocks) {
        uint64_t *bits = &set->blocks[*key / 64].bits, bit = (uint64_t)1 << *key % 64;
        if (*bits & bit)
            return true;
        *bits |= bit;
    } else {
        uint32_t *slot = state_set_slot(set, key);
        if (*slot)
            return true;
        *slot = (uint32_t)set->count + 1;
    }
    if (!GROW(set->keys, set->key_room, (set->count + 1) * set->words))
        return false;
    memcpy(set->keys + set->count++ * set->words, key, set->words * sizeof *key);
    return true;
}

void state_set_seal(struct state_set *set) {
    if (!set->blocks) {
        qsort_r(set->keys, set->count, set->words * sizeof *set->keys, compare_keys, &set->words);
        memset(set->slots, 0, set->slot_count * sizeof *set->slots);
        fill_slots(set);
        return;
    }
    for (size_t block = 0, state = 0; state < set->count; block++) {
        set->blocks[block].before = state;
        for (uint64_t bits = set->blocks[block].bits; bits; bits &= bits - 1)
            set->keys[state++] = block * 64 + lowest_bit(bits);
    }
}

void state_set_drop_index(struct state_set *set) {
    free(set->slots);
    free(set->blocks);
    set->slots = NULL;
    set->blocks = NULL;
    set->slot_count = 0;
}

void state_set_free(struct state_set *set) {
    state_set_drop_index(set);
    free(set->keys);
    *set = (struct state_set){0};
}

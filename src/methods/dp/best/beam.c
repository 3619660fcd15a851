#include "methods/dp/best/beam.h"

enum {
    WAYS = 2,       /* in which an item's bundles can make one count */
    ENTRY_WORK = 8, /* of two searches in a list, in states merged */
};

static size_t entry_room(const struct beam *beam) {
    return (size_t)2 * WAYS * beam->wanted;
}

bool beam_open(struct beam *beam, struct dp_context *dp, uint32_t wanted) {
    *beam = (struct beam){dp, .wanted = wanted};
    beam->entries = dp_resize(dp, NULL, 0, entry_room(beam) * sizeof *beam->entries);
    beam->spare = dp_resize(dp, NULL, 0, entry_room(beam) * sizeof *beam->spare);
    beam->bounds = dp_resize(dp, NULL, 0, entry_room(beam) * sizeof *beam->bounds);
    return beam->entries && beam->spare && beam->bounds;
}

void beam_close(struct beam *beam) {
    free(beam->entries);
    free(beam->spare);
    free(beam->bounds);
    free(beam->changes.at);
}

void beam_start(struct beam *beam, int64_t room, int64_t value, int64_t least) {
    beam->entries[0] = (struct beam_entry){room, value, .bound = value, .chain = NO_INDEX};
    beam->count = 1;
    beam->least = least;
}

struct rooms beam_rooms(const struct beam *beam) {
    struct rooms rooms = {INT64_MAX, 0};
    for (size_t i = 0; i < beam->count; i++) {
        rooms.least = min_i64(rooms.least, beam->entries[i].room);
        rooms.most = max_i64(rooms.most, beam->entries[i].room);
    }
    return rooms;
}

static size_t count_reaching(const int64_t *bounds, size_t count, int64_t value) {
    size_t reaching = 0;
    for (size_t i = 0; i < count; i++)
        reaching += bounds[i] >= value;
    return reaching;
}

/* The greatest value that `width` of the entries reach. */
static int64_t find_cut(struct beam *beam, size_t width) {
    int64_t low = INT64_MAX, high = INT64_MIN;
    for (size_t i = 0; i < beam->count; i++) {
        beam->bounds[i] = beam->entries[i].bound;
        low = min_i64(low, beam->bounds[i]);
        high = max_i64(high, beam->bounds[i]);
    }
    while (low < high) {
        int64_t middle = high - (int64_t)(((uint64_t)high - (uint64_t)low) / 2);
        if (count_reaching(beam->bounds, beam->count, middle) >= width)
            low = middle;
        else
            high = middle - 1;
    }
    return low;
}

/* Of tied entries it keeps the first. */
static void narrow(struct beam *beam, size_t width) {
    if (beam->count <= width)
        return;
    int64_t cut = beam->least = find_cut(beam, width);
    size_t ties = width, kept = 0;
    for (size_t i = 0; i < beam->count; i++)
        ties -= beam->bounds[i] > cut;
    for (size_t i = 0; i < beam->count; i++) {
        bool is_kept_tie = beam->bounds[i] == cut && ties > 0;
        ties -= is_kept_tie;
        beam->entries[kept] = beam->entries[i];
        kept += beam->bounds[i] > cut || is_kept_tie;
    }
    beam->count = kept;
}

static bool can_reach_least(const struct beam *beam, struct beam_entry *entry,
                            struct state_run states) {
    size_t fitting = count_within(states.states, states.count, entry->room);
    if (fitting == 0)
        return false;
    entry->bound = entry->value + states.states[fitting - 1].value;
    return entry->bound >= beam->least;
}

void beam_decide(struct beam *beam, struct bundle bundle, struct state_run states) {
    struct beam_entry *parents = beam->entries, *children = beam->spare;
    size_t count = 0;
    for (const struct beam_entry *parent = parents; parent < parents + beam->count; parent++) {
        children[count] = *parent;
        count += can_reach_least(beam, &children[count], states);
        children[count] = *parent;
        children[count].room -= bundle.total.weight;
        children[count].value += bundle.total.value;
        children[count].copies += bundle.copies;
        count += can_reach_least(beam, &children[count], states);
    }
    beam->dp->work += ENTRY_WORK * beam->count;
    beam->entries = children;
    beam->spare = parents;
    beam->count = count;
    narrow(beam, (size_t)beam->wanted * (bundle.overlaps ? WAYS : 1));
}

static int by_copies(const void *left, const void *right) {
    const struct beam_entry *a = left, *b = right;
    return (a->copies > b->copies) - (a->copies < b->copies);
}

/* The entries of one chain lie together, as children keep their parents' order. */
static void drop_repeats(struct beam *beam) {
    struct beam_entry *entries = beam->entries;
    size_t kept = 0;
    for (size_t first = 0, end = 0; first < beam->count; first = end) {
        while (end < beam->count && entries[end].chain == entries[first].chain)
            end++;
        qsort(entries + first, end - first, sizeof *entries, by_copies);
        entries[kept++] = entries[first];
        for (size_t i = first + 1; i < end; i++)
            if (entries[i].copies != entries[kept - 1].copies)
                entries[kept++] = entries[i];
    }
    beam->count = kept;
}

static bool reserve_changes(struct beam *beam, size_t count) {
    struct changes *changes = &beam->changes;
    if (count <= changes->room)
        return true;
    size_t room = count + count / 2, unit = sizeof *changes->at;
    struct change *moved = room < NO_INDEX
                               ? dp_resize(beam->dp, changes->at, changes->room * unit, room * unit)
                               : NULL;
    if (moved)
        *changes = (struct changes){moved, changes->count, room};
    return moved != NULL;
}

bool beam_finish_item(struct beam *beam, uint32_t item, bool overlaps, int64_t least_count,
                      int64_t optimal_count) {
    struct changes *changes = &beam->changes;
    if (overlaps) {
        drop_repeats(beam);
        narrow(beam, beam->wanted);
    }
    if (!reserve_changes(beam, changes->count + beam->count))
        return false;
    for (struct beam_entry *entry = beam->entries; entry < beam->entries + beam->count; entry++) {
        int64_t count = least_count + entry->copies;
        entry->copies = 0;
        if (count != optimal_count) {
            changes->at[changes->count] = (struct change){count, item, entry->chain};
            entry->chain = (uint32_t)changes->count++;
        }
    }
    return true;
}

#include "methods/dp/history.h"

#include "core/bits.h"
#include "methods/dp/journal.h"

/* With 2^gap a thirty-second of the list, tracing costs less than the steps themselves did. */
enum { GAP_BELOW_SIZE = 5, WIDEST_GAP = 16 };

bool history_open(struct dp_context *dp, struct history *history) {
    *history = (struct history){0};
    return list_open_archive(dp, &history->archive);
}

bool history_add(struct dp_context *dp, struct history *history, struct state_list *list,
                 struct state change, uint32_t id) {
    if (history->count == history->room) {
        uint32_t room = 2 * history->room + 64;
        struct flip *flips =
            dp_resize(dp, history->flips, history->room * sizeof *flips, room * sizeof *flips);
        if (!flips)
            return false;
        history->flips = flips;
        history->room = room;
    }
    struct flip flip = {change, id, history->count == history->next_copy, history->archive.count,
                        list->count};
    if (flip.is_copied) {
        if (!journal_append(dp, &history->archive, list))
            return false;
        uint32_t magnitude = highest_bit(flip.count | 1);
        history->next_copy +=
            magnitude > GAP_BELOW_SIZE ? min_u32(magnitude - GAP_BELOW_SIZE, WIDEST_GAP) : 1;
    }
    history->flips[history->count++] = flip;
    return true;
}

static bool was_listed(const struct history *history, const struct flip *copy, struct state state) {
    const struct state *states = history->archive.host.states + copy->first;
    size_t count = count_within(states, copy->count, state.weight);
    return count > 0 && states[count - 1].weight == state.weight &&
           states[count - 1].value == state.value;
}

/* Wrong guesses can wrap, so the sums are unsigned. */
static struct state undo(struct state state, struct state change, bool again) {
    uint64_t sign = again ? 1 : UINT64_MAX;
    return (struct state){(int64_t)((uint64_t)state.weight + sign * (uint64_t)change.weight),
                          (int64_t)((uint64_t)state.value + sign * (uint64_t)change.value)};
}

/* A state of a copy, and the flips after it that were made, by bit. */
struct origin {
    struct state state;
    uint64_t chosen;
};

/* A Gray code changes one flip at a time, and the true combination is among its words. */
static bool find_origin(const struct history *history, const struct flip *copy, uint32_t flips,
                        struct origin *origin) {
    for (uint64_t step = 1; !was_listed(history, copy, origin->state); step++) {
        uint32_t flip = lowest_bit(step);
        if (flip == flips)
            return false;
        origin->state = undo(origin->state, copy[flip].change, origin->chosen >> flip & 1);
        origin->chosen ^= (uint64_t)1 << flip;
    }
    return true;
}

bool history_trace(struct dp_context *dp, const struct history *history, uint32_t flips,
                   struct state state, bool *taken) {
    for (uint32_t end = flips, first; end > 0; end = first) {
        for (first = end - 1; !history->flips[first].is_copied;)
            first--;
        const struct flip *copy = &history->flips[first];
        struct origin origin = {state, 0};
        bool ok = is_replaying(dp)
                      ? journal_recall(dp, &origin, sizeof origin)
                      : journal_note(dp, find_origin(history, copy, end - first, &origin), &origin,
                                     sizeof origin);
        for (uint32_t flip = 0; flip < end - first; flip++)
            taken[copy[flip].id] ^= origin.chosen >> flip & 1;
        state = origin.state;
        if (!ok || (end - first > 8 && must_stop(dp->proof->brake)))
            return false;
    }
    return true;
}

void history_close(struct dp_context *dp, struct history *history) {
    list_close(dp, &history->archive);
    dp_release(dp, history->flips, history->room * sizeof *history->flips);
    *history = (struct history){0};
}

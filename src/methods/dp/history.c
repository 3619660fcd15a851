#include "methods/dp/history.h"

#include "core/bits.h"

#include <string.h>

/* With 2^gap a thirty-second of the list, tracing costs less than the steps themselves did. */
enum { GAP_BELOW_SIZE = 5, WIDEST_GAP = 16 };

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
    struct flip flip = {change, id, NULL, list->count};
    if (history->count == history->next_copy) {
        const struct state *states = list_states(dp, list);
        if (!states || !(flip.before = dp_resize(dp, NULL, 0, flip.count * sizeof *states)))
            return false;
        memcpy(flip.before, states, flip.count * sizeof *states);
        uint32_t magnitude = highest_bit(flip.count | 1);
        history->next_copy +=
            magnitude > GAP_BELOW_SIZE ? min_u32(magnitude - GAP_BELOW_SIZE, WIDEST_GAP) : 1;
    }
    history->flips[history->count++] = flip;
    return true;
}

static bool was_listed(const struct flip *copy, struct state state) {
    size_t count = count_within(copy->before, copy->count, state.weight);
    return count > 0 && copy->before[count - 1].weight == state.weight &&
           copy->before[count - 1].value == state.value;
}

/* Wrong guesses can wrap, so the sums are unsigned. */
static struct state undo(struct state state, struct state change, bool again) {
    uint64_t sign = again ? 1 : UINT64_MAX;
    return (struct state){(int64_t)((uint64_t)state.weight + sign * (uint64_t)change.weight),
                          (int64_t)((uint64_t)state.value + sign * (uint64_t)change.value)};
}

bool history_trace(const struct history *history, uint32_t flips, struct state state,
                   struct brake brake, bool *taken) {
    for (uint32_t end = flips, first; end > 0; end = first) {
        for (first = end - 1; !history->flips[first].before;)
            first--;
        const struct flip *copy = &history->flips[first];
        uint64_t chosen = 0;
        /* A Gray code changes one flip at a time, and the true combination is among its words. */
        for (uint64_t step = 1; !was_listed(copy, state); step++) {
            uint32_t flip = lowest_bit(step);
            state = undo(state, copy[flip].change, chosen >> flip & 1);
            chosen ^= (uint64_t)1 << flip;
        }
        for (; chosen; chosen &= chosen - 1)
            taken[copy[lowest_bit(chosen)].id] ^= true;
        if (end - first > 8 && must_stop(brake))
            return false;
    }
    return true;
}

void history_close(struct dp_context *dp, struct history *history) {
    for (uint32_t i = 0; i < history->count; i++)
        dp_release(dp, history->flips[i].before, history->flips[i].count * sizeof(struct state));
    dp_release(dp, history->flips, history->room * sizeof *history->flips);
    *history = (struct history){0};
}

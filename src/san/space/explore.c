#include "san/space/explore.h"

#include "san/language/limits.h"
#include "san/space/size_estimate.h"
#include "san/space/start_states.h"

/* The size is first estimated after this many words of keys. By then the search has left the
 * start's neighbourhood, and has taken little time. */
enum { ESTIMATE_AFTER_WORDS = 1 << 19 };

/* It is estimated again after this many times as many, and with this many times the effort. */
enum { SECOND_EFFORT = 4 };

static bool add_reachable_states(struct san_space *space, struct error *error) {
    struct arena arena = {0};
    struct san_lister lister;
    bool ok = san_lister_open(&lister, &space->rules, &arena, error);
    bool may_not_fit = san_count_value(space->layout.product) > (double)space->most_states;
    size_t estimate_after =
        min_u64(ESTIMATE_AFTER_WORDS / space->layout.words, space->most_states / 16);
    uint64_t listed = 0, next_count = SAN_MOST_MOVES;
    uint32_t effort = 1;
    for (size_t state = 0; ok && state < space->states.count; state++) {
        ok = san_list_moves(&lister, state_key(&space->states, state));
        for (size_t move = 0; ok && move < lister.move_count; move++)
            ok = san_add_state(space, san_target(&lister, move), error);
        listed += lister.move_count;
        if (ok && listed > next_count) {
            next_count = 2 * listed;
            ok = san_check_move_count(space, "its first", error);
        }
        if (ok && may_not_fit && space->states.count > effort * estimate_after) {
            ok = san_check_state_count(space, &lister, effort);
            may_not_fit = effort < SECOND_EFFORT;
            effort = SECOND_EFFORT;
        }
    }
    arena_free(&arena);
    return ok;
}

bool san_space_open(struct san_space *space, const struct san_model *model,
                    const uint32_t *partition, double memory, struct error *error) {
    *space = (struct san_space){.memory = memory};
    if (!san_layout_open(&space->layout, model, partition, &space->arena, error) ||
        !san_rules_open(&space->rules, &space->layout, &space->arena, error))
        return false;
    space->states = state_set_for(&space->layout);
    space->most_states = san_most_states(memory, space->layout.words);
    if (!san_add_start_states(space, error))
        return false;
    if (space->states.count == 0)
        return SAN_FAIL(model, model->reachability.place, error,
                        "the reachability function is true in no state: the set is empty");
    if (model->partial && !add_reachable_states(space, error))
        return false;
    state_set_seal(&space->states);
    return true;
}

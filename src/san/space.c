#include "san/space.h"

#include "san/limits.h"

/* The least that a state takes while it is solved, beside its key. */
static const double STATE_BYTES = 64;

/* By now the search has left the start's neighbourhood, and has taken little time. */
enum { OUTLOOK_AFTER_WORDS = 1 << 19 };

/* A search that goes on this many times as far earns a second look, as many times as thorough. */
enum { SECOND_EFFORT = 4 };

enum { SAMPLED_STATES = 16 };
static const double MOST_MOVES_IN_ALL = 1e11;

size_t san_most_states(double memory, uint32_t words) {
    return (size_t)fmin(memory / (STATE_BYTES + 16.0 * words), SAN_MOST_STATES);
}

void san_report_too_large(const struct san_model *model, double memory, size_t most_states,
                          const char *qualifier, struct san_count states, struct error *error) {
    char product[SAN_COUNT_TEXT_SIZE], count[SAN_COUNT_TEXT_SIZE];
    san_error(model, model->reachability.place, error,
              "the model is too large: it has %s product states, and %s%s%s states to solve; the "
              "limit is %zu with %.3g GB of memory",
              san_count_text(san_product_states(model), product), qualifier, *qualifier ? " " : "",
              san_count_text(states, count), most_states, memory / 1e9);
}

bool san_add_state(struct san_space *space, const uint64_t *key, struct error *error) {
    if (!state_set_add(&space->states, key))
        return out_of_memory(error);
    return space->states.count <= space->most_states ||
           san_refuse_size(space, "more than", san_count_of(space->most_states), error);
}

bool san_check_move_count(const struct san_space *space, const char *which, struct error *error) {
    const struct state_set *states = &space->states;
    if ((double)states->count * SAN_MOST_MOVES <= MOST_MOVES_IN_ALL)
        return true;
    struct san_walker walker;
    double moves = 0;
    bool ok = san_walker_open(&walker, &space->rules, error);
    for (size_t i = 0; ok && i < SAMPLED_STATES; i++) {
        ok = san_list_moves(&walker, state_key(states, san_mix(i, 0) % states->count));
        moves += (double)(walker.move_count * states->count) / SAMPLED_STATES;
    }
    san_walker_close(&walker);
    return ok &&
           (moves <= MOST_MOVES_IN_ALL || FAIL(error, ERROR_INPUT,
                                               "%s: the model is too large: the moves between %s "
                                               "%zu states pass the limit of 1e11",
                                               space->layout.model->file, which, states->count));
}

static bool add_reachable_states(struct san_space *space, struct error *error) {
    struct san_walker walker;
    bool ok = san_walker_open(&walker, &space->rules, error);
    bool may_not_fit = san_count_value(space->layout.product) > (double)space->most_states;
    size_t outlook_after =
        min_u64(OUTLOOK_AFTER_WORDS / space->layout.words, space->most_states / 16);
    uint64_t listed = 0, next_count = SAN_MOST_MOVES;
    uint32_t effort = 1;
    for (size_t state = 0; ok && state < space->states.count; state++) {
        ok = san_list_moves(&walker, state_key(&space->states, state));
        for (size_t move = 0; ok && move < walker.move_count; move++)
            ok = san_add_state(space, san_target(&walker, move), error);
        listed += walker.move_count;
        if (ok && listed > next_count) {
            next_count = 2 * listed;
            ok = san_check_move_count(space, "its first", error);
        }
        if (ok && may_not_fit && space->states.count > effort * outlook_after) {
            ok = san_check_outlook(space, &walker, effort);
            may_not_fit = effort < SECOND_EFFORT;
            effort = SECOND_EFFORT;
        }
    }
    san_walker_close(&walker);
    return ok;
}

bool san_space_open(struct san_space *space, const struct san_model *model,
                    const uint32_t *partition, double memory, struct error *error) {
    *space = (struct san_space){.memory = memory};
    if (!san_layout_open(&space->layout, model, partition, error) ||
        !san_rules_open(&space->rules, &space->layout, error))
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

void san_space_close(struct san_space *space) {
    state_set_free(&space->states);
    san_rules_close(&space->rules);
    san_layout_close(&space->layout);
}

bool san_count_reachable(const struct san_space *space, struct san_count *count,
                         struct error *error) {
    const struct san_layout *layout = &space->layout;
    bool everything = layout->product.exact == space->states.count;
    if (everything || !san_is_lumped(layout)) {
        *count = everything ? san_product_states(layout->model) : san_count_of(space->states.count);
        return true;
    }
    struct san_view view;
    bool ok = san_view_open(&view, layout);
    *count = SAN_NO_COUNT;
    for (size_t state = 0; ok && state < space->states.count; state++) {
        san_unpack(layout, state_key(&space->states, state), &view);
        *count = san_count_sum(*count, san_orbit(layout, &view));
    }
    san_view_close(&view);
    return ok || out_of_memory(error);
}

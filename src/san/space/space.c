#include "san/space/space.h"

#include "san/language/limits.h"

/* The least that a state takes while it is solved, beside its key. */
static const double STATE_BYTES = 64;

size_t san_most_states(double memory, uint32_t words) {
    return (size_t)fmin(memory / (STATE_BYTES + 16.0 * words), SAN_MOST_STATES);
}

bool san_refuse_size(const struct san_space *space, const char *qualifier, struct san_count states,
                     struct error *error) {
    const struct san_model *model = space->layout.model;
    char product[SAN_COUNT_TEXT_SIZE], count[SAN_COUNT_TEXT_SIZE];
    return SAN_FAIL(
        model, model->reachability.place, error,
        "the model is too large: it has %s product states, and %s%s%s states to solve; the "
        "limit is %zu with %.3g GB of memory",
        san_count_text(san_product_states(model), product), qualifier, *qualifier ? " " : "",
        san_count_text(states, count), space->most_states, space->memory / 1e9);
}

bool san_add_state(struct san_space *space, const uint64_t *key, struct error *error) {
    if (!state_set_add(&space->states, key))
        return out_of_memory(error);
    return space->states.count <= space->most_states ||
           san_refuse_size(space, "more than", san_count_of(space->most_states), error);
}

void san_space_close(struct san_space *space) {
    state_set_free(&space->states);
    arena_free(&space->arena);
}

bool san_count_reachable(const struct san_space *space, struct san_count *count,
                         struct error *error) {
    const struct san_layout *layout = &space->layout;
    bool everything = layout->product.exact == space->states.count;
    if (everything || !san_is_lumped(layout)) {
        *count = everything ? san_product_states(layout->model) : san_count_of(space->states.count);
        return true;
    }
    struct arena arena = {0};
    struct san_view view;
    bool ok = san_view_open(&view, layout, &arena);
    *count = SAN_NO_COUNT;
    for (size_t state = 0; ok && state < space->states.count; state++) {
        san_unpack(layout, state_key(&space->states, state), &view);
        *count = san_count_sum(*count, san_orbit(layout, &view));
    }
    arena_free(&arena);
    return ok || out_of_memory(error);
}

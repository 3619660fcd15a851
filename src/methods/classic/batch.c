/* One pick waits some 40 cycles for the one before it, and the end of a loop is a coin toss for the
 * branch predictor. So a batch moves all its iterations one step at a time: their steps overlap,
 * and those that have finished leave a list without a branch. */
#include "methods/classic/batch.h"

#include "methods/classic/batch_draws.h"

struct batch {
    struct window_state states[BATCH];
    uint32_t fractions[BATCH];
    struct batch_blocks blocks;
    uint64_t first;
};

/* The iterations of a batch that are still in a phase. */
struct pending {
    uint16_t members[BATCH];
    size_t count;
};

SHARED_INLINE void begin_all(struct window window, struct batch *batch, struct pending *pending) {
    struct slot_walk walks[BATCH];
    for (size_t group = 0; group < BATCH; group += GROUP)
        walk_group(window.plan, batch->first + group, &walks[group]);
    size_t count = 0;
    for (size_t i = 0; i < BATCH; i++) {
        if (window_begin(window, walks[i], &batch->states[i]))
            pending->members[count++] = (uint16_t)i;
        else
            batch->states[i].value = ESCAPED_VALUE;
    }
    pending->count = count;
}

/* Gives the pending iterations word `word` of a stream; late words are wanted by few. */
SHARED_INLINE void load_fractions(uint64_t seed, struct batch *batch, const struct pending *pending,
                                  uint32_t word) {
    if (word % 4 == 0 && pending->count > BATCH / GROUP * 2) {
        batch_blocks(seed, batch->first, STREAM_PICKS, word / 4, &batch->blocks);
    } else if (word % 4 == 0) {
        for (size_t k = 0; k < pending->count; k++) {
            size_t i = pending->members[k];
            philox4x32_ctr_t block = random_block(seed, batch->first + i, STREAM_PICKS, word / 4);
            for (size_t w = 0; w < 4; w++)
                batch->blocks.words[w][i] = block.v[w];
        }
    }
    for (size_t i = 0; i < BATCH; i++)
        batch->fractions[i] = (uint32_t)batch->blocks.words[word % 4][i];
}

SHARED_INLINE void construct_all(struct window window, struct batch *batch,
                                 struct pending *pending) {
    for (uint32_t picks = 0; pending->count > 0; picks++) {
        if (picks % SHORT_PICKS_PER_WORD == 0)
            load_fractions(window.plan->settings.seed, batch, pending,
                           picks / SHORT_PICKS_PER_WORD);
        size_t kept = 0, count = pending->count;
        for (size_t k = 0; k < count; k++) {
            size_t i = pending->members[k];
            enum window_step step = window_pick(window, &batch->states[i], &batch->fractions[i]);
            if (step == WINDOW_ESCAPED)
                batch->states[i].value = ESCAPED_VALUE;
            pending->members[kept] = (uint16_t)i;
            kept += step == WINDOW_GOES_ON;
        }
        pending->count = kept;
    }
}

SHARED_INLINE void improve_all(struct window window, struct batch *batch, struct pending *pending) {
    batch_blocks(window.plan->settings.seed, batch->first, STREAM_ROULETTE, 0, &batch->blocks);
    uint64_t(*words)[BATCH] = batch->blocks.words;
    uint64_t balls[BATCH];
    size_t count = 0;
    for (size_t i = 0; i < BATCH; i++) {
        const struct window_state *state = &batch->states[i];
        if (state->value == ESCAPED_VALUE)
            continue;
        balls[i] = multiply_high(words[1][i] << 32 | (uint32_t)words[0][i], state->slices);
        pending->members[count] = (uint16_t)i;
        count += !drop_is_futile(window, state, balls[i]);
    }
    for (size_t k = 0; k < count; k++) {
        size_t i = pending->members[k];
        struct draws later = open_draws(batch->first + i, STREAM_ROULETTE);
        later.block.v[2] = (uint32_t)words[2][i];
        later.block.v[3] = (uint32_t)words[3][i];
        later.drawn = 1;
        enum window_step step = window_drop(window, &batch->states[i], balls[i]);
        if (step == WINDOW_ESCAPED ||
            (step == WINDOW_GOES_ON && !window_improve(window, &batch->states[i], later)))
            batch->states[i].value = ESCAPED_VALUE;
    }
}

SHARED_INLINE void run_batch(const struct classic_view *view, uint32_t words, uint64_t first,
                             int64_t *values) {
    /* A copy that no store can alias lets its fields stay in registers. */
    const struct classic_plan plan = view->plan;
    struct window window = {&plan, view->window, words};
    struct batch batch;
    struct pending pending;
    batch.first = first;
    begin_all(window, &batch, &pending);
    construct_all(window, &batch, &pending);
    improve_all(window, &batch, &pending);
    for (size_t i = 0; i < BATCH; i++)
        values[i] = batch.states[i].value;
}

void VARIANT(const struct classic_view *view, uint64_t first, int64_t *values) {
#define RUN_IF_SIZE(size)                  \
    if (view->plan.window.words == (size)) \
        run_batch(view, size, first, values);
    WINDOW_SIZES(RUN_IF_SIZE)
}

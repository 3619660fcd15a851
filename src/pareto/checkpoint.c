#include "pareto/checkpoint.h"

#include "core/arrays.h"
#include "master/policy.h"
#include "pareto/checkpoint_file.h"

static const double LONGEST_PAUSE = 0.001;

bool checkpoint_open(struct front_checkpoint *checkpoint, struct island_run *run,
                     struct error *error) {
    uint32_t count = run->island.count;
    checkpoint->last_time = clock_seconds();
    if (!NEW_ARRAY(checkpoint->states, count) || !NEW_ARRAY(checkpoint->pieces, count) ||
        !NEW_ARRAY(checkpoint->awaited, count))
        return out_of_memory(error);
    return read_front_checkpoint(&run->island, checkpoint->states, &run->migrations, run->history,
                                 error);
}

void checkpoint_close(struct front_checkpoint *checkpoint, const struct island_run *run) {
    for (uint32_t i = 0; checkpoint->pieces && i < run->island.count; i++) {
        word_list_free(&checkpoint->states[i]);
        word_list_free(&checkpoint->pieces[i]);
    }
    free(checkpoint->states);
    free(checkpoint->pieces);
    free(checkpoint->awaited);
}

/* An empty piece ends it. */
static void send_state(struct comm *comm, uint32_t to, const struct word_list *state) {
    const size_t most = PIECE_BYTES / sizeof(uint64_t);
    for (size_t first = 0; first < state->count; first += most)
        comm_send(comm, to, TAG_STATE_PIECE, state->words + first,
                  min_u64(most, state->count - first) * sizeof(uint64_t));
    comm_send(comm, to, TAG_STATE_PIECE, NULL, 0);
}

/* Frees the piece. True if it was the last. */
static bool add_piece(struct word_list *state, struct message *piece) {
    size_t count = piece->size / sizeof(uint64_t);
    add_words(state, body_of(piece), count);
    free(piece);
    return count == 0;
}

bool checkpoint_hand_out(struct front_checkpoint *checkpoint, struct island_run *run,
                         struct error *error) {
    struct pump *pump = &run->session->pump;
    struct island *island = &run->island;
    comm_broadcast(pump->comm, &run->migrations, sizeof run->migrations);
    for (uint32_t rank = 0; is_master(run->session) && rank < island->count; rank++)
        send_state(pump->comm, rank, &checkpoint->states[rank]);
    for (bool is_whole = island->number >= island->count; !is_whole;) {
        bool news = pump_poll(pump);
        struct message *piece = inbox_take(&run->inbox, TAG_STATE_PIECE);
        if (piece)
            is_whole = add_piece(&island->saved, piece);
        else if (!pump_wait(pump, news, 0, LONGEST_PAUSE))
            return comm_check_not_cut_off(pump->comm, error);
    }
    return !island->saved.out_of_memory || out_of_memory(error);
}

/* An empty one leaves the older in its place. */
static bool keep_newer(struct word_list *kept, struct word_list *state) {
    bool is_whole = state->count > 0 && !state->out_of_memory;
    word_list_free(is_whole ? kept : state);
    if (is_whole)
        *kept = *state;
    *state = (struct word_list){0};
    return is_whole;
}

static void warn_once(struct front_checkpoint *checkpoint, const struct island_run *run, bool ok,
                      const struct error *error) {
    if (!ok && !checkpoint->has_failed)
        warn_user(&run->session->options.warnings, "the checkpoint was not saved: %s",
                  error->message);
    checkpoint->has_failed = !ok;
}

/* The island keeps it, to resume from should its card fail. */
static void note_state(struct front_checkpoint *checkpoint, struct island_run *run) {
    struct word_list state = {0};
    struct error error;
    double began = clock_seconds();
    if (!run->search->save(run->state, &state, &error) ||
        (state.out_of_memory && !out_of_memory(&error))) {
        warn_once(checkpoint, run, false, &error);
        state.count = 0;
    }
    keep_newer(&run->island.saved, &state);
    checkpoint->next_note = clock_seconds() + policy_state_interval(clock_seconds() - began);
}

void checkpoint_send_state(struct front_checkpoint *checkpoint, struct island_run *run) {
    if (!run->island.settings.is_saved || !run->search->save)
        return;
    note_state(checkpoint, run);
    send_state(run->session->comm, MASTER, &run->island.saved);
}

static void take_states(struct front_checkpoint *checkpoint, struct island_run *run) {
    for (struct message *piece; (piece = inbox_take(&run->inbox, TAG_STATE_PIECE));) {
        uint32_t from = piece->from;
        if (!add_piece(&checkpoint->pieces[from], piece))
            continue;
        checkpoint->has_news |= keep_newer(&checkpoint->states[from], &checkpoint->pieces[from]);
        checkpoint->awaited[from] = false;
    }
}

static void write_states(struct front_checkpoint *checkpoint, const struct island_run *run) {
    struct error error;
    double began = clock_seconds();
    warn_once(checkpoint, run,
              !checkpoint->has_news ||
                  write_front_checkpoint(&run->island, checkpoint->states, checkpoint->migrations,
                                         run->history, &error),
              &error);
    checkpoint->is_gathering = false;
    checkpoint->has_news = checkpoint->has_failed;
    checkpoint->last_time = clock_seconds();
    checkpoint->cost += checkpoint->last_time - began;
}

static void ask_for_states(struct front_checkpoint *checkpoint, struct island_run *run) {
    double began = clock_seconds();
    checkpoint->is_gathering = true;
    checkpoint->migrations = run->migrations;
    for (uint32_t rank = 1; rank < run->island.count; rank++) {
        checkpoint->awaited[rank] = true;
        comm_send(run->session->comm, rank, TAG_SAVE, &run->migrations, sizeof run->migrations);
    }
    checkpoint->awaited[MASTER] = true;
    checkpoint_send_state(checkpoint, run);
    pump_poll(&run->session->pump);
    checkpoint->cost = clock_seconds() - began;
}

static bool awaits_any(const struct front_checkpoint *checkpoint, const struct island_run *run) {
    const struct pump *pump = &run->session->pump;
    for (uint32_t rank = 0; rank < run->island.count; rank++)
        if (checkpoint->awaited[rank] && !pump->goodbyes[rank] &&
            comm_presence(pump->comm, rank) == PRESENT)
            return true;
    return false;
}

void checkpoint_attend(struct front_checkpoint *checkpoint, struct island_run *run) {
    const struct pareto_settings *settings = &run->island.settings;
    if (!settings->is_saved)
        return;
    /* A stop leaves the other methods in mid-generation, with nothing to save but their last note.
     */
    if (!is_evolutionary(settings->method) && clock_seconds() >= checkpoint->next_note)
        note_state(checkpoint, run);
    if (!is_master(run->session)) {
        const struct message *request = inbox_queue(&run->inbox, TAG_SAVE)->first;
        if (request && *(const uint32_t *)body_of(request) <= run->migrations) {
            free(inbox_take(&run->inbox, TAG_SAVE));
            checkpoint_send_state(checkpoint, run);
        }
        return;
    }
    double interval =
        policy_checkpoint_interval(settings->checkpoint_interval, checkpoint->cost, false);
    if (!checkpoint->is_gathering && clock_seconds() >= checkpoint->last_time + interval)
        ask_for_states(checkpoint, run);
    take_states(checkpoint, run);
    if (checkpoint->is_gathering && !awaits_any(checkpoint, run))
        write_states(checkpoint, run);
}

void checkpoint_finish(struct front_checkpoint *checkpoint, struct island_run *run) {
    take_states(checkpoint, run);
    checkpoint->migrations = run->migrations;
    checkpoint->has_failed = false;
    write_states(checkpoint, run);
}

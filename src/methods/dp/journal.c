/* The saved words are DP_STATE, the journal's length, the journal, and the states of each open
 * list. Each answer in the journal is followed by a hash of all steps so far, which is inverted if
 * the step failed. */
#include "methods/dp/journal.h"

#include "core/hash.h"

enum {
    PAUSE_WORK = 20000, /* between two looks at the brake and the checkpoint */
    STATE_WORDS = sizeof(struct state) / sizeof(uint64_t),
    SAVED_COPIES = 3, /* that a save may need: the new words, the last, and a card's lists */
};

static const size_t MOST_STATES = (size_t)1 << 48;

void journal_begin(struct dp_context *dp, struct word_cursor saved) {
    struct dp_journal *journal = &dp->journal;
    journal->writing = true;
    journal->replaying = next_word(&saved) == DP_STATE;
    uint64_t length = next_word(&saved);
    journal->past = (struct word_cursor){next_words(&saved, length), length, false};
    journal->saved_lists = saved;
    journal->replaying &= !saved.overrun;
}

static void mix_in(struct dp_journal *journal, const void *bytes, size_t size) {
    for (size_t at = 0; (journal->writing || journal->replaying) && at < size;
         at += sizeof(uint64_t)) {
        uint64_t word;
        memcpy(&word, (const char *)bytes + at, sizeof word);
        journal->hash = hash_mix(journal->hash, word);
    }
}

bool journal_note(struct dp_context *dp, bool ok, const void *answer, size_t size) {
    struct dp_journal *journal = &dp->journal;
    mix_in(journal, answer, size);
    if (!journal->writing)
        return ok;
    add_words(&journal->words, answer, size / sizeof(uint64_t));
    add_word(&journal->words, ok ? journal->hash : ~journal->hash);
    journal->writing = !journal->words.out_of_memory;
    return ok;
}

static bool require(struct dp_journal *journal, bool holds) {
    journal->mismatched |= !holds;
    return !journal->mismatched;
}

bool journal_recall(struct dp_context *dp, void *answer, size_t size) {
    struct dp_journal *journal = &dp->journal;
    const uint64_t *words = next_words(&journal->past, size / sizeof *words);
    uint64_t stated = next_word(&journal->past);
    if (!require(journal, !journal->past.overrun))
        return false;
    struct dp_journal ahead = *journal;
    mix_in(&ahead, words, size);
    if (!require(journal, stated == ahead.hash || stated == ~ahead.hash))
        return false;
    memcpy(answer, words, size);
    return journal_note(dp, stated == ahead.hash, answer, size);
}

static void write_state(const void *context, struct word_list *words) {
    struct dp_context *dp = (struct dp_context *)context; /* lists may have to be fetched */
    const struct word_list *journal = &dp->journal.words;
    add_word(words, DP_STATE);
    add_word(words, journal->count);
    add_words(words, journal->words, journal->count);
    for (uint32_t i = 0; i < dp->list_count; i++) {
        const struct state *states = list_states(dp, dp->lists[i]);
        words->out_of_memory |= !states;
        add_words(words, states, dp->lists[i]->count * STATE_WORDS);
    }
}

static void offer_state(struct dp_context *dp) {
    size_t words = dp->journal.words.count;
    for (uint32_t i = 0; i < dp->list_count; i++)
        words += dp->lists[i]->count * STATE_WORDS;
    if (dp->journal.writing && words <= dp->memory_left / SAVED_COPIES / sizeof(uint64_t))
        dp->proof->may_save(dp->proof->context, write_state, dp);
}

/* Merging relies on it. */
static bool is_in_order(const struct state *states, size_t count) {
    struct state before = {-1, -1};
    for (size_t i = 0; i < count; before = states[i++])
        if (states[i].weight <= before.weight || states[i].value <= before.value)
            return false;
    return true;
}

static bool restore_lists(struct dp_context *dp) {
    struct dp_journal *journal = &dp->journal;
    bool ok = !journal->mismatched;
    for (uint32_t i = 0; ok && i < dp->list_count; i++) {
        struct state_list *list = dp->lists[i];
        const void *states = next_words(&journal->saved_lists, list->count * STATE_WORDS);
        ok = states && list_restore(dp, list, states) &&
             (list->is_archive || is_in_order(list->host.states, list->count));
    }
    journal->replaying = !require(journal, ok && journal->saved_lists.left == 0);
    return !journal->replaying;
}

struct extended {
    size_t count;
    struct marked marked;
};

static bool recall_extension(struct dp_context *dp, struct state_list *list,
                             struct marked *marked) {
    struct extended answer;
    dp->work += list->count + STEP_WORK;
    if (!journal_recall(dp, &answer, sizeof answer) ||
        !require(&dp->journal, answer.count <= MOST_STATES && answer.marked.count <= answer.count))
        return false;
    list->count = answer.count;
    *marked = answer.marked;
    return true;
}

bool journal_extend(struct dp_context *dp, struct state_list *list,
                    const struct extension *extension, int64_t mark, struct marked *marked) {
    struct dp_journal *journal = &dp->journal;
    mix_in(journal, extension, sizeof *extension);
    mix_in(journal, &mark, sizeof mark);
    if (journal->replaying && journal->past.left > 0)
        return recall_extension(dp, list, marked);
    if (journal->replaying && !restore_lists(dp))
        return false;
    if (dp->work >= journal->next_pause) {
        journal->next_pause = dp->eager ? 0 : dp->work + PAUSE_WORK;
        bool stops = must_stop(dp->proof->brake);
        offer_state(dp);
        if (stops)
            return false;
    }
    struct extended answer = {0};
    bool ok = list_extend(dp, list, extension, mark, &answer.marked);
    if (!ok && must_stop(dp->proof->brake))
        offer_state(dp);
    answer.count = list->count;
    *marked = answer.marked;
    return journal_note(dp, ok, &answer, sizeof answer);
}

bool journal_append(struct dp_context *dp, struct state_list *archive, struct state_list *list) {
    size_t count = archive->count + list->count;
    if (!is_replaying(dp))
        return journal_note(dp, list_append(dp, archive, list), &count, sizeof count);
    size_t noted;
    if (!journal_recall(dp, &noted, sizeof noted) ||
        !require(&dp->journal, noted == count && count <= MOST_STATES))
        return false;
    archive->count = count;
    return true;
}

bool journal_join(struct dp_context *dp, struct state_list *first, struct state_list *second,
                  int64_t capacity, struct state best[2]) {
    size_t size = 2 * sizeof *best;
    if (!is_replaying(dp))
        return journal_note(dp, lists_join(dp, first, second, capacity, best), best, size);
    return journal_recall(dp, best, size) &&
           require(&dp->journal, best[0].weight >= 0 && best[1].weight >= 0);
}

#include "master/proof_log.h"

#include "core/arrays.h"

static void drop_rounds(struct proof_log *proof_log, size_t first, size_t end) {
    if (first == end)
        return;
    struct round_record *rounds = proof_log->rounds;
    for (size_t i = first; i < end; i++) {
        span_set_free(&rounds[i].done);
        word_list_free(&rounds[i].findings);
    }
    memmove(&rounds[first], &rounds[end], (proof_log->count - end) * sizeof *rounds);
    proof_log->count -= end - first;
}

static struct round_record *append(struct proof_log *proof_log, uint64_t checksum,
                                   struct span pieces) {
    if (!GROW(proof_log->rounds, proof_log->room, proof_log->count + 1))
        return NULL;
    proof_log->rounds[proof_log->count] = (struct round_record){checksum, .pieces = pieces};
    return &proof_log->rounds[proof_log->count++];
}

struct round_record *proof_log_next_round(struct proof_log *proof_log, uint64_t checksum,
                                          struct span pieces) {
    if (proof_log->reached < proof_log->count) {
        struct round_record *old = &proof_log->rounds[proof_log->reached];
        if (old->checksum == checksum && memcmp(&old->pieces, &pieces, sizeof pieces) == 0) {
            proof_log->reached++;
            return old;
        }
    }
    drop_rounds(proof_log, proof_log->reached, proof_log->count);
    struct round_record *record = append(proof_log, checksum, pieces);
    proof_log->reached = proof_log->count;
    return record;
}

void proof_log_set_state(struct proof_log *proof_log, struct word_list state) {
    drop_rounds(proof_log, 0, proof_log->reached);
    proof_log->reached = 0;
    word_list_free(&proof_log->state);
    proof_log->state = state;
}

void proof_log_free(struct proof_log *proof_log) {
    drop_rounds(proof_log, 0, proof_log->count);
    word_list_free(&proof_log->state);
    free(proof_log->rounds);
    *proof_log = (struct proof_log){0};
}

void proof_log_write(struct word_writer *out, const struct proof_log *proof_log) {
    write_word_list(out, &proof_log->state);
    write_word(out, proof_log->count);
    for (size_t i = 0; i < proof_log->count; i++) {
        const struct round_record *round = &proof_log->rounds[i];
        write_words(out, (uint64_t[]){round->checksum, round->pieces.first, round->pieces.end}, 3);
        span_set_write(out, &round->done);
        write_word_list(out, &round->findings);
    }
}

bool proof_log_read(struct word_reader *in, struct proof_log *proof_log) {
    if (!read_word_list(in, &proof_log->state))
        return false;
    for (uint64_t left = read_word(in); left > 0; left--) {
        uint64_t head[3];
        read_words(in, head, COUNT_OF(head));
        struct round_record *round = append(proof_log, head[0], (struct span){head[1], head[2]});
        if (!round || !span_set_read(in, round->pieces, &round->done) ||
            !read_word_list(in, &round->findings))
            return false;
    }
    return true;
}

#include "master/checkpoint.h"

#include "core/check.h"
#include "core/reading_change.h"
#include "io/output.h"
#include "io/words.h"

#include <inttypes.h>
#include <stdlib.h>

enum { CHECKPOINT_FORMAT = 1, FINDING_WORDS = 6 };

static const char MAGIC[WORDS_MAGIC_SIZE] = "mochila.resume\n";

struct saving {
    const struct ledger *ledger;
    struct run_identity identity;
};

static void write_solution(struct word_writer *out, const struct solution *solution,
                           uint32_t items) {
    const struct selection *selection = &solution->selection;
    write_word(out, (uint64_t)solution->value);
    for (uint64_t first = 0, next = 0; first < items; first += 64) {
        uint64_t word = 0;
        for (; next < selection->count && selection->items[next] < first + 64; next++)
            word |= (uint64_t)1 << selection->items[next] % 64;
        write_word(out, word);
    }
}

static void write_epoch(struct word_writer *out, const struct open_epoch *epoch) {
    write_words(out, epoch->memory, MEMORY_WORDS);
    write_word(out, epoch->outcome.arm_count);
    for (uint64_t arm = 0; arm < epoch->outcome.arm_count; arm++) {
        const struct finding *found = &epoch->outcome.arms[arm];
        const uint64_t words[FINDING_WORDS] = {(uint64_t)found->value, found->iteration,
                                               found->taken[0],        found->taken[1],
                                               found->moves,           (uint64_t)found->level};
        write_words(out, words, FINDING_WORDS);
    }
}

static void write_checkpoint(FILE *file, const void *content) {
    const struct saving *saving = content;
    const struct ledger *ledger = saving->ledger;
    struct run_identity id = saving->identity;
    struct word_writer out = words_begin(file, MAGIC);
    const uint64_t head[] = {CHECKPOINT_FORMAT,
                             instance_hash(ledger->instance),
                             id.method,
                             id.seed,
                             id.rcl,
                             id.alpha,
                             id.revision,
                             id.proof_revision,
                             id.plan_hash,
                             (uint64_t)ledger->target,
                             (uint64_t)ledger->bound,
                             ledger->proved,
                             ledger->replayed};
    write_words(&out, head, COUNT_OF(head));
    write_solution(&out, &ledger->searched, ledger->instance->items);
    write_solution(&out, &ledger->other, ledger->instance->items);
    write_word(&out, ledger->done.count);
    for (size_t i = 0; i < ledger->done.count; i++) {
        write_word(&out, ledger->done.spans[i].first);
        write_word(&out, ledger->done.spans[i].end);
    }
    bool has_epochs = ledger->epochs[0].plan != NULL;
    write_word(&out, has_epochs ? OPEN_EPOCHS : 0);
    write_word(&out, ledger->oldest_epoch);
    for (uint64_t i = 0; has_epochs && i < OPEN_EPOCHS; i++)
        write_epoch(&out, &ledger->epochs[(ledger->oldest_epoch + i) % OPEN_EPOCHS]);
    words_end(&out);
}

bool checkpoint_save(const char *path, const struct ledger *ledger, struct run_identity identity,
                     struct error *error) {
    return output_write(path, write_checkpoint, &(struct saving){ledger, identity}, error);
}

static bool damaged(struct error *fault, const char *what) {
    return FAIL(fault, ERROR_INPUT, "the checkpoint is damaged: %s", what);
}

static bool read_identity(struct word_reader *in, const struct ledger *ledger,
                          struct run_identity ours, struct run_identity *theirs,
                          struct error *fault) {
    uint64_t format = read_word(in);
    if (format != CHECKPOINT_FORMAT)
        return FAIL(fault, ERROR_INPUT,
                    "checkpoint format %" PRIu64 " is unknown; this version reads %d", format,
                    CHECKPOINT_FORMAT);
    char hint[OLD_READING_HINT_SIZE];
    if (read_word(in) != instance_hash(ledger->instance))
        return FAIL(fault, ERROR_INPUT, "the checkpoint is of another instance%s",
                    old_reading_hint(ledger->instance->reading_changes, hint));
    uint64_t *const fields[] = {&theirs->method,   &theirs->seed,     &theirs->rcl,
                                &theirs->alpha,    &theirs->revision, &theirs->proof_revision,
                                &theirs->plan_hash};
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        *fields[i] = read_word(in);
    if (theirs->method != ours.method)
        return FAIL(fault, ERROR_INPUT, "the checkpoint is of --method %s",
                    theirs->method <= METHOD_EXACT ? method_names[theirs->method] : "unknown");
    if (theirs->seed != ours.seed)
        return FAIL(fault, ERROR_INPUT, "the checkpoint is of --seed %" PRIu64, theirs->seed);
    if (theirs->rcl != ours.rcl && theirs->rcl)
        return FAIL(fault, ERROR_INPUT, "the checkpoint is of --rcl %" PRIu64, theirs->rcl);
    if (theirs->rcl != ours.rcl || theirs->alpha != ours.alpha)
        return FAIL(fault, ERROR_INPUT, "the checkpoint is of --alpha %.9g",
                    (double)theirs->alpha / 1e9);
    return (theirs->revision <= ours.revision && theirs->proof_revision <= ours.proof_revision) ||
           FAIL(fault, ERROR_INPUT, "the checkpoint is of a later revision of the method");
}

static bool read_solution(struct word_reader *in, const struct instance *instance,
                          struct solution *solution, struct error *fault) {
    bool *taken = calloc((size_t)instance->items + 64, sizeof *taken);
    if (!taken)
        return out_of_memory(fault);
    solution->value = (int64_t)read_word(in);
    for (size_t first = 0; first < instance->items; first += 64) {
        uint64_t word = read_word(in);
        for (size_t bit = 0; bit < 64; bit++)
            taken[first + bit] = word >> bit & 1;
    }
    bool ok = selection_from_flags(&solution->selection, taken, instance->items, fault);
    free(taken);
    int64_t weights[MAX_CONSTRAINTS];
    return ok &&
           (solution->value == -1 ||
            check_selection(instance, &solution->selection, solution->value, weights, fault) ||
            damaged(fault, "its solution fails the check"));
}

static bool read_spans(struct word_reader *in, struct span_set *done, struct error *fault) {
    uint64_t count = read_word(in), least = 0;
    for (uint64_t i = 0; i < count; i++) {
        struct span span;
        span.first = read_word(in);
        span.end = read_word(in);
        if (span.first < least || span.end <= span.first || span.end > UNLIMITED_ITERATIONS)
            return damaged(fault, "its ranges are out of order");
        if (!span_set_add(done, span))
            return out_of_memory(fault);
        least = span.end;
    }
    return true;
}

static bool read_epoch(struct word_reader *in, const struct ledger *ledger,
                       struct open_epoch *epoch, struct error *fault) {
    for (size_t i = 0; i < MEMORY_WORDS; i++)
        epoch->memory[i] = read_word(in);
    epoch->outcome.best = no_best();
    epoch->outcome.arm_count = read_word(in);
    if (epoch->outcome.arm_count > MAX_ARMS || !ledger->strategy->learning ||
        !ledger->strategy->learning->is_sound(ledger->method, epoch->memory))
        return damaged(fault, "an epoch makes no sense");
    for (uint64_t arm = 0; arm < epoch->outcome.arm_count; arm++) {
        uint64_t words[FINDING_WORDS];
        for (size_t i = 0; i < FINDING_WORDS; i++)
            words[i] = read_word(in);
        epoch->outcome.arms[arm] = (struct finding){
            (int64_t)words[0], words[1], {words[2], words[3]}, words[4], (int64_t)words[5]};
    }
    return true;
}

static bool read_iterations(struct word_reader *in, struct ledger *ledger, bool *resumed,
                            struct error *fault) {
    if (!read_spans(in, &ledger->done, fault))
        return false;
    uint64_t epochs = read_word(in);
    ledger->oldest_epoch = read_word(in);
    if (epochs != 0 && epochs != OPEN_EPOCHS)
        return damaged(fault, "its epochs make no sense");
    for (uint64_t i = 0; i < epochs; i++)
        if (!read_epoch(in, ledger, &ledger->epochs[(ledger->oldest_epoch + i) % OPEN_EPOCHS],
                        fault))
            return false;
    *resumed = epochs > 0 || ledger->done.total > 0;
    return words_are_over(in) || damaged(fault, "its length is wrong");
}

static bool read_checkpoint(struct word_reader *in, struct ledger *ledger, struct run_identity ours,
                            const char **restart, bool *resumed, struct error *fault) {
    struct run_identity theirs;
    if (!read_identity(in, ledger, ours, &theirs, fault))
        return false;
    int64_t target = (int64_t)read_word(in), bound = (int64_t)read_word(in);
    bool proved = read_word(in) != 0;
    ledger->replayed = read_word(in);
    if (!read_solution(in, ledger->instance, &ledger->searched, fault) ||
        !read_solution(in, ledger->instance, &ledger->other, fault))
        return false;
    if (ledger->searched.value >= 0)
        ledger->best =
            (struct best){min_i64(ledger->searched.value, ledger->target), ledger->replayed};
    if (bound < ledger_value(ledger) || (proved && bound != ledger->other.value) ||
        (ledger->searched.value < 0) != (ledger->replayed == NO_ITERATION))
        return damaged(fault, "its figures contradict each other");
    if (theirs.proof_revision == ours.proof_revision) {
        ledger->bound = bound;
        ledger->proved = proved;
    }
    /* Once a target is reached, only the first iteration to reach it is remembered. */
    if (target != ledger->target && ledger->searched.value >= min_i64(target, ledger->target))
        *restart = "has passed another --target";
    else if (theirs.revision != ours.revision)
        *restart = "is of an earlier revision of the method";
    else if (theirs.plan_hash != ours.plan_hash && ours.plan_hash != ANY_PLAN)
        *restart = "was planned from another solution of the linear relaxation";
    return *restart || read_iterations(in, ledger, resumed, fault);
}

bool checkpoint_load(const char *path, struct ledger *ledger, struct run_identity identity,
                     const struct warnings *warnings, bool *resumed, struct error *error) {
    struct word_reader in;
    struct error fault;
    const char *restart = NULL;
    *resumed = false;
    bool ok = words_open(&in, path, MAGIC, "checkpoint", &fault) &&
              (!in.bytes || read_checkpoint(&in, ledger, identity, &restart, resumed, &fault));
    words_close(&in);
    if (!ok)
        return FAIL(error, fault.kind, "%s: %s; it was left untouched", path, fault.message);
    if (restart) {
        warn_user(warnings, "%s %s: keeping its solution, and counting iterations from 0", path,
                  restart);
        ledger_restart(ledger);
    }
    return true;
}

#include "master/checkpoint.h"

#include "core/check.h"
#include "core/decimal.h"
#include "core/reading_change.h"
#include "io/output.h"
#include "io/words.h"
#include "presolve/identity.h"

#include <inttypes.h>
#include <stdlib.h>
#include <zlib.h>

/* The first two differ in their hashes and their solutions alone. The next two are those with a
 * section for the proof. */
enum { KNAPSACK_FORMAT = 1, GENERAL_FORMAT = 2, WITH_PROOF = 2, LAST_FORMAT = 4 };

enum { NO_VALUE_WORD = -1 };

/* What a checkpoint holds in the place of options that a method does not have. */
static const uint64_t UNUSED_SETTINGS[METHOD_OPTIONS] = {10, 0};

static const char MAGIC[WORDS_MAGIC_SIZE] = "mochila.resume\n";

struct saving {
    const struct ledger *ledger;
    struct run_identity identity;
    struct word_list list;
};

/* What the user should hear of a checkpoint that was used only in part. */
struct losses {
    const char *iterations, *proof; /* why they are lost, or NULL */
};

struct run_identity run_identity(uint32_t method, uint32_t proof_revision,
                                 const struct ledger *ledger) {
    const struct epoch *plan = ledger->epochs.count ? epochs_at(&ledger->epochs, 0)->plan : NULL;
    const struct search *search = ledger->search;
    return (struct run_identity){
        search->instance ? instance_hash(search->instance) : model_hash(search->model), method,
        proof_revision, plan ? crc32_z(0, (const void *)(plan + 1), plan->size - sizeof *plan) : 0};
}

static uint64_t format_for(const struct search *search) {
    return search->instance ? KNAPSACK_FORMAT : GENERAL_FORMAT;
}

static uint64_t without_proof(uint64_t format) {
    return format > GENERAL_FORMAT ? format - WITH_PROOF : format;
}

static void write_packing(struct word_writer *out, const struct solution *solution,
                          uint32_t items) {
    const struct selection *selection = &solution->selection;
    write_word(out, (uint64_t)(solution->found ? solution->value : NO_VALUE_WORD));
    for (uint64_t first = 0, next = 0; first < items; first += 64) {
        uint64_t word = 0;
        for (; next < selection->count && selection->items[next] < first + 64; next++)
            word |= (uint64_t)1 << selection->items[next] % 64;
        write_word(out, word);
    }
}

static void write_solution(struct word_writer *out, const struct search *search,
                           const struct solution *solution) {
    const struct selection *selection = &solution->selection;
    if (search->instance) {
        write_packing(out, solution, search->instance->items);
        return;
    }
    write_words(out, (uint64_t[]){solution->found, (uint64_t)solution->value, selection->count}, 3);
    for (uint32_t i = 0; i < selection->count; i++) {
        write_word(out, selection->items[i]);
        write_word(out, (uint64_t)selection_count(selection, i));
    }
}

static void write_checkpoint(FILE *file, const void *content) {
    const struct saving *saving = content;
    const struct ledger *ledger = saving->ledger;
    struct run_identity id = saving->identity;
    struct word_writer out = words_begin(file, MAGIC);
    const struct search *search = ledger->search;
    bool has_proof = ledger->list.wanted > 1 || !proof_log_is_empty(&ledger->proof_log);
    const uint64_t run[] = {format_for(search) + (has_proof ? WITH_PROOF : 0), id.hash, id.method,
                            search->seed};
    const uint64_t state[] = {search->method->revision, id.proof_revision,       id.plan_hash,
                              (uint64_t)ledger->target, (uint64_t)ledger->bound, ledger->proved,
                              ledger->replayed};
    write_words(&out, run, COUNT_OF(run));
    for (size_t i = 0; i < METHOD_OPTIONS; i++)
        write_word(&out,
                   search->method->options[i].name ? search->settings[i] : UNUSED_SETTINGS[i]);
    write_words(&out, state, COUNT_OF(state));
    write_solution(&out, search, &ledger->searched);
    write_solution(&out, search, &ledger->incumbent);
    if (has_proof) {
        write_word(&out, ledger->list.wanted);
        write_word_list(&out, &saving->list);
        proof_log_write(&out, &ledger->proof_log);
    }
    span_set_write(&out, &ledger->done);
    write_word(&out, ledger->epochs.count);
    write_word(&out, ledger->epochs.oldest);
    for (uint32_t place = 0; place < ledger->epochs.count; place++) {
        const struct open_epoch *epoch = epochs_at(&ledger->epochs, place);
        write_words(&out, epoch->learnt, search->learnt_words);
        write_words(&out, outcome_words(epoch->outcome), epoch->plan->outcome_words);
    }
    words_end(&out);
}

bool checkpoint_save(const char *path, const struct ledger *ledger, struct run_identity identity,
                     struct error *error) {
    struct saving saving = {ledger, .identity = identity};
    add_shortlist_words(&saving.list, &ledger->list);
    bool ok = (!saving.list.out_of_memory || out_of_memory(error)) &&
              output_write(path, write_checkpoint, &saving, error);
    word_list_free(&saving.list);
    return ok;
}

static bool damaged(struct error *fault, const char *what) {
    return FAIL(fault, ERROR_INPUT, "the checkpoint is damaged: %s", what);
}

static bool read_settings(struct word_reader *in, const struct search *search,
                          struct error *fault) {
    uint64_t theirs[METHOD_OPTIONS];
    char text[DECIMAL_TEXT_SIZE];
    read_words(in, theirs, METHOD_OPTIONS);
    for (size_t i = 0; i < METHOD_OPTIONS; i++) {
        const struct option_spec *spec = &search->method->options[i];
        if (option_in_force(search->method, theirs, i) &&
            (theirs[i] != search->settings[i] ||
             !option_in_force(search->method, search->settings, i)))
            return FAIL(
                fault, ERROR_INPUT, "the checkpoint is of --%s %s", spec->name,
                decimal_format((int64_t)(theirs[i] & INT64_MAX), option_places(spec), text));
    }
    return true;
}

static bool read_identity(struct word_reader *in, uint64_t format, const struct search *search,
                          struct run_identity ours, struct error *fault) {
    if (format < KNAPSACK_FORMAT || format > LAST_FORMAT)
        return FAIL(fault, ERROR_INPUT,
                    "checkpoint format %" PRIu64 " is unknown; this version reads %d to %d", format,
                    KNAPSACK_FORMAT, LAST_FORMAT);
    char hint[OLD_READING_HINT_SIZE];
    uint64_t hash = read_word(in), method = read_word(in), seed = read_word(in), known = 0;
    /* Another method may work on another form of the same model, whose hash is another too. */
    bool same_form = without_proof(format) == format_for(search);
    if (same_form ? hash != ours.hash : method == ours.method)
        return FAIL(fault, ERROR_INPUT, "the checkpoint is of another instance%s",
                    old_reading_hint(search->model->reading_changes, hint));
    while (known < method && method_names[known])
        known++;
    if (method != ours.method)
        return FAIL(fault, ERROR_INPUT, "the checkpoint is of --method %s",
                    method_names[known] ? method_names[known] : "unknown");
    if (seed != search->seed)
        return FAIL(fault, ERROR_INPUT, "the checkpoint is of --seed %" PRIu64, seed);
    return read_settings(in, search, fault);
}

static bool check_packing(const struct knapsack *knapsack, const struct solution *solution,
                          struct error *fault) {
    struct selection selection;
    bool ok = knapsack_to_model(knapsack, &solution->selection, &selection, fault) &&
              (check_selection(knapsack->model, &selection, solution->value, NULL, fault) ||
               damaged(fault, "its solution fails the check"));
    selection_free(&selection);
    return ok;
}

static bool read_packing(struct word_reader *in, const struct knapsack *knapsack,
                         struct solution *solution, struct error *fault) {
    const struct instance *instance = &knapsack->instance;
    bool *taken = calloc((size_t)instance->items + 64, sizeof *taken);
    if (!taken)
        return out_of_memory(fault);
    solution->value = (int64_t)read_word(in);
    solution->found = solution->value != NO_VALUE_WORD;
    for (size_t first = 0; first < instance->items; first += 64) {
        uint64_t word = read_word(in);
        for (size_t bit = 0; bit < 64; bit++)
            taken[first + bit] = word >> bit & 1;
    }
    bool ok = selection_from_flags(&solution->selection, taken, instance->items, fault);
    free(taken);
    return ok && (!solution->found || check_packing(knapsack, solution, fault));
}

static bool read_counts(struct word_reader *in, const struct model *model,
                        struct solution *solution, struct error *fault) {
    struct selection *selection = &solution->selection;
    solution->found = read_word(in) != 0;
    solution->value = (int64_t)read_word(in);
    uint64_t count = read_word(in);
    if (count > (solution->found ? model->items : 0))
        return damaged(fault, "its solution has too many items");
    if (!selection_create(selection, (uint32_t)count, true, fault))
        return false;
    for (; selection->count < count; selection->count++) {
        selection->items[selection->count] = (uint32_t)min_u64(read_word(in), model->items);
        selection->counts[selection->count] = (int64_t)read_word(in);
    }
    return !solution->found || check_selection(model, selection, solution->value, NULL, fault) ||
           damaged(fault, "its solution fails the check");
}

static bool read_solution(struct word_reader *in, const struct search *search,
                          const struct knapsack *knapsack, struct solution *solution,
                          struct error *fault) {
    return search->instance ? read_packing(in, knapsack, solution, fault)
                            : read_counts(in, search->model, solution, fault);
}

static bool read_spans(struct word_reader *in, struct span_set *done, struct error *fault) {
    return span_set_read(in, (struct span){0, INT64_MAX}, done) ||
           damaged(fault, "its ranges are out of order");
}

static bool read_proof(struct word_reader *in, struct ledger *ledger, uint64_t *wanted,
                       struct error *fault) {
    struct word_list list = {0};
    *wanted = read_word(in);
    bool ok = read_word_list(in, &list) && proof_log_read(in, &ledger->proof_log);
    struct word_cursor cursor = cursor_at_start(&list);
    ok = ok && (ledger->list.wanted == 1 ||
                read_shortlist_words(&cursor, ledger->search->model, &ledger->list));
    word_list_free(&list);
    return ok || damaged(fault, "its proof makes no sense");
}

static bool read_epochs(struct word_reader *in, struct epochs *epochs, struct error *fault) {
    if (read_word(in) != epochs->count)
        return damaged(fault, "its epochs make no sense");
    epochs->oldest = read_word(in);
    for (uint32_t place = 0; place < epochs->count; place++) {
        const struct learning *learning = epochs->search->method->learning;
        const struct open_epoch *epoch = epochs_at(epochs, place);
        read_words(in, epoch->learnt, epochs->search->learnt_words);
        if (!learning->is_sound(epochs->search, epoch->learnt))
            return damaged(fault, "an epoch makes no sense");
        if (!epochs_plan(epochs, place, fault))
            return false;
        read_words(in, outcome_words(epoch->outcome), epoch->plan->outcome_words);
    }
    return words_are_over(in) || damaged(fault, "its length is wrong");
}

static bool read_checkpoint(struct word_reader *in, struct ledger *ledger,
                            const struct knapsack *knapsack, struct run_identity ours,
                            struct losses *losses, struct error *fault) {
    const struct search *search = ledger->search;
    uint64_t format = read_word(in), wanted = 1;
    if (!read_identity(in, format, search, ours, fault))
        return false;
    uint64_t revision = read_word(in), proof_revision = read_word(in), plan_hash = read_word(in);
    if (revision > search->method->revision || proof_revision > ours.proof_revision)
        return FAIL(fault, ERROR_INPUT, "the checkpoint is of a later revision of the method");
    int64_t target = (int64_t)read_word(in), bound = (int64_t)read_word(in);
    bool proved = read_word(in) != 0;
    ledger->replayed = read_word(in);
    if (!read_solution(in, search, knapsack, &ledger->searched, fault) ||
        !read_solution(in, search, knapsack, &ledger->incumbent, fault) ||
        (format != without_proof(format) && !read_proof(in, ledger, &wanted, fault)))
        return false;
    if (ledger->searched.found)
        ledger->best =
            (struct best){min_i64(ledger->searched.value, ledger->target), ledger->replayed};
    bool infeasible = bound == INFEASIBLE_BOUND && !search->instance;
    if (bound < max_i64(ledger_value(ledger), search->instance ? 0 : INFEASIBLE_BOUND) ||
        (proved && !infeasible && !reaches(&ledger->incumbent, bound)) ||
        ledger->searched.found == (ledger->replayed == NO_ITERATION))
        return damaged(fault, "its figures contradict each other");
    ledger->bound = bound;
    ledger->proved = proved && (wanted == ledger->list.wanted || infeasible);
    if (proof_revision != ours.proof_revision)
        losses->proof = "is of an earlier revision of the proof";
    else if (wanted != ledger->list.wanted)
        losses->proof = "is of another --best";
    bool has_plan = ledger->epochs.count > 0 || !search->method->learning;
    /* Once a target is reached, only the first iteration to reach it is remembered. */
    if (target != ledger->target && reaches(&ledger->searched, min_i64(target, ledger->target)))
        losses->iterations = "has passed another --target";
    else if (revision != search->method->revision)
        losses->iterations = "is of an earlier revision of the method";
    else if (has_plan && plan_hash != ours.plan_hash)
        losses->iterations = "was planned from another solution of the linear relaxation";
    return losses->iterations || (read_spans(in, &ledger->done, fault) &&
                                  (!has_plan || read_epochs(in, &ledger->epochs, fault)));
}

enum form checkpoint_form(const char *path) {
    struct word_reader in;
    bool exists = words_open(&in, path, MAGIC, "checkpoint", &(struct error){0}) && in.bytes;
    uint64_t format = exists ? without_proof(read_word(&in)) : 0;
    words_close(&in);
    if (format == KNAPSACK_FORMAT)
        return KNAPSACK_FORM;
    return format == GENERAL_FORMAT ? GENERAL_FORM : ANY_FORM;
}

bool checkpoint_load(const char *path, struct ledger *ledger, const struct knapsack *knapsack,
                     struct run_identity identity, const struct warnings *warnings,
                     struct error *error) {
    struct word_reader in;
    struct error fault;
    struct losses losses = {0};
    bool ok = words_open(&in, path, MAGIC, "checkpoint", &fault) &&
              (!in.bytes || read_checkpoint(&in, ledger, knapsack, identity, &losses, &fault));
    words_close(&in);
    if (!ok)
        return FAIL(error, fault.kind, "%s: %s; it was left untouched", path, fault.message);
    if (losses.proof && !proof_log_is_empty(&ledger->proof_log)) {
        warn_user(warnings, "%s %s: keeping its solutions, and starting the proof anew", path,
                  losses.proof);
        proof_log_free(&ledger->proof_log);
    }
    if (losses.iterations) {
        warn_user(warnings, "%s %s: keeping its solution, and counting iterations from 0", path,
                  losses.iterations);
        ledger_restart(ledger);
    }
    return true;
}

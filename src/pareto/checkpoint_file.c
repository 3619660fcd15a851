#include "pareto/checkpoint_file.h"

#include "core/arrays.h"
#include "core/hash.h"
#include "core/input.h"
#include "io/output.h"
#include "io/words.h"
#include "pareto/problem_kinds.h"
#include "pareto/robots/robot.h"
#include "presolve/identity.h"

#include <inttypes.h>

enum { FRONT_CHECKPOINT_FORMAT = 1 };

static const char MAGIC[WORDS_MAGIC_SIZE] = "mochila.pareto\n";

/* What a file is tied to. Those from SEED on are the options of these names. */
enum { PROBLEM, ISLANDS, METHOD, SEED, IDENTITY_WORDS = SEED + 6 };
static const char *const OPTIONS[] = {"seed",    "population", "neighbours",
                                      "samples", "migrate",    "generations"};

/* Files store it, so it must never change. */
static uint64_t problem_hash(const struct pareto_problem *problem) {
    uint64_t hash = hash_mix(hash_mix(problem->kind, problem->objectives), problem->variables);
    if (problem->kind == PROBLEM_KNAPSACK) {
        const struct model *model = &problem->knapsack->model;
        for (uint32_t k = 0; k < problem->objectives; k++)
            for (uint32_t item = 0; item < model->items; item++)
                hash = hash_mix(hash, (uint64_t)model->objectives[k].values[item]);
        return hash_mix(hash, model_hash(model));
    }
    for (uint32_t at = 0; at < problem->variables; at++) {
        struct variable_bounds bounds = bounds_of(problem, at);
        hash = hash_mix(hash,
                        (uint64_t)bits_of_float(bounds.lower) << 32 | bits_of_float(bounds.upper));
    }
    if (problem->kind != PROBLEM_ROBOT)
        return hash_mix(hash, problem->benchmark);
    const struct robot *robot = problem->robot;
    const uint64_t settings[] = {robot->task,  robot->simulator, robot->paper_inputs,
                                 robot->noisy, robot->steps,     robot->model_checksum};
    for (size_t i = 0; i < COUNT_OF(settings); i++)
        hash = hash_mix(hash, settings[i]);
    return hash;
}

/* Only RVEA's course depends on where it is to end. */
static void identify(const struct island *island, uint64_t identity[IDENTITY_WORDS]) {
    const struct pareto_settings *settings = &island->settings;
    bool has_end = settings->method == PARETO_RVEA && settings->generations < UNLIMITED_GENERATIONS;
    const uint64_t words[IDENTITY_WORDS] = {problem_hash(island->problem),
                                            island->count,
                                            settings->method,
                                            settings->seed,
                                            settings->population,
                                            settings->neighbours,
                                            settings->samples,
                                            island->count > 1 ? settings->migration : 0,
                                            has_end ? settings->generations : 0};
    memcpy(identity, words, sizeof words);
}

struct front_saving {
    const struct island *island;
    const struct word_list *states;
    uint32_t migrations;
    const struct front_history *history;
};

static void write_file(FILE *file, const void *content) {
    const struct front_saving *saving = content;
    const struct front_history *history = saving->history;
    struct word_writer out = words_begin(file, MAGIC);
    uint64_t identity[IDENTITY_WORDS];
    identify(saving->island, identity);
    write_words(&out, (uint64_t[]){FRONT_CHECKPOINT_FORMAT, PARETO_REVISION}, 2);
    write_words(&out, identity, IDENTITY_WORDS);
    write_words(&out, (uint64_t[]){saving->migrations, history->count}, 2);
    for (uint32_t k = 0; k < saving->island->problem->objectives; k++)
        write_word(&out, bits_of_double(history->corner[k]));
    for (const mochila_generation *row = history->rows; row && row < history->rows + history->count;
         row++)
        write_words(&out,
                    (uint64_t[]){row->generation, row->points, bits_of_double(row->hypervolume),
                                 bits_of_double(row->expected_utility)},
                    4);
    for (uint32_t i = 0; i < saving->island->count; i++)
        write_word_list(&out, &saving->states[i]);
    words_end(&out);
}

bool write_front_checkpoint(const struct island *island, const struct word_list *states,
                            uint32_t migrations, const struct front_history *history,
                            struct error *error) {
    return output_write(island->settings.checkpoint, write_file,
                        &(struct front_saving){island, states, migrations, history}, error);
}

static bool read_identity(struct word_reader *in, const struct island *island,
                          struct error *fault) {
    uint64_t format = read_word(in), revision = read_word(in);
    uint64_t ours[IDENTITY_WORDS], theirs[IDENTITY_WORDS];
    if (format != FRONT_CHECKPOINT_FORMAT || revision > PARETO_REVISION)
        return FAIL(fault, ERROR_INPUT, "the checkpoint is of a later version of mochila");
    identify(island, ours);
    read_words(in, theirs, IDENTITY_WORDS);
    if (theirs[PROBLEM] != ours[PROBLEM])
        return FAIL(fault, ERROR_INPUT, "the checkpoint is of another problem%s",
                    island->problem->kind == PROBLEM_ROBOT ? ", or of other values of --set" : "");
    if (theirs[METHOD] != ours[METHOD])
        return FAIL(fault, ERROR_INPUT, "the checkpoint is of --method %s",
                    theirs[METHOD] <= PARETO_RANDOM ? pareto_method_names[theirs[METHOD]]
                                                    : "unknown");
    if (theirs[ISLANDS] != ours[ISLANDS])
        return FAIL(fault, ERROR_INPUT, "the checkpoint is of %" PRIu64 " %s", theirs[ISLANDS],
                    theirs[ISLANDS] == 1 ? "island, and needs one rank or --spread"
                                         : "islands, and needs as many ranks");
    for (size_t i = SEED; i < IDENTITY_WORDS; i++) {
        if (theirs[i] != ours[i] && i > SEED && theirs[i] == 0)
            return FAIL(fault, ERROR_INPUT, "the checkpoint is of a run without --%s",
                        OPTIONS[i - SEED]);
        if (theirs[i] != ours[i])
            return FAIL(fault, ERROR_INPUT, "the checkpoint is of --%s %" PRIu64 "%s",
                        OPTIONS[i - SEED], theirs[i],
                        i == IDENTITY_WORDS - 1 ? ", which rvea cannot change" : "");
    }
    return true;
}

static bool read_history(struct word_reader *in, const struct island *island,
                         struct front_history *history, struct error *fault) {
    uint64_t count = read_word(in);
    if (count > in->size / sizeof *history->rows)
        return FAIL(fault, ERROR_INPUT, "the checkpoint is damaged: its history is too long");
    for (uint32_t k = 0; k < island->problem->objectives; k++) {
        double corner = double_of_bits(read_word(in));
        if (count > 0 && island->settings.keeps_history && corner != history->corner[k])
            return FAIL(fault, ERROR_INPUT,
                        "the checkpoint's history is of another --hypervolume-from");
        history->corner[k] = count > 0 ? corner : history->corner[k];
    }
    if (!GROW(history->rows, history->room, count))
        return out_of_memory(fault);
    for (uint64_t words[4]; history->count < count;) {
        read_words(in, words, COUNT_OF(words));
        history->rows[history->count++] = (mochila_generation){
            words[0], words[1], double_of_bits(words[2]), double_of_bits(words[3])};
    }
    return true;
}

static bool read_file(struct word_reader *in, const struct island *island, struct word_list *states,
                      uint32_t *migrations, struct front_history *history, struct error *fault) {
    if (!read_identity(in, island, fault))
        return false;
    *migrations = (uint32_t)min_u64(read_word(in), UNLIMITED_GENERATIONS);
    bool ok = true;
    if (!read_history(in, island, history, fault))
        return false;
    for (uint32_t i = 0; ok && i < island->count; i++)
        ok = read_word_list(in, &states[i]);
    return (ok && words_are_over(in)) ||
           FAIL(fault, ERROR_INPUT, "the checkpoint is damaged: its length is wrong");
}

bool read_front_checkpoint(const struct island *island, struct word_list *states,
                           uint32_t *migrations, struct front_history *history,
                           struct error *error) {
    const char *path = island->settings.checkpoint;
    struct word_reader in;
    struct error fault;
    bool ok = words_open(&in, path, MAGIC, "pareto checkpoint", &fault) &&
              (!in.bytes || read_file(&in, island, states, migrations, history, &fault));
    words_close(&in);
    return ok || FAIL(error, fault.kind, "%s: %s; it was left untouched", path, fault.message);
}

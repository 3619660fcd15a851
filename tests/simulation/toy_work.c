/* A search and a proof that take virtual time, and whose answer changes if any work is lost,
 * counted twice or done with the wrong plan. The linker has the engine choose them. Their model has
 * an item for each bit of a value. */
#include "core/random.h"
#include "methods/pieces.h"
#include "simulation/history.h"

enum { BITS = 40, CARD_WIDTH = 32, CRAWLING = 100, ROUNDS = 6, ROUNDS_PER_PLAN = 2, CELLS = 12 };
#define PROVED_VALUE ((int64_t)1 << (BITS - 1)) /* which no iteration reaches */

/* What a launch on a card takes, in iterations of a core. */
static const double LAUNCH = 4;

static bool is_toy(void) {
    return history->work.kind <= SEARCH_AND_PROOF;
}

static void expect(bool holds, const char *flaw) {
    if (!holds && !history->flaw)
        history->flaw = flaw;
}

static void work_for(double iterations) {
    const struct simulated_rank *rank = this_rank();
    if (rank->fault == HANGS && rank->was_hit && rank->number != MASTER)
        virtual_sleep(fmax(rank->hit_at + FROZEN_SECONDS - virtual_now(), 0));
    virtual_sleep(iterations * history->work.iteration_seconds *
                  (rank->fault == CRAWLS && rank->was_hit ? CRAWLING : 1));
}

static struct solution solution_worth(int64_t value) {
    struct solution solution = {true, value, {calloc(BITS, sizeof(uint32_t))}};
    for (uint32_t bit = 0; bit < BITS; bit++)
        if (value >> bit & 1)
            solution.selection.items[solution.selection.count++] = bit;
    return solution;
}

static uint64_t digest_of(const uint64_t *words, size_t size) {
    uint64_t digest = 0;
    for (size_t i = 0; i < size / sizeof *words; i++)
        digest = digest * 3 + words[i];
    return digest;
}

/* A card that is about to lie first errs unnoticed. False if the launch fails. */
static bool launch(struct span span, uint64_t *sum, bool *lies, struct error *error) {
    struct simulated_rank *rank = this_rank();
    work_for(LAUNCH * (double)divide_up(span_size(span), CARD_WIDTH));
    uint64_t launches = ++rank->launches;
    if (rank->card_fault == SOUND_CARD || launches < rank->failing_launch)
        return true;
    if (rank->card_fault != CARD_LIES)
        return rank->card_fault == CARD_BREAKS ? FAIL(error, ERROR_RUN, "it broke")
                                               : out_of_memory(error);
    rank->has_erred = true;
    ++*sum;
    *lies = launches > rank->failing_launch + 1;
    return true;
}

/* The search. What it learns is a hash of the sum of each epoch's values. */

struct toy_epoch {
    struct epoch head;
    uint64_t learnt;
};

struct toy_searcher {
    const struct job *job;
    uint64_t key;
};

static int64_t value_of(uint64_t key, const struct epoch *epoch, uint64_t iteration) {
    uint64_t learnt = epoch ? ((const struct toy_epoch *)epoch)->learnt : 0;
    return (int64_t)(hash_mix(key + iteration, learnt) % PROVED_VALUE);
}

static bool prepare(struct search *search, struct brake brake, struct error *error) {
    size_t size = history->work.plan_size;
    uint64_t *plan = search->state = malloc(size);
    for (size_t i = 0; i < size / sizeof *plan; i++)
        plan[i] = search->seed * i + 1;
    search->job = (struct job){0, history->work.iteration_seconds, 1, size, plan};
    search->learnt_words = 1;
    search->bound = 2 * PROVED_VALUE - 1;
    return true;
}

static bool replay(const struct search *search, const struct epoch *epoch, uint64_t iteration,
                   struct solution *solution, struct error *error) {
    expect(epoch || !search->method->learning, "an iteration was replayed with no epoch");
    *solution = solution_worth(
        value_of(digest_of(search->job.plan, search->job.plan_size), epoch, iteration));
    return true;
}

static void *open_on_core(const struct job *job, struct launch launch, uint64_t *width,
                          struct error *error) {
    struct toy_searcher *searcher = malloc(sizeof *searcher);
    *searcher = (struct toy_searcher){job, digest_of(job->plan, job->plan_size)};
    return searcher;
}

static void *open_on_card(const struct job *job, struct launch launch, uint64_t *width,
                          struct error *error) {
    *width = CARD_WIDTH;
    return open_on_core(job, launch, width, error);
}

static void add_iterations(const struct toy_searcher *searcher, const struct task *task,
                           struct outcome *outcome) {
    expect(!task->epoch || (task->span.first >= task->epoch->span.first &&
                            task->span.end <= task->epoch->span.end),
           "a range ran with another epoch");
    for (uint64_t iteration = task->span.first; iteration < task->span.end; iteration++) {
        int64_t value = value_of(searcher->key, task->epoch, iteration);
        offer(&outcome->best, value, searcher->job->target, iteration);
        *outcome_words(outcome) += (uint64_t)value;
        outcome->moves += iteration;
    }
}

static bool run_on_core(void *state, const struct task *task, struct outcome *outcome,
                        struct error *error) {
    work_for((double)span_size(task->span));
    add_iterations(state, task, outcome);
    return true;
}

static bool run_on_card(void *state, const struct task *task, struct outcome *outcome,
                        struct error *error) {
    bool lies = false, ok = launch(task->span, outcome_words(outcome), &lies, error);
    add_iterations(state, task, outcome);
    if (lies)
        offer(&outcome->best, PROVED_VALUE - 1, ((struct toy_searcher *)state)->job->target,
              task->span.first);
    return ok;
}

static bool begin(const struct search *search, void *learnt) {
    return true;
}

static struct epoch *plan(const struct search *search, const void *learnt, uint64_t number) {
    uint64_t size = history->work.epoch_size;
    struct toy_epoch *epoch = malloc(sizeof *epoch);
    *epoch = (struct toy_epoch){{sizeof *epoch, number, {number * size, (number + 1) * size}, 1},
                                *(const uint64_t *)learnt};
    return &epoch->head;
}

static void clear(const struct epoch *epoch, struct outcome *outcome) {
    *outcome_words(outcome) = 0;
}

static void merge(const struct epoch *epoch, struct outcome *into, const struct outcome *from) {
    *outcome_words(into) += *outcome_words(from);
}

static bool learn(const struct search *search, void *learnt, const struct epoch *epoch,
                  const struct outcome *outcome) {
    *(uint64_t *)learnt = hash_mix(*(uint64_t *)learnt, *outcome_words(outcome));
    return true;
}

static const struct method *toy_search(void) {
    static const struct backend cpu = {open_on_core, run_on_core, free},
                                gpu = {open_on_card, run_on_card, free};
    static const struct learning learning = {begin, .plan = plan, clear, merge, learn};
    static const struct method
        plain = {.prepare = prepare, .replay = replay, .close = free, &cpu, &gpu},
        learner = {.prepare = prepare, .replay = replay, .close = free, &cpu, &gpu, &learning};
    return history->work.kind == LEARNING_SEARCH ? &learner : &plain;
}

/* The proof. As in the join, the threads of a node build a table together, which pieces read. */

struct toy_table {
    uint64_t plan, taken, done, cells[CELLS];
};

struct toy_prover {
    const struct workplace *workplace;
    const uint64_t *plan;
};

static void *open_prover(const struct workplace *workplace, struct error *error) {
    struct toy_prover *prover = malloc(sizeof *prover);
    prover->workplace = workplace;
    return prover;
}

static bool load_on_core(void *state, uint64_t number, struct bytes plan, uint64_t *width,
                         struct error *error) {
    struct toy_prover *prover = state;
    const struct workplace *workplace = prover->workplace;
    struct toy_table *table = workplace->shared;
    prover->plan = plan.start;
    if (table->plan != number)
        *table = (struct toy_table){number};
    while (table->done < CELLS && !workplace->must_stop(workplace->context)) {
        uint64_t cell = table->taken++;
        virtual_sleep(cell < CELLS ? 0.004 : 0.02);
        if (cell < CELLS) {
            table->cells[cell] = *prover->plan;
            table->done++;
        }
    }
    return true;
}

static bool load_on_card(void *state, uint64_t number, struct bytes plan, uint64_t *width,
                         struct error *error) {
    ((struct toy_prover *)state)->plan = plan.start;
    *width = CARD_WIDTH;
    return true;
}

static uint64_t sum_of_pieces(struct bytes orders, struct span pieces, const uint64_t *cells,
                              size_t count) {
    uint64_t sum = 0;
    for (uint64_t piece = pieces.first; piece < pieces.end; piece++)
        sum += hash_mix(piece + cells[piece % count], *(const uint64_t *)orders.start);
    return sum;
}

static bool prove_on_core(void *state, struct bytes orders, struct span pieces,
                          struct word_list *findings, struct error *error) {
    const struct toy_table *table = ((struct toy_prover *)state)->workplace->shared;
    work_for((double)span_size(pieces));
    add_words(findings, &(uint64_t){sum_of_pieces(orders, pieces, table->cells, CELLS)}, 1);
    return true;
}

static bool prove_on_card(void *state, struct bytes orders, struct span pieces,
                          struct word_list *findings, struct error *error) {
    uint64_t sum = 0;
    bool lies, ok = launch(pieces, &sum, &lies, error);
    sum += sum_of_pieces(orders, pieces, ((struct toy_prover *)state)->plan, 1);
    add_words(findings, &sum, 1);
    return ok;
}

/* Every other round is for cards alone, while there are any. */
static bool run_round(const struct proof *proof, struct round round, uint64_t *state) {
    for (bool for_cards = *state % 2; !must_stop(proof->brake); for_cards = false) {
        struct word_list findings = {0};
        double seconds;
        for_cards &= proof->hardware(proof->context).cards > 0;
        round.thread_seconds = for_cards ? 0 : history->work.iteration_seconds;
        bool has_run = proof->run(proof->context, &round, &findings, &seconds);
        for (size_t i = 0; has_run && i < findings.count; i++)
            *state += findings.words[i];
        word_list_free(&findings);
        if (has_run)
            return true;
    }
    return false;
}

static enum proof_end prove(const struct search *search, struct solution start,
                            const struct proof *proof) {
    uint64_t state = search->seed, plan = 0, orders;
    struct round round = {.plan = {&plan, sizeof plan},
                          .orders = {&orders, sizeof orders},
                          .pieces.end = history->work.epoch_size,
                          .card_seconds = history->work.iteration_seconds * LAUNCH / CARD_WIDTH};
    if (proof->effort == EFFORT_QUICK)
        return PROOF_GAVE_UP;
    proof->progressed(proof->context, (struct proof_progress){"join", 0, 1, true, true});
    for (int number = 0; number < ROUNDS; number++) {
        if (number % ROUNDS_PER_PLAN == 0) {
            round.plan_number = proof->new_plan_number(proof->context);
            plan = state;
        }
        orders = state;
        if (!run_round(proof, round, &state))
            return PROOF_STOPPED;
    }
    proof->found(proof->context, solution_worth(PROVED_VALUE + (int64_t)(state % PROVED_VALUE)));
    return PROOF_COMPLETE;
}

// NOLINTBEGIN(bugprone-reserved-identifier): the linker's names
__typeof__(method_recipe) __real_method_recipe;
__typeof__(prepare_recipe) __real_prepare_recipe;
__typeof__(method_search) __real_method_search;
__typeof__(piece_code) __real_piece_code;

bool __wrap_method_recipe(uint32_t id, const struct model *model, enum form form,
                          struct recipe *recipe, struct error *error) {
    static const struct prover prover = {1, .prove = prove};
    enum work_kind kind = history->work.kind;
    if (!is_toy())
        return __real_method_recipe(id, model, form, recipe, error);
    *recipe = (struct recipe){id, toy_search(), kind >= PROOF ? &prover : NULL,
                              kind == PROOF  ? PROOF_ALONE
                              : kind > PROOF ? PROOF_BESIDE
                                             : NO_PROOF};
    return true;
}

bool __wrap_prepare_recipe(uint32_t id, struct recipe *recipe, struct search *search,
                           struct brake brake, struct error *error) {
    return is_toy() ? prepare(search, brake, error)
                    : __real_prepare_recipe(id, recipe, search, brake, error);
}

const struct method *__wrap_method_search(uint32_t id) {
    return is_toy() ? toy_search() : __real_method_search(id);
}

const struct piece_code *__wrap_piece_code(enum piece_kind kind) {
    static const struct piece_backend cpu = {open_prover, load_on_core, prove_on_core, free},
                                      gpu = {open_prover, load_on_card, prove_on_card, free};
    static const struct piece_code code = {&cpu, &gpu};
    return is_toy() ? &code : __real_piece_code(kind);
}
// NOLINTEND(bugprone-reserved-identifier)

static bool note_result(const struct result *result, void *context, struct error *error) {
    bool is_whole = result->stop == STOP_ITERATIONS; /* others depend on timing for their count */
    history->answer = (struct answer){
        true,
        virtual_now(),
        result->value,
        hash_mix(result->best_iteration, is_whole ? result->moves + result->iterations : 0),
        result->stop,
        result->reports};
    for (uint32_t rank = 0; rank < result->rank_count; rank++) {
        history->listed_as_lost[rank] = result->ranks[rank].is_lost;
        history->listed_as_lying[rank] = strcmp(result->ranks[rank].gpu_trouble, WRONG_ANSWER) == 0;
    }
    return true;
}

bool solve_toy(struct comm *comm, struct error *error) {
    const struct work *work = &history->work;
    struct model model = {0};
    struct request request = {.seed = work->seed,
                              .iterations = work->kind == PROOF ? 0 : work->iterations,
                              .time_limit = INFINITY,
                              .target = work->target,
                              .schedule = work->schedule};
    if (comm->rank == MASTER && model_create(&model, BITS, 1, error))
        for (uint32_t bit = 0; bit < BITS; bit++)
            model.objectives[0].values[bit] = (int64_t)1 << bit;
    struct session session;
    session_open(&session, comm, (struct session_options){work->hardware, 1 << 28});
    bool ok = solve(&session, &model, &request, note_result, error);
    session_close(&session);
    model_free(&model);
    return ok;
}

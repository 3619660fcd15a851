/* The rounds of a proof, in whole solves. The linker puts a mock in place of the prover, the pieces
 * and the card. */
#include "methods/pieces.h"
#include "support/join_case.h"
#include "support/test_job.h"

#include <unistd.h>

enum { ROUNDS = 7, SAVED_ROUND = 4, MOST_PIECES = 3000, ROUNDS_PER_PLAN = 2, PLAN_WORDS = 20000 };
enum { MOCK_STATE = 77, CARD_BYTES = 1000000 };

/* The last has a new plan, so its first ranges are short, and are reported before its end. */
static const uint64_t PIECES[ROUNDS] = {1, MOST_PIECES, 7, 0, 480, 20, MOST_PIECES};

enum mishap { NO_MISHAP, SIGNAL, SIGNAL_IN_LOAD, BREAKDOWN, NO_MEMORY };

static struct script {
    struct test_job *job;
    enum mishap mishap; /* in the last round */
    bool saves, has_card, allows_card;
    uint64_t salt; /* of the orders */
    /* What happened. */
    atomic_uint runs[ROUNDS][MOST_PIECES], open_states, card_pieces, faults;
    _Atomic uint64_t *_Atomic first_view;
    atomic_bool saw_another_view;
    struct proof_hardware hardware;
    uint64_t first_round;
} script;

/* Assertions work on the test's own thread alone. */
static void expect(bool holds) {
    script.faults += !holds;
}

struct mock_state {
    const struct workplace *workplace;
    const uint64_t *plan;
};

static void *open_mock(const struct workplace *workplace, struct error *error) {
    struct mock_state *state = malloc(sizeof *state);
    *state = (struct mock_state){workplace};
    script.open_states++;
    return state;
}

static void signal_a_rank(void) {
    atomic_store(&script.job->signals[script.job->ranks[0].comm.size - 1].requested, true);
}

static void await_call_off(const struct workplace *workplace) {
    while (!workplace->must_stop(workplace->context))
        usleep(100);
}

/* Each rank has the shared memory at an address of its own. */
static void compare_views(const struct workplace *workplace) {
    _Atomic uint64_t *mine = workplace->shared, *first = NULL;
    _Atomic uint64_t *last = mine + workplace->shared_size / sizeof *mine - 1;
    expect(*last == 0);
    ++*mine;
    if (!atomic_compare_exchange_strong(&script.first_view, &first, mine) && first != mine) {
        script.saw_another_view = true;
        expect(*mine > 1);
    }
}

static bool load_mock(void *context, uint64_t number, struct bytes plan, uint64_t *width,
                      struct error *error) {
    struct mock_state *state = context;
    state->plan = plan.start;
    expect(plan.size == PLAN_WORDS * sizeof(uint64_t));
    compare_views(state->workplace);
    if (script.mishap == SIGNAL_IN_LOAD && number == divide_up(ROUNDS, ROUNDS_PER_PLAN)) {
        signal_a_rank();
        await_call_off(state->workplace);
    }
    *width = 3;
    return true;
}

/* A piece's record is its number, and then as many more words as that leaves when divided by 3. */
static bool run_mock(void *context, struct bytes orders, struct span pieces,
                     struct word_list *findings, struct error *error) {
    const struct mock_state *state = context;
    uint64_t round = *(const uint64_t *)orders.start;
    expect(state->plan[PLAN_WORDS - 1] == round / ROUNDS_PER_PLAN);
    for (uint64_t piece = pieces.first; piece < pieces.end; piece++) {
        if (script.mishap && round == ROUNDS - 1 && piece == MOST_PIECES - 1) {
            if (script.mishap != SIGNAL)
                return script.mishap == NO_MEMORY ? out_of_memory(error)
                                                  : FAIL(error, ERROR_RUN, "the mock broke");
            signal_a_rank();
            await_call_off(state->workplace);
            return true;
        }
        script.runs[round][piece]++;
        add_words(findings, (uint64_t[]){piece, round, round}, 1 + piece % 3);
    }
    return true;
}

static bool run_on_card(void *context, struct bytes orders, struct span pieces,
                        struct word_list *findings, struct error *error) {
    script.card_pieces += (unsigned)span_size(pieces);
    return run_mock(context, orders, pieces, findings, error);
}

static void close_mock(void *state) {
    script.open_states--;
    free(state);
}

static void check_findings(const struct word_list *findings, uint64_t round) {
    bool seen[MOST_PIECES] = {false};
    uint64_t count = 0;
    for (struct word_cursor cursor = cursor_at_start(findings); cursor.left > 0; count++) {
        uint64_t piece = next_word(&cursor) % MOST_PIECES;
        expect(!seen[piece]);
        seen[piece] = true;
        for (uint64_t more = piece % 3; more > 0; more--)
            expect(next_word(&cursor) == round);
    }
    expect(count == PIECES[round]);
}

static void write_round_number(const void *number, struct word_list *words) {
    add_words(words, (uint64_t[]){MOCK_STATE, *(const uint64_t *)number}, 2);
}

static void await_card(const struct proof *proof) {
    proof->progressed(proof->context,
                      (struct proof_progress){"join", 0, INFINITY, true, .uses_cards = true});
    while (proof->hardware(proof->context).cards_may_come)
        usleep(1000);
}

/* Its start takes no item, which is the optimum of the model below. */
static enum proof_end prove_mock(const struct search *search, struct solution start,
                                 const struct proof *proof) {
    static uint64_t plan[PLAN_WORDS];
    proof->found(proof->context, start);
    if (proof->effort == EFFORT_QUICK)
        return PROOF_GAVE_UP;
    if (script.allows_card)
        await_card(proof);
    script.hardware = proof->hardware(proof->context);
    struct word_cursor saved = proof->saved;
    script.first_round = next_word(&saved) == MOCK_STATE ? next_word(&saved) : 0;
    uint64_t orders[] = {script.first_round, script.salt};
    struct round round = {.plan = {plan, sizeof plan},
                          .orders = {orders, sizeof orders},
                          .thread_seconds = 1e-4,
                          .card_seconds = script.allows_card ? 1e-5 : 0};
    bool ok = true;
    for (uint64_t number = script.first_round; ok && number < ROUNDS; number++) {
        if (number % ROUNDS_PER_PLAN == 0)
            round.plan_number = proof->new_plan_number(proof->context);
        if (script.saves && number == SAVED_ROUND)
            proof->may_save(proof->context, write_round_number, &number);
        plan[PLAN_WORDS - 1] = number / ROUNDS_PER_PLAN;
        orders[0] = number;
        round.pieces.end = PIECES[number];
        struct word_list findings = {0};
        double seconds;
        if ((ok = proof->run(proof->context, &round, &findings, &seconds))) {
            expect(isfinite(seconds));
            check_findings(&findings, number);
        }
        word_list_free(&findings);
    }
    return ok ? PROOF_COMPLETE : PROOF_STOPPED;
}

// NOLINTBEGIN(bugprone-reserved-identifier): the linker's names
bool __real_method_recipe(uint32_t id, const struct model *model, enum form form,
                          struct recipe *recipe, struct error *error);

bool __wrap_method_recipe(uint32_t id, const struct model *model, enum form form,
                          struct recipe *recipe, struct error *error) {
    static const struct prover mock = {1, .prove = prove_mock};
    bool ok = __real_method_recipe(id, model, GENERAL_FORM, recipe, error);
    recipe->prover = &mock;
    return ok;
}

const struct piece_code *__wrap_piece_code(enum piece_kind kind) {
    static const struct piece_backend cpu = {open_mock, load_mock, run_mock, close_mock},
                                      gpu = {open_mock, load_mock, run_on_card, close_mock};
    static const struct piece_code code = {&cpu, &gpu};
    return &code;
}

bool __wrap_gpu_list(struct gpu gpus[MAX_GPUS], uint32_t *count, struct error *error) {
    gpus[0] = (struct gpu){.name = "mock"};
    *count = script.has_card;
    return script.has_card || FAIL(error, ERROR_INPUT, "no card");
}

bool __wrap_gpu_free_memory(int device, size_t *bytes, struct error *error) {
    *bytes = CARD_BYTES;
    return true;
}
// NOLINTEND(bugprone-reserved-identifier)

static struct model model;
static struct test_job job;
static char checkpoint[] = "/tmp/mochila-rounds-XXXXXX";

static void prepare(const char *method, uint32_t threads) {
    static const struct selection nothing = {0};
    job = job_for(&model, method_id(method), 0);
    job.hardware = (struct hardware_options){BACKEND_THREADS, threads};
    job.memory_limit = 400 << 20;
    job.request.incumbent = &nothing;
    memset(&script, 0, sizeof script);
    script.job = &job;
}

static bool run_script(uint32_t ranks) {
    bool ok = run_job(&job, ranks);
    assert_int_equal(script.faults, 0);
    assert_int_equal(script.open_states, 0);
    return ok;
}

/* A thread that is held up may have its pieces run again. check_findings sees that they count once.
 */
static uint64_t pieces_run(uint64_t round) {
    uint64_t count = 0;
    for (uint64_t piece = 0; piece < MOST_PIECES; piece++) {
        assert_true(piece < PIECES[round] || script.runs[round][piece] == 0);
        count += script.runs[round][piece] > 0;
    }
    return count;
}

static void assert_all_ran(void) {
    assert_int_equal(job.result.stop, STOP_PROOF);
    for (uint64_t round = 0; round < ROUNDS; round++)
        assert_int_equal(pieces_run(round), PIECES[round]);
}

static void every_piece_counts_once_on_any_ranks_and_threads(void **state) {
    for (uint32_t ranks = 1; ranks <= MOST_RANKS; ranks++) {
        uint32_t threads = 1 + ranks % 3;
        prepare("exact", threads);
        job.request.schedule = ranks == 3 ? SCHEDULE_STATIC : SCHEDULE_DYNAMIC;
        assert_true(run_script(ranks));
        assert_all_ran();
        assert_int_equal(script.hardware.threads, ranks * threads);
        assert_int_equal(script.hardware.node_threads, ranks * threads);
        assert_in_range(script.hardware.node_memory, job.memory_limit / 4, job.memory_limit / 2);
        assert_int_equal(script.saw_another_view, ranks > 1);
    }
}

static void a_signal_calls_off_pieces_and_loads(void **state) {
    for (enum mishap mishap = SIGNAL; mishap <= SIGNAL_IN_LOAD; mishap++) {
        prepare("exact", 2);
        script.mishap = mishap;
        assert_true(run_script(3));
        assert_int_equal(job.result.stop, STOP_SIGNAL);
    }
}

static void a_broken_back_end_fails_the_run(void **state) {
    prepare("exact", 2);
    script.mishap = BREAKDOWN;
    assert_false(run_script(3));
    assert_non_null(strstr(job.ranks[1].error.message, "the mock broke"));
}

static void a_lack_of_memory_ends_only_the_proof(void **state) {
    for (int searches = 0; searches < 2; searches++) {
        prepare(searches ? "auto" : "exact", 1);
        job.request.iterations = searches ? 3 : 0;
        script.mishap = NO_MEMORY;
        assert_true(run_script(2));
        assert_int_equal(job.result.stop, searches ? STOP_ITERATIONS : STOP_MEMORY);
        assert_int_equal(job.result.iterations, job.request.iterations);
    }
}

/* Returns how many pieces of the last round the resumed proof ran. */
static uint64_t stop_and_resume(bool saves, uint64_t new_salt) {
    for (int resumes = 0; resumes < 2; resumes++) {
        prepare("exact", 2);
        job.request.checkpoint = checkpoint;
        script.saves = saves;
        script.mishap = resumes ? NO_MISHAP : SIGNAL;
        script.salt = resumes ? new_salt : 0;
        assert_true(run_script(resumes ? 3 : 2));
        assert_int_equal(job.result.stop, resumes ? STOP_PROOF : STOP_SIGNAL);
    }
    assert_int_equal(script.first_round, saves ? SAVED_ROUND : 0);
    assert_int_equal(unlink(checkpoint), 0);
    return pieces_run(ROUNDS - 1);
}

static void a_resumed_proof_runs_only_what_is_left_of_the_same_rounds(void **state) {
    for (int saves = 0; saves < 2; saves++) {
        assert_in_range(stop_and_resume(saves, 0), 1, MOST_PIECES - 1);
        for (uint64_t round = 0; round < ROUNDS - 1; round++)
            assert_int_equal(pieces_run(round), 0);
        assert_int_equal(stop_and_resume(saves, 1), MOST_PIECES);
    }
}

static void a_card_starts_for_the_proof_alone(void **state) {
    for (int allowed = 0; allowed < 2; allowed++) {
        prepare("exact", 2);
        job.hardware.backend = BACKEND_AUTO;
        script.has_card = true;
        script.allows_card = allowed;
        assert_true(run_script(1));
        assert_all_ran();
        assert_int_equal(script.hardware.cards, allowed);
        assert_int_equal(script.card_pieces > 0, allowed);
    }
    assert_in_range(script.hardware.card_memory, CARD_BYTES / 2, CARD_BYTES - 1);
}

static void cuda_alone_uses_the_cores_only_where_no_card_is_allowed(void **state) {
    for (int allowed = 0; allowed < 2; allowed++) {
        prepare("exact", 0);
        job.hardware.backend = BACKEND_CUDA;
        script.has_card = true;
        script.allows_card = allowed;
        assert_true(run_script(2));
        assert_all_ran();
        assert_int_equal(script.hardware.cards, 2);
        assert_in_range(script.hardware.card_memory, CARD_BYTES / 4, CARD_BYTES / 2);
        assert_true(allowed ? script.card_pieces >= 2 * MOST_PIECES + 508
                            : script.card_pieces == 0);
    }
}

static int open_model(void **state) {
    struct dice dice = {1};
    model = correlated_model(&dice, 30, 3, 1000, 1);
    for (uint32_t item = 0; item < model.items; item++)
        model.objectives[0].values[item] = -1;
    return close(mkstemp(checkpoint)) | unlink(checkpoint);
}

static int close_model(void **state) {
    model_free(&model);
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_piece_counts_once_on_any_ranks_and_threads),
        cmocka_unit_test(a_signal_calls_off_pieces_and_loads),
        cmocka_unit_test(a_broken_back_end_fails_the_run),
        cmocka_unit_test(a_lack_of_memory_ends_only_the_proof),
        cmocka_unit_test(a_resumed_proof_runs_only_what_is_left_of_the_same_rounds),
        cmocka_unit_test(a_card_starts_for_the_proof_alone),
        cmocka_unit_test(cuda_alone_uses_the_cores_only_where_no_card_is_allowed),
    };
    return cmocka_run_group_tests(tests, open_model, close_model);
}

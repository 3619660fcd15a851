/* Hard chains with known answers, lumping, and limits. */
#include "support/san_case.h"

#include <stdio.h>

static struct team *team;

static const struct san_options USUAL = {0},
                                ITERATIVE = {.no_lumping = true, .storage = SAN_DESCRIPTOR};

__attribute__((format(printf, 2, 3))) static struct san_case solve(struct san_options options,
                                                                   const char *format, ...) {
    char text[MODEL_TEXT_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    return solve_text(text, options, team);
}

static struct san_case solve_queue(struct san_options options, int room, double load) {
    return solve(options,
                 "events loc in %g loc out 1 reachability = 1; network n (continuous)"
                 " aut q stt c[0..%d] to (++) in to (--) out"
                 " results empty = st q == 0; full = st q == %d; length = st q;",
                 load, room, room);
}

static void tiny_probabilities_keep_their_digits(void **state) {
    struct san_case direct = solve_queue(USUAL, 100, 0.001);
    assert_int_equal(direct.solution.method, SAN_DIRECT);
    assert_relative(direct.results[1], 0.999e-300, 1e-12);
    struct san_case iterated = solve_queue(ITERATIVE, 60, 0.1);
    assert_int_equal(iterated.solution.method, SAN_GMRES);
    assert_relative(iterated.results[1], 0.9e-60, 1e-9);
}

static void a_queue_may_span_more_than_a_double(void **state) {
    struct san_case found = solve_queue(USUAL, 20000, 2);
    assert_int_equal(found.solution.method, SAN_DIRECT);
    assert_relative(found.results[1], 0.5, 1e-12);
    assert_relative(found.results[2], 19999, 1e-12);
}

/* It drifts to both ends. The far end is twice as likely as the near one. */
static struct san_case solve_wells(struct san_options options, int depth) {
    return solve(options,
                 "identifiers up = 1 + ((st q >= %d) * 3) + ((st q == %d) * 4);"
                 " down = 1 + ((st q <= %d) * 3); events loc u up loc d down reachability = 1;"
                 " network n (continuous) aut q stt c[0..%d] to (++) u to (--) d"
                 " results near = st q == 0; far = st q == %d;",
                 depth, depth, depth, 2 * depth, 2 * depth);
}

static void weight_crosses_a_high_barrier(void **state) {
    struct san_case found[] = {solve_wells(USUAL, 2000), solve_wells(ITERATIVE, 35),
                               solve_wells(ITERATIVE, 70)};
    for (size_t i = 0; i < COUNT_OF(found); i++) {
        assert_relative(found[i].results[0], 0.25, 1e-9);
        assert_relative(found[i].results[1], 0.5, 1e-9);
    }
}

static void slow_events_beside_fast_ones_are_not_missed(void **state) {
    struct san_options ways[] = {USUAL, ITERATIVE, {.method = SAN_POWER}};
    for (size_t way = 0; way < COUNT_OF(ways); way++) {
        struct san_case found = solve(
            ways[way],
            "identifiers f = 1 + st mode; events loc a f loc b 2 loc fail 1e-15 loc mend 3e-15"
            " loc x 1e-7 loc y 4e-7 reachability = 1; network n (continuous)"
            " aut mode stt fine to (broken) fail stt broken to (fine) mend"
            " aut w[1..5] stt off to (on) a stt on to (off) b aut s stt p to (q) x stt q to (p) y"
            " results r = nb broken; on_share = nb on / 5; slow = st s;");
        assert_relative(found.results[0], 0.25, 1e-9);
        assert_relative(found.results[1], 0.375, 1e-9);
        assert_relative(found.results[2], 0.2, 1e-9);
    }
}

/* The region where b is empty has a probability of 1e-21, and is left very slowly. */
static void a_rare_region_keeps_its_weight(void **state) {
    static const char *const text =
        "identifiers u0 = 8.126e-4 + ((st a > 2) * 0.2264); d0 = 2.276e-10 * (1 + st a);"
        " u1 = 2.595e-6 + ((st b > 5) * 0.4553); d1 = 8.495e-9 * (1 + st b);"
        " u2 = 3.134e-8 + ((st a > 0) * 0.1348); d2 = 2.079e-4 * (1 + st b);"
        " events loc e0 u0 loc f0 d0 loc e1 u1 loc f1 d1 loc e2 u2 loc f2 d2"
        " syn s0 2.292e-11 syn s1 7.459e-12 syn s2 7.199e-3 reachability = 1;"
        " network n (continuous) aut a stt x[0..3] to (++) e0 s0 to (--) f0 s1"
        " aut b stt y[0..14] to (++) e1 s1 to (--) f1 s2"
        " aut c stt z[0..7] to (++) e2 s2 to (--) f2 s0 results r = st b == 0;";
    assert_relative(solve_text(text, ITERATIVE, team).results[0],
                    solve_text(text, USUAL, team).results[0], 1e-9);
}

static void a_grid_with_a_restart_is_still_eliminated(void **state) {
    struct san_case found =
        solve(USUAL, "events loc u 1 syn reset 0.25 reachability = 1; network n (continuous)"
                     " aut a stt c[0..79] to (++) u to (c[0]) reset"
                     " aut b stt k[0..79] to (++) u to (k[0]) reset results r = st a == 3;");
    assert_int_equal(found.solution.method, SAN_DIRECT);
    assert_relative(found.results[0], 0.2 * 0.8 * 0.8 * 0.8, 1e-12);
}

static void running_out_of_iterations_is_a_failure(void **state) {
    for (enum san_method method = SAN_GMRES; method <= SAN_POWER; method++) {
        struct san_case found =
            solve_queue((struct san_options){.method = method, .most_iterations = 5}, 300, 0.9);
        assert_int_equal(found.error.kind, ERROR_RUN);
        assert_non_null(
            strstr(found.error.message, "did not converge in 5 iterations: the residual"));
    }
}

static struct san_case solve_switches(struct san_options options, int count, const char *rate,
                                      const char *reachability, const char *result) {
    return solve(options,
                 "identifiers f = %s; events loc up f loc down 3 %s; network n (continuous)"
                 " aut w[1..%d] stt off to (on) up stt on to (off) down results r = %s;",
                 rate, reachability, count, result);
}

static void replicas_are_lumped_just_where_it_is_exact(void **state) {
    static const struct {
        const char *rate, *result;
        size_t states;
    } rows[] = {
        {"1", "(st w[2] == on) && (st w[5] == off)", 7},
        {"1 + st w[3]", "st w[3] + (2 * st w[4])", 12},
        {"1 + nb [w[1]..w[2]] on", "nb [w[2]..w[4]] on == 2", 15},
        {"st w[6] + 1 + nb [w[1]..w[3]] on + st w[5] + st w[4]", "nb on", 16},
        {"nb [w[4]..w[6]] on + 1 + nb [w[1]..w[3]] on", "st w[1]", 7},
        {"2 + st w[1] - st w[2]", "st w[2]", 20},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        struct san_case lumped =
            solve_switches(USUAL, 6, rows[i].rate, "reachability = 1", rows[i].result);
        struct san_case full = solve_switches((struct san_options){.no_lumping = true}, 6,
                                              rows[i].rate, "reachability = 1", rows[i].result);
        assert_int_equal(lumped.solution.solved_states, rows[i].states);
        assert_int_equal(full.solution.solved_states, 64);
        assert_relative(lumped.results[0], full.results[0], 1e-12);
    }
    struct san_case twins = solve(
        USUAL, "events loc a 1 loc b 1 reachability = 1; network n (continuous)"
               " aut p stt x to (y) a stt y to (x) a aut q stt x to (y) b stt y to (x) b results");
    assert_int_equal(twins.solution.solved_states, 3);
}

static void thousands_of_replicas_are_counted(void **state) {
    char text[SAN_COUNT_TEXT_SIZE];
    struct san_case found =
        solve_switches(USUAL, 5000, "1", "partial reachability = nb on == 0", "st w[7] * st w[9]");
    assert_relative(found.results[0], 1 / 16.0, 1e-11);
    assert_string_equal(san_count_text(found.solution.reachable_states, text), "1.412467032e+1505");
    found = solve_switches(USUAL, 100, "nb on < 50", "reachability = nb on <= 50", "1");
    assert_string_equal(san_count_text(found.solution.reachable_states, text),
                        "684270972386896797415757851316");
}

static void a_small_space_is_found_in_a_huge_product(void **state) {
    struct san_case found =
        solve_switches(ITERATIVE, 70, "nb on < 2", "reachability = nb on <= 2", "nb on");
    assert_int_equal(found.solution.solved_states, 1 + 70 + 2415);
    assert_relative(found.results[0], (70 / 3.0 + 2 * 2415 / 9.0) / (1 + 70 / 3.0 + 2415 / 9.0),
                    1e-9);
}

static void closed_classes_that_lumping_hides_are_reported(void **state) {
    struct san_case found = solve(
        USUAL, "identifiers f = nb idle == 40; events loc win f loc e 1"
               " partial reachability = f; network n (continuous) aut w[1..40]"
               " stt idle to (a) win stt a to (b) e stt b to (a) e results r = st w[1] == a;");
    assert_non_null(strstr(found.warnings, "has 40 closed classes"));
    assert_relative(found.results[0], 1 / 80.0, 1e-12);
}

static void assert_too_large(struct san_case found, const char *size) {
    if (found.error.kind != ERROR_INPUT || !strstr(found.error.message, "too large") ||
        !strstr(found.error.message, size))
        fail_msg("wanted %s in \"%s\"", size, found.error.message);
}

static void large_spaces_are_refused_with_their_size(void **state) {
    static const char *const queues =
        "events loc u 1 syn s 1 %s; network n (continuous) aut a stt x[0..999] to (++) u"
        " aut b stt y[0..999] to (++) u aut c stt z[0..999] to (++) u results";
    char text[400];
    assert_too_large(solve_switches(ITERATIVE, 40, "1", "partial reachability = nb on == 0", "1"),
                     "1099511627776 states");
    assert_too_large(solve_switches(ITERATIVE, 5000, "1", "reachability = 1", "1"), "e+1505");
    const char *const starts[][2] = {
        {"reachability = 1", "1000000000 states"},
        {"reachability = st a < st b", "roughly"},
        {"partial reachability = st a + st b + st c == 0", "at least"}};
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        snprintf(text, sizeof text, queues, starts[i][0]);
        assert_too_large(solve_text(text, USUAL, team), starts[i][1]);
    }
}

static void a_space_is_sampled_before_it_is_explored(void **state) {
    static const char *const tandem =
        "events loc u 1 syn s 1 syn t 1 loc d 1 partial reachability = st a + st b + st c == 0;"
        " network n (continuous) aut a stt x[0..2999] to (++) u to (--) s"
        " aut b stt y[0..2999] to (++) s to (--) t aut c stt z[0..2999] to (++) t to (--) d "
        "results";
    assert_too_large(solve_text(tandem, (struct san_options){.memory = 4e6}, team), "by sampling");
}

static void several_classes_need_no_matrix(void **state) {
    struct san_options options = ITERATIVE;
    options.memory = 2e5;
    struct san_case found =
        solve(options, "identifiers f = 1 + st luck; events loc a f loc b 2 loc c 3"
                       " partial reachability = st luck == 0; network n (continuous)"
                       " aut luck stt open to (won) b to (lost) c stt won stt lost"
                       " aut w[1..8] stt off to (on) a stt on to (off) b results r = nb on;");
    assert_int_equal(found.solution.method, SAN_POWER);
    assert_relative(found.results[0], 8 * (0.4 * 0.5 + 0.6 * 0.6), 1e-9);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tiny_probabilities_keep_their_digits),
        cmocka_unit_test(a_queue_may_span_more_than_a_double),
        cmocka_unit_test(weight_crosses_a_high_barrier),
        cmocka_unit_test(slow_events_beside_fast_ones_are_not_missed),
        cmocka_unit_test(a_rare_region_keeps_its_weight),
        cmocka_unit_test(a_grid_with_a_restart_is_still_eliminated),
        cmocka_unit_test(running_out_of_iterations_is_a_failure),
        cmocka_unit_test(replicas_are_lumped_just_where_it_is_exact),
        cmocka_unit_test(thousands_of_replicas_are_counted),
        cmocka_unit_test(a_small_space_is_found_in_a_huge_product),
        cmocka_unit_test(closed_classes_that_lumping_hides_are_reported),
        cmocka_unit_test(large_spaces_are_refused_with_their_size),
        cmocka_unit_test(a_space_is_sampled_before_it_is_explored),
        cmocka_unit_test(several_classes_need_no_matrix),
    };
    team = team_open(1, NULL, &(struct error){0});
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    team_close(team);
    return failures;
}

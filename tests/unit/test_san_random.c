/* Seeded random models, solved in every way. A number after the program's name multiplies them. */
#include "support/san_case.h"

static struct team *team;
static uint64_t effort = 1;

static void assert_same_results(const char *text, const struct san_case *found,
                                const double *expected) {
    if (!found->solved)
        fail_msg("%s\n%s", found->error.message, text);
    for (uint32_t i = 0; i < found->result_count; i++)
        if (!(fabs(found->results[i] - expected[i]) <= 1e-9 * fmax(fabs(expected[i]), 1e-2)))
            fail_msg("r%u is %.12g, not %.12g\n%s", i, found->results[i], expected[i], text);
}

static void assert_same_counts(const char *text, const struct san_solution *found,
                               struct san_truth truth) {
    if (found->reachable_states.exact != truth.reachable ||
        found->class_counts.closed_classes.exact != truth.closed_classes ||
        found->class_counts.deadlocks.exact != truth.deadlocks)
        fail_msg("not %u states, %u classes and %u deadlocks\n%s", truth.reachable,
                 truth.closed_classes, truth.deadlocks, text);
}

static void every_way_agrees_with_the_plain_rules(void **state) {
    static const struct san_options ways[] = {{.method = SAN_AUTO},
                                              {.no_lumping = true},
                                              {.storage = SAN_DESCRIPTOR},
                                              {.no_lumping = true, .storage = SAN_DESCRIPTOR},
                                              {.no_lumping = true, .method = SAN_GMRES}};
    uint32_t lumped = 0, mixed = 0, refused = 0;
    for (uint64_t seed = 0; seed < 300 * effort; seed++) {
        char text[MODEL_TEXT_SIZE];
        random_model(&(struct dice){seed}, MOST_ORACLE_STATES, text);
        struct san_truth truth = san_oracle(text);
        refused += !truth.valid;
        mixed += truth.closed_classes > 1;
        for (size_t way = 0; way < COUNT_OF(ways); way++) {
            struct san_case found = solve_text(text, ways[way], team);
            if (!truth.valid) {
                if (found.error.kind != ERROR_INPUT)
                    fail_msg("not refused\n%s", text);
                continue;
            }
            assert_same_results(text, &found, truth.results);
            assert_same_counts(text, &found.solution, truth);
            lumped += way == 0 && found.solution.solved_states < truth.reachable;
        }
    }
    assert_true(lumped > 100 && mixed > 20 && refused > 10);
}

static void larger_models_agree_lumped_or_not_and_in_either_storage(void **state) {
    static const struct san_options ways[] = {
        {.no_lumping = true, .method = SAN_GMRES, .storage = SAN_SPARSE},
        {.no_lumping = true, .storage = SAN_DESCRIPTOR}};
    uint32_t solved = 0;
    for (uint64_t seed = 0; seed < 25 * effort; seed++) {
        char text[MODEL_TEXT_SIZE];
        random_model(&(struct dice){seed + 1000000}, 3000, text);
        struct san_case lumped = solve_text(text, (struct san_options){0}, team);
        solved += lumped.solved;
        for (size_t way = 0; lumped.solved && way < COUNT_OF(ways); way++) {
            struct san_case found = solve_text(text, ways[way], team);
            const struct san_class_counts *class_counts = &lumped.solution.class_counts;
            assert_same_results(text, &found, lumped.results);
            assert_same_counts(text, &found.solution,
                               (struct san_truth){true,
                                                  (uint32_t)lumped.solution.reachable_states.exact,
                                                  (uint32_t)class_counts->closed_classes.exact,
                                                  (uint32_t)class_counts->deadlocks.exact,
                                                  {0}});
        }
    }
    assert_true(solved > 15);
}

static void the_power_method_is_right_or_says_that_it_failed(void **state) {
    struct san_options options = {
        .method = SAN_POWER, .storage = SAN_DESCRIPTOR, .most_iterations = 5000};
    uint32_t solved = 0;
    for (uint64_t seed = 0; seed < 60 * effort; seed++) {
        char text[MODEL_TEXT_SIZE];
        random_model(&(struct dice){seed + 2000000}, 60, text);
        struct san_truth truth = san_oracle(text);
        struct san_case found = solve_text(text, options, team);
        if (truth.valid && found.error.kind != ERROR_RUN)
            assert_same_results(text, &found, truth.results);
        solved += found.solved;
    }
    assert_true(solved > 30 * effort);
}

int main(int count, char **words) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_way_agrees_with_the_plain_rules),
        cmocka_unit_test(larger_models_agree_lumped_or_not_and_in_either_storage),
        cmocka_unit_test(the_power_method_is_right_or_says_that_it_failed),
    };
    effort = count > 1 ? strtoull(words[1], NULL, 10) : 1;
    team = team_open(1, NULL, &(struct error){0});
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    team_close(team);
    return failures;
}

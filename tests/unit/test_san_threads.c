#include "support/san_case.h"

#include <stdio.h>

static void assert_same_on_any_threads(int switches, struct san_options options) {
    char text[400];
    snprintf(text, sizeof text,
             "identifiers f = 1 + nb on; events loc up f loc down 20 reachability = 1;"
             " network n (continuous) aut w[1..%d] stt off to (on) up stt on to (off) down"
             " results r = nb on;",
             switches);
    struct team *one = team_open(1, NULL, &(struct error){0});
    struct team *three = team_open(3, NULL, &(struct error){0});
    double lumped = solve_text(text, (struct san_options){0}, one).results[0];
    options.no_lumping = true;
    double alone = solve_text(text, options, one).results[0];
    assert_true(solve_text(text, options, three).results[0] == alone);
    assert_relative(alone, lumped, fmax(options.tolerance, 1e-10));
    team_close(one);
    team_close(three);
}

static void threads_change_no_digit(void **state) {
    assert_same_on_any_threads(10, (struct san_options){.method = SAN_DIRECT});
    /* Sixteen switches make enough moves for an iteration to be shared. */
    assert_same_on_any_threads(16,
                               (struct san_options){.storage = SAN_DESCRIPTOR, .tolerance = 0.01});
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(threads_change_no_digit)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

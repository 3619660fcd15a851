#include "core/random.h"
#include "support/testing.h"

enum { SIDE = 16, CELLS = SIDE * SIDE, PAIRS = 40 * CELLS };

static double chi_square_of_pairs(struct generator generator) {
    int counts[CELLS] = {0};
    for (int pair = 0; pair < PAIRS; pair++) {
        uint32_t first = draw_below(&generator, SIDE);
        counts[first * SIDE + draw_below(&generator, SIDE)]++;
    }
    double sum = 0, expected = (double)PAIRS / CELLS;
    for (int cell = 0; cell < CELLS; cell++)
        sum += (counts[cell] - expected) * (counts[cell] - expected) / expected;
    return sum;
}

/* With 255 degrees of freedom, the mean is 255 and the standard deviation 23. */
static void a_draw_says_nothing_of_the_next(void **state) {
    for (uint64_t iteration = 0; iteration < 50; iteration++)
        assert_in_range((int)chi_square_of_pairs(generator_for(1, iteration)), 150, 370);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_draw_says_nothing_of_the_next)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

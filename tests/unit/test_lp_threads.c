#include "support/lp_case.h"
#include "support/testing.h"

#include <math.h>
#include <pthread.h>

enum { THREADS = 4, MODELS = 40, DEPTH = 8 };

struct work {
    uint64_t seed;
    unsigned solved;
    int64_t budget;
    double prices[MODELS][DEPTH][LP_ROWS];
};

static void *dive(void *context) {
    struct work *work = context;
    for (unsigned model = 0; model < MODELS; model++) {
        struct lp_case sample;
        lp_case_fill(&sample, work->seed * MODELS + model);
        struct lp *lp = lp_case_open(&sample);
        for (unsigned depth = 0; lp && depth < DEPTH; depth++) {
            struct prices prices;
            lp_fix_count(lp, 1 + depth);
            work->solved += lp_solve(lp, &work->budget, NO_BRAKE, &prices);
            for (uint32_t row = 0; row < LP_ROWS; row++)
                work->prices[model][depth][row] = prices.rows[row];
        }
        lp_close(lp);
    }
    return NULL;
}

/* ThreadSanitizer cannot see inside Clp, so shared state must show in the prices or the pivots. */
static void separate_models_solve_alike_at_once_and_in_turn(void **state) {
    (void)state;
    static struct work together[THREADS], alone[THREADS];
    pthread_t threads[THREADS];
    for (unsigned i = 0; i < THREADS; i++) {
        together[i] = alone[i] = (struct work){.seed = i, .budget = INT64_MAX};
        assert_int_equal(pthread_create(&threads[i], NULL, dive, &together[i]), 0);
    }
    for (unsigned i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    for (unsigned i = 0; i < THREADS; i++) {
        dive(&alone[i]);
        assert_int_equal(together[i].solved, MODELS * DEPTH);
        assert_int_equal(together[i].budget, alone[i].budget);
        assert_memory_equal(together[i].prices, alone[i].prices, sizeof alone[i].prices);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(separate_models_solve_alike_at_once_and_in_turn)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

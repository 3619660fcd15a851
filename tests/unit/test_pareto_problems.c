/* DTLZ and LSMOP in both their forms, and the operators that vary their solutions. */
#include "pareto/benchmark.h"
#include "support/pareto_case.h"

#include <stdio.h>
#include <strings.h>

static void assert_near(double found, double wanted, double share) {
    if (!(fabs(found - wanted) <= share * fmax(fabs(wanted), 1)))
        fail_msg("%.17g is not %.17g", found, wanted);
}

static void check_row(const struct pareto_problem *problem, char point, char *values) {
    double *x = test_calloc(problem->variables, sizeof *x), f[MAX_OBJECTIVES];
    for (uint32_t i = 1; i <= problem->variables; i++)
        x[i - 1] =
            benchmark_upper(problem, i - 1) *
            (point == 'A' ? 37 * i % 101 / 101.0 : ((7 * i * i + 3 * i + 11) % 97 + 1) / 99.0);
    benchmark_evaluate(problem, x, f);
    for (uint32_t k = 0; k < problem->objectives; k++, values++)
        assert_near(f[k], strtod(values, &values), 1e-12);
    test_free(x);
}

/* Returns a bit for each problem that the table has. */
static uint32_t check_table(FILE *table) {
    char line[1024], name[16], variant[32], values[512], point;
    uint32_t objectives, variables, seen = 0;
    while (fgets(line, sizeof line, table)) {
        if (sscanf(line, "%15s %u %u %c %31s %511s", name, &objectives, &variables, &point, variant,
                   values) != 6 ||
            strcmp(variant, "standard") != 0)
            continue;
        for (enum benchmark benchmark = 0; benchmark < BENCHMARK_COUNT; benchmark++) {
            struct pareto_problem problem = benchmark_problem(benchmark, objectives, variables);
            if (strcasecmp(name, benchmark_names[benchmark]) == 0) {
                check_row(&problem, point, values);
                seen |= 1U << benchmark;
            }
        }
    }
    fclose(table);
    return seen;
}

/* The values are those of EvoMO 0.2.1 in double precision, with LSMOP9's linkage as published. */
static void values_are_those_of_other_programs(void **state) {
    (void)state;
    FILE *table = fopen("data/pareto/benchmark-values.tsv", "r");
    assert_int_equal(table ? check_table(table) : 0, (1U << BENCHMARK_COUNT) - 1);
}

static void values_are_those_of_the_public_table(void **state) {
    (void)state;
    FILE *table = fopen("../../shared/data/emo/golden-values.tsv", "r");
    if (!table)
        skip();
    else
        assert_int_equal(check_table(table), (1U << BENCHMARK_COUNT) - 1);
}

static void check_against_plain(const struct rig *rig) {
    const struct population *p = &rig->population;
    double *x = test_calloc(p->variables, sizeof *x), f[MAX_OBJECTIVES];
    for (uint32_t row = 0; row < p->rows; row++) {
        for (uint32_t i = 0; i < p->variables; i++)
            x[i] = (double)genes_of(p, row)[i] * benchmark_upper(&rig->problem, i);
        benchmark_evaluate(&rig->problem, x, f);
        for (uint32_t k = 0; k < p->objectives; k++)
            assert_near(p->row_points[k * p->rows + row], f[k], 5e-5);
    }
    test_free(x);
}

static void the_fast_form_agrees_with_the_plain_one(void **state) {
    (void)state;
    struct dice dice = {1};
    for (uint32_t trial = 0; trial < 3 * BENCHMARK_COUNT; trial++) {
        struct rig rig;
        uint32_t variables = (uint32_t)(trial % 3 ? roll(&dice, 90, 200) : roll(&dice, 1030, 2500));
        rig_open(&rig, benchmark_problem(trial / 3, (uint32_t)roll(&dice, 2, 5), variables),
                 settings_for(PARETO_NSGA3, 7, trial), NO_DEVICE, 1);
        for (int generation = 0; generation < 4; generation++)
            rig_generation(&rig, NULL, 0);
        check_against_plain(&rig);
        rig_close(&rig);
    }
}

static void the_portable_functions_are_precise(void **state) {
    (void)state;
    for (int step = 1; step <= 2000; step++) {
        float x = (float)step / 2000, wide = 60 * x - 30;
        assert_near(sine(x - 0.5F), sin(M_PI * (x - 0.5F)), 3e-7);
        assert_near(haversine(wide), (1 - cos(2 * M_PI * wide)) / 2, 6e-7);
        assert_near(logarithm(x), log((double)x), 3e-7);
        assert_near(exponential(wide) / exp((double)wide), 1, 4e-7);
        assert_near(angle_between(2 * x) / (2 * asin(sqrt(x / 2.0))), 1, 1e-5);
    }
}

/* P(spread factor <= b) is b^21 / 2 up to 1, and a mutation moves an inner gene by about
 * 1 - u^(1/21) of its range. */
static void variation_has_the_published_distributions(void **state) {
    (void)state;
    struct rig rig;
    rig_open(&rig, benchmark_problem(DTLZ2, 3, 40), settings_for(PARETO_NSGA3, 4, 1), NO_DEVICE, 1);
    double crossed = 0, swapped = 0, narrow = 0, mutants = 0, far = 0, up = 0, children = 20000;
    for (uint32_t draw = 0; draw <= UINT16_MAX; draw++) {
        double spread = 1 - 2.0 * blend_for(draw, rig.population.blends);
        crossed += spread != 1;
        swapped += spread < 0;
        narrow += fabs(spread) <= 0.95;
    }
    assert_near(crossed / 65536, 0.5, 1e-9);
    assert_near(swapped / crossed, 0.5, 1e-9);
    assert_near(narrow / crossed, pow(0.95, 21) / 2, 1e-3);
    for (uint32_t child = 0; child < children; child++) {
        float genes[40];
        for (size_t i = 0; i < COUNT_OF(genes); i++)
            genes[i] = 0.5F;
        mutate(&rig.population, 1, child, genes);
        for (size_t i = 0; i < COUNT_OF(genes); i++) {
            mutants += genes[i] != 0.5F;
            far += fabsf(genes[i] - 0.5F) > 0.05;
            up += genes[i] > 0.5F;
        }
    }
    assert_near(mutants / children, 1, 0.025);
    assert_near(far / mutants, pow(0.95, 21), 0.015);
    assert_near(up / mutants, 0.5, 0.015);
    rig_close(&rig);
}

static void reference_fronts_have_their_known_sizes_and_shapes(void **state) {
    (void)state;
    for (enum benchmark benchmark = 0; benchmark < BENCHMARK_COUNT; benchmark++) {
        struct pareto_problem problem = benchmark_problem(benchmark, 3, 300);
        enum front_form form = front_form(benchmark);
        struct points front;
        struct error error;
        assert_true(benchmark_front(&problem, &front, &error));
        assert_int_equal(front.count, form == DISCONNECTED ? 3025 : form == CURVE ? 3000 : 2926);
        for (size_t i = 0; i < front.count; i++) {
            const double *f = point_at(&front, i);
            double ripples = f[0] * sin(3 * M_PI * f[0]) + f[1] * sin(3 * M_PI * f[1]);
            if (form == ROUND || form == CURVE)
                assert_near(f[0] * f[0] + f[1] * f[1] + f[2] * f[2], 1, 1e-12);
            else
                assert_near(f[0] + f[1] + f[2],
                            form == DISCONNECTED ? 6 - ripples
                            : benchmark == DTLZ1 ? 0.5
                                                 : 1,
                            1e-12);
            if (form == CURVE)
                assert_near(f[0], f[1], 1e-12);
        }
        free(front.at);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_are_those_of_other_programs),
        cmocka_unit_test(values_are_those_of_the_public_table),
        cmocka_unit_test(the_fast_form_agrees_with_the_plain_one),
        cmocka_unit_test(the_portable_functions_are_precise),
        cmocka_unit_test(variation_has_the_published_distributions),
        cmocka_unit_test(reference_fronts_have_their_known_sizes_and_shapes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

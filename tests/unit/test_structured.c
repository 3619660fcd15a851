/* `assign`, `swap` and `flip` on the CPU. */
#include "core/check.h"
#include "methods/assign/iteration.h"
#include "methods/flip/iteration.h"
#include "methods/population/findings.h"
#include "methods/swap/iteration.h"
#include "methods/table.h"
#include "support/general_case.h"
#include "support/structured_case.h"

#define FOR_STRUCTURES(name) for (enum structure name = 0; (name) < STRUCTURES; (name)++)

static void every_variant_is_the_plain_algorithm(void **state) {
    trial_function *oracles[] = {assign_oracle, swap_oracle, flip_oracle};
    trial_function *portable[] = {assign_iteration_portable, swap_iteration_portable,
                                  flip_iteration_portable};
    FOR_STRUCTURES(structure) {
        unsigned solutions = 0;
        for (uint64_t number = 0; number < 20; number++) {
            struct structured_case *sample =
                structured_case_open(structure, number, 12 + 2 * (uint32_t)number);
            if (!sample)
                continue;
            solutions += assert_same_findings(sample, oracles[structure], 2);
            run_case_epoch(sample);
            solutions += assert_same_findings(sample, oracles[structure], 2);
            assert_same_findings(sample, portable[structure], 4);
            structured_case_close(sample);
        }
        assert_in_range(solutions, 35, 80);
    }
}

/* Gives the best value of a few epochs, or NO_SOLUTION. Each epoch's best must pass the checker. */
static int64_t search_and_check(struct structured_case *sample, int epochs) {
    const struct search *search = &sample->search;
    int64_t most = search->start.found ? search->start.value : NO_SOLUTION;
    struct error error;
    for (; epochs > 0; epochs--) {
        struct epoch *plan = search->method->learning->plan(
            search, epochs_at(&sample->epochs, 0)->learnt, sample->epochs.oldest);
        struct best best = run_case_epoch(sample);
        struct solution solution = {0};
        assert_true(
            search->method->learning->is_sound(search, epochs_at(&sample->epochs, 0)->learnt));
        if (best.iteration != NO_ITERATION) {
            assert_true(search->method->replay(search, plan, best.iteration, &solution, &error));
            if (search->linear_form)
                linear_to_source(search->linear_form, &solution.selection);
            if (!check_selection(&sample->model, &solution.selection, best.score, NULL, &error))
                fail_msg("%s", error.message);
            most = max_i64(most, best.score);
        }
        solution_free(&solution);
        free(plan);
    }
    return most;
}

static void small_models_get_their_optimum(void **state) {
    static const uint32_t sizes[] = {6, 6, 8};
    FOR_STRUCTURES(structure) {
        unsigned tried = 0, reached = 0;
        for (uint64_t number = 0; number < 60; number++) {
            struct structured_case *sample =
                structured_case_open(structure, 100 + number, sizes[structure]);
            if (!sample)
                continue;
            int64_t value = search_and_check(sample, 4);
            if (!has_pairs(&sample->model) && sample->model.upper[0] == 1 &&
                sample->model.items <= 18) {
                tried++;
                reached += value == enumerated_optimum(&sample->model);
            }
            structured_case_close(sample);
        }
        assert_in_range(tried, 5, 60);
        assert_in_range(reached, tried - tried / 10, tried);
    }
}

/* Whichever method takes a model over must keep all of its rules. */
static void any_model_gets_true_solutions(void **state) {
    unsigned taken_over = 0;
    for (uint64_t number = 0; number < 400; number++) {
        struct dice dice = {number};
        struct structured_case *sample =
            structured_case_of(random_general_model(&dice, 10 + (int)number % 30), "auto", number);
        if (sample->search.method->refines) {
            search_and_check(sample, 2);
            taken_over++;
        }
        structured_case_close(sample);
    }
    assert_in_range(taken_over, 40, 400);
}

static void auto_finds_each_structure(void **state) {
    FOR_STRUCTURES(structure) {
        unsigned found = 0;
        for (uint64_t number = 0; number < 20; number++) {
            struct dice dice = {number};
            struct structured_case *sample =
                structured_case_of(random_structured_model(&dice, structure, 60), "auto", 1);
            found +=
                sample->search.method == method_search(method_id(structure_methods[structure]));
            structured_case_close(sample);
        }
        assert_in_range(found, 18, 20);
    }
}

static void the_order_of_reports_does_not_matter(void **state) {
    struct structured_case *sample = structured_case_open(STRUCTURE_FLIP, 3, 60);
    const struct method *method = sample->search.method;
    run_case_epoch(sample);
    struct epoch *epoch =
        method->learning->plan(&sample->search, epochs_at(&sample->epochs, 0)->learnt, 130);
    size_t size = outcome_size(epoch->outcome_words);
    struct outcome *whole = malloc(size), *merged = malloc(size), *part = malloc(size);
    struct error error;
    void *runner =
        method->cpu->open(&sample->search.job, (struct launch){0}, &(uint64_t){0}, &error);
    outcome_clear(method, epoch, whole);
    outcome_clear(method, epoch, merged);
    assert_true(method->cpu->run(runner, &(struct task){epoch->span, epoch}, whole, &error));
    for (uint64_t end = epoch->span.end; end > epoch->span.first; end -= 16) {
        outcome_clear(method, epoch, part);
        assert_true(method->cpu->run(runner, &(struct task){{end - 16, end}, epoch}, part, &error));
        outcome_merge(method, epoch, merged, part);
    }
    assert_true(span_size(epoch->span) > MOST_ELITES_KEPT);
    assert_memory_equal(merged, whole, size);
    method->cpu->close(runner);
    free(whole), free(merged), free(part), free(epoch);
    structured_case_close(sample);
}

static void damaged_elites_are_refused(void **state) {
    FOR_STRUCTURES(structure) {
        struct structured_case *sample = structured_case_open(structure, 1, 30);
        bool (*is_sound)(const struct search *, const void *) =
            sample->search.method->learning->is_sound;
        run_case_epoch(sample);
        struct elite *elites = (void *)epochs_at(&sample->epochs, 0)->learnt, *elite = elites;
        for (uint32_t place = 1; !holds_solution(elite->value); place++)
            elite = nth_elite(elites,
                              ((const struct population_plan *)sample->search.job.plan)->decisions,
                              place);
        elite->value++;
        assert_false(is_sound(&sample->search, elites));
        elite->value--;
        assert_true(is_sound(&sample->search, elites));
        choices_of(elite)[1] = 5000;
        assert_false(is_sound(&sample->search, elites));
        structured_case_close(sample);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_variant_is_the_plain_algorithm),
        cmocka_unit_test(small_models_get_their_optimum),
        cmocka_unit_test(any_model_gets_true_solutions),
        cmocka_unit_test(auto_finds_each_structure),
        cmocka_unit_test(the_order_of_reports_does_not_matter),
        cmocka_unit_test(damaged_elites_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

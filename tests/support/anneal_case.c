#include "support/anneal_case.h"

#include "methods/table.h"

#include <stdlib.h>

struct anneal_case *anneal_case_of(struct instance instance, uint64_t seed, uint32_t stages) {
    struct anneal_case *sample = calloc(1, sizeof *sample);
    struct error error;
    assert_non_null(sample);
    sample->instance = instance;
    sample->search = (struct search){.method = method_search(method_id("anneal")),
                                     .instance = &sample->instance,
                                     .relaxed = &sample->relaxed,
                                     .seed = seed,
                                     .settings = {stages}};
    assert_true(sample->search.method->prepare(&sample->search, NO_BRAKE, &error));
    sample->search.job.target = NO_TARGET;
    sample->plan = sample->search.job.plan;
    return sample;
}

struct anneal_case *anneal_case_open(uint64_t number) {
    static const uint32_t rows[] = {2, 3, 5, 8, 9, 31, 32, 33, 70, MAX_CONSTRAINTS};
    struct dice dice = {number};
    uint32_t items = (uint32_t)roll(&dice, 0, number % 7 < 2 ? 700 : number % 7 < 6 ? 130 : 4);
    struct instance instance = number % 2
                                   ? random_instance(&dice, number / 2 % SHAPE_COUNT, items)
                                   : random_matrix(&dice, items, rows[number / 2 % COUNT_OF(rows)]);
    return anneal_case_of(instance, roll_word(&dice), (uint32_t)roll(&dice, 1, 8));
}

void anneal_case_close(struct anneal_case *sample) {
    search_close(&sample->search);
    relaxed_free(&sample->relaxed);
    instance_free(&sample->instance);
    free(sample);
}

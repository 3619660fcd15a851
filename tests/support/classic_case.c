#include "support/classic_case.h"

#include <stdlib.h>

static struct classic_settings random_settings(struct dice *dice) {
    static const uint32_t sizes[] = {10, 10, 10, 10, 10, 10, 1,    2,
                                     3,  7,  15, 16, 17, 40, 1024, 1025};
    static const uint32_t alphas[] = {0, 1, ALPHA_ONE / 5, ALPHA_ONE / 2, ALPHA_ONE - 1, ALPHA_ONE};
    struct classic_settings settings = {.seed = roll_word(dice)};
    if (roll(dice, 0, 6))
        settings.rcl = sizes[roll(dice, 0, COUNT_OF(sizes) - 1)];
    else
        settings.alpha = alphas[roll(dice, 0, COUNT_OF(alphas) - 1)];
    return settings;
}

struct classic_case classic_case_open(uint64_t number, uint32_t most_items) {
    struct dice dice = {number};
    struct classic_settings settings = random_settings(&dice);
    const uint32_t limits[] = {4, 30, 200, settings.rcl ? most_items : 100};
    uint32_t items = (uint32_t)roll(&dice, 0, limits[roll(&dice, 0, 3)]);
    const uint64_t firsts[] = {0, UINT32_MAX - 50, roll_word(&dice) / 4};
    struct classic_case sample = {random_instance(&dice, number % SHAPE_COUNT, items),
                                  .first = firsts[roll(&dice, 0, 2)]};
    struct error error;
    assert_true(ranking_create(&sample.ranking, &sample.instance, &error));
    sample.plan = classic_prepare(&sample.ranking, settings, &error);
    assert_non_null(sample.plan);
    return sample;
}

void classic_case_close(struct classic_case *sample) {
    free(sample->plan);
    ranking_free(&sample->ranking);
    instance_free(&sample->instance);
}

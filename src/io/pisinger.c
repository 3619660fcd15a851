#include "io/pisinger.h"

#include <math.h>

enum pisinger_class {
    UNCORRELATED = 1,
    WEAKLY_CORRELATED,
    STRONGLY_CORRELATED,
    INVERSE_STRONGLY_CORRELATED,
    ALMOST_STRONGLY_CORRELATED,
    SUBSET_SUM,
    SIMILAR_WEIGHTS = 9,
    SPANNER_UNCORRELATED = 11,
    SPANNER_WEAK,
    SPANNER_STRONG,
    MULTIPLE_STRONGLY_CORRELATED,
    PROFIT_CEILING,
    CIRCLE,
};

struct item {
    int64_t value, weight;
};

struct pisinger_generator {
    uint64_t state;
    int64_t range;
    struct item spanner[2];
};

/* Uniform on 0..count-1, from the 48-bit sequence of POSIX's lrand48. */
static int64_t draw(struct pisinger_generator *generator, int64_t count) {
    generator->state = (generator->state * 0x5deece66dU + 11) & 0xffffffffffffU;
    return (int64_t)(generator->state >> 17) % count;
}

static int64_t circle_value(int64_t weight, int64_t range) {
    uint64_t square = 4 * (uint64_t)weight * (uint64_t)(4 * range - weight);
    uint64_t root = (uint64_t)sqrt((double)square) + 1;
    while (root * root > square)
        root--;
    return (int64_t)(root / 3);
}

static struct item next_item(struct pisinger_generator *generator, enum pisinger_class kind) {
    int64_t range = generator->range, tenth = range / 10;
    int64_t size = 1 + draw(generator, range);
    if (kind >= MULTIPLE_STRONGLY_CORRELATED)
        size = 1 + draw(generator, range); /* the published generator discards the first draw */
    switch (kind) {
    case UNCORRELATED:
        return (struct item){1 + draw(generator, range), size};
    case WEAKLY_CORRELATED:
        return (struct item){max_i64(1, size - tenth + draw(generator, 2 * tenth + 1)), size};
    case STRONGLY_CORRELATED:
        return (struct item){size + tenth, size};
    case INVERSE_STRONGLY_CORRELATED:
        return (struct item){size, size + tenth};
    case ALMOST_STRONGLY_CORRELATED:
        return (struct item){size + tenth - range / 1000 + draw(generator, range / 500 + 1), size};
    case SUBSET_SUM:
        return (struct item){size, size};
    case SIMILAR_WEIGHTS:
        return (struct item){size, 100 * range + draw(generator, tenth)};
    case MULTIPLE_STRONGLY_CORRELATED:
        return (struct item){size + (size % 6 ? 2 : 3) * tenth, size};
    case PROFIT_CEILING:
        return (struct item){(size + 2) / 3 * 3, size};
    case CIRCLE:
        return (struct item){circle_value(size, range), size};
    default: {
        int64_t multiple = 1 + draw(generator, 10);
        struct item base = generator->spanner[draw(generator, 2)];
        return (struct item){multiple * base.value, multiple * base.weight};
    }
    }
}

static bool check_recipe(const struct pisinger_recipe *recipe, struct error *error) {
    uint32_t kind = recipe->kind;
    if (kind < UNCORRELATED || kind > CIRCLE ||
        (kind > SUBSET_SUM && kind < SPANNER_UNCORRELATED && kind != SIMILAR_WEIGHTS))
        return FAIL(error, ERROR_INPUT, "--class %u: the classes are 1 to 6, 9 and 11 to 16", kind);
    if (kind == SIMILAR_WEIGHTS && recipe->range < 10)
        return FAIL(error, ERROR_INPUT, "--range %u: class 9 needs 10 or more", recipe->range);
    if (recipe->number > recipe->series)
        return FAIL(error, ERROR_INPUT, "--number %u is past the series of %u; see --series",
                    recipe->number, recipe->series);
    if (kind == SIMILAR_WEIGHTS && (uint128)recipe->items * recipe->range * 101 > INT64_MAX)
        return FAIL(error, ERROR_INPUT, "--items and --range: the weights could pass 64 bits");
    return true;
}

bool pisinger_generate(const struct pisinger_recipe *recipe, struct model *model,
                       struct error *error) {
    if (!check_recipe(recipe, error) || !model_create_dense(model, recipe->items, 1, 1, error))
        return false;
    enum pisinger_class kind = (enum pisinger_class)recipe->kind;
    struct pisinger_generator generator = {.state = (uint64_t)recipe->number << 16 | 0x330e,
                                           .range = recipe->range};
    for (int i = 0; i < 2 && kind >= SPANNER_UNCORRELATED && kind <= SPANNER_STRONG; i++) {
        struct item base = next_item(&generator, kind - SPANNER_UNCORRELATED + UNCORRELATED);
        generator.spanner[i] = (struct item){(base.value + 4) / 5, (base.weight + 4) / 5};
    }
    struct row *constraint = &model->rows[0];
    int128 total = 0;
    int64_t heaviest = 0;
    for (uint32_t i = 0; i < recipe->items; i++) {
        struct item item = next_item(&generator, kind);
        model->objectives[0].values[i] = item.value;
        constraint->coefficients[i] = item.weight;
        total += item.weight;
        heaviest = max_i64(heaviest, item.weight);
    }
    int64_t share = (int64_t)(total * recipe->number / ((int128)recipe->series + 1));
    constraint->high = max_i64(share, heaviest);
    return true;
}

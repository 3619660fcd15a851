#include "support/structured_case.h"

#include "core/pairs.h"
#include "methods/table.h"

const char *const structure_methods[STRUCTURES] = {"assign", "swap", "flip"};

static int64_t any_size(struct dice *dice) {
    static const int64_t sizes[] = {9, 100, 1000, 1000000, (int64_t)1 << 40};
    return sizes[roll(dice, 0, COUNT_OF(sizes) - 1)];
}

/* Over the items first, first + step, ... */
static struct row *add_row(struct model *model, uint32_t first, uint32_t step, uint32_t size) {
    struct row *row = model_add_row(model, size, &(struct error){0});
    assert_non_null(row);
    for (uint32_t entry = 0; entry < size; entry++) {
        row->items[entry] = first + entry * step;
        row->coefficients[entry] = 1;
    }
    return row;
}

/* The weights add to the values. Gives their sum. */
static int64_t roll_weights(struct dice *dice, struct model *model, struct row *row, int64_t size) {
    int64_t total = 0;
    for (uint32_t entry = 0; entry < row->size; entry++) {
        total += row->coefficients[entry] = roll(dice, 1, size);
        model->objectives[0].values[row->items[entry]] += row->coefficients[entry];
    }
    return total;
}

static struct model blank_model(struct dice *dice, uint32_t items, int64_t size) {
    struct model model;
    assert_true(model_create(&model, items, 1, &(struct error){0}));
    assert_true(model_add_bounds(&model, &(struct error){0}));
    for (uint32_t item = 0; item < items; item++)
        model.objectives[0].values[item] = roll(dice, 0, size / 2);
    model.objectives[0].constant = roll(dice, -size, size);
    return model;
}

/* The items lie by job or by knapsack. The last knapsack may have no limit. */
static struct model random_assignment(struct dice *dice, uint32_t jobs) {
    uint32_t knapsacks = (uint32_t)roll(dice, 3, 3 + jobs / 8), rows = (uint32_t)roll(dice, 1, 3);
    bool by_job = roll(dice, 0, 1), has_free_one = !roll(dice, 0, 3);
    int64_t size = any_size(dice), due_share = roll(dice, 0, 2);
    struct model model = blank_model(dice, jobs * knapsacks, size);
    for (uint32_t knapsack = 0; knapsack + has_free_one < knapsacks; knapsack++)
        for (uint32_t i = 0; i < rows; i++) {
            struct row *row =
                add_row(&model, by_job ? knapsack : knapsack * jobs, by_job ? knapsacks : 1, jobs);
            row->high =
                roll_weights(dice, &model, row, size) / knapsacks * (3 + due_share) / 5 + size;
        }
    for (uint32_t job = 0; job < jobs; job++) {
        struct row *row =
            add_row(&model, by_job ? job * knapsacks : job, by_job ? 1 : jobs, knapsacks);
        row->high = 1;
        row->low = roll(dice, 1, 2) <= due_share ? 1 : NO_LOW;
    }
    return model;
}

/* At most one of the two, or the first only with the second. */
static void add_link(struct model *model, uint32_t first, uint32_t second, bool needs) {
    struct row *row =
        add_row(model, min_u32(first, second), max_u32(first, second) - min_u32(first, second), 2);
    row->coefficients[first < second] = needs ? -1 : 1;
    row->high = !needs;
}

static struct model random_resources(struct dice *dice, uint32_t decisions) {
    uint32_t width = (uint32_t)roll(dice, 1, 4), items = decisions * width;
    int64_t size = any_size(dice), most = width == 1 && roll(dice, 0, 1) ? 20 : 1;
    struct model model = blank_model(dice, items, size);
    for (int64_t left = roll(dice, 0, 3) ? roll(dice, 1, 6) : roll(dice, 7, 40); left > 0; left--) {
        struct row *row = add_row(&model, 0, 1, items);
        int64_t half = roll_weights(dice, &model, row, size) * most / 2, kind = roll(dice, 0, 5);
        row->high = kind > 0 || left == 1 ? half / (width + 1) * 2 : NO_HIGH;
        row->low = kind < 2 ? half / (width + 1) : NO_LOW;
    }
    for (uint32_t first = 0; first < items; first += width) {
        model.upper[first] = most;
        if (width == 2) {
            add_link(&model, first, first + 1, roll(dice, 0, 1));
        } else if (width > 2) {
            struct row *row = add_row(&model, first, 1, width);
            row->high = 1;
            row->low = roll(dice, 0, 1);
        }
    }
    return model;
}

static void add_pairs(struct dice *dice, struct model *model, uint32_t items, int64_t size) {
    struct pairs *pairs = &model->objectives[0].pairs;
    pairs->count = 6 * (size_t)items;
    assert_true(NEW_ARRAY(pairs->at, pairs->count));
    for (size_t i = 0; i < pairs->count; i++)
        pairs->at[i] =
            (struct item_pair){(uint32_t)roll(dice, 0, items - 1),
                               (uint32_t)roll(dice, 0, items - 1), roll(dice, -size / 4, size / 2)};
    model->lower[0] = model->upper[0] = 2;
    model->lower[1] = -1;
    model->upper[1] = 0;
    assert_true(settle_pairs(model, &(struct error){0}));
}

/* The elements follow the items, and some need an earlier one. Items 0 and 1 have no links. */
static struct model random_links(struct dice *dice, uint32_t items) {
    int64_t size = any_size(dice), features = roll(dice, 1, 7);
    uint32_t all = features & 1 ? 2 * items : items;
    struct model model = blank_model(dice, all, size);
    for (int64_t left = roll(dice, 0, 1) ? 1 : roll(dice, 0, 3); left > 0; left--) {
        struct row *row = add_row(&model, 0, 1, left == 3 ? items : all);
        int64_t total = roll_weights(dice, &model, row, size);
        *(left == 3 ? &row->low : &row->high) = left == 3 ? total / 20 : total / 3 + 2 * size;
    }
    for (uint32_t element = items; element < all; element++) {
        model.objectives[0].values[element] = -roll(dice, 0, size / 8);
        add_link(&model, element > items && !roll(dice, 0, 7) ? element - 1 : 2, element, true);
        for (int64_t left = roll(dice, 1, 5); left > 0; left--)
            add_link(&model, (uint32_t)roll(dice, 2, items - 1), element, true);
    }
    for (uint32_t item = 3; features & 2 && item < items; item++)
        for (int64_t left = roll(dice, 0, 4); left > 0; left--)
            add_link(&model, (uint32_t)roll(dice, 2, item - 1), item, false);
    if (features & 4)
        add_pairs(dice, &model, items, size);
    return model;
}

struct model random_structured_model(struct dice *dice, enum structure structure, uint32_t size) {
    return structure == STRUCTURE_ASSIGN ? random_assignment(dice, size)
           : structure == STRUCTURE_SWAP ? random_resources(dice, size)
                                         : random_links(dice, size);
}

struct structured_case *structured_case_of(struct model model, const char *method, uint64_t seed) {
    struct structured_case *sample = calloc(1, sizeof *sample);
    assert_non_null(sample);
    struct search *search = &sample->search;
    struct recipe recipe;
    struct error error;
    sample->model = model;
    *search = (struct search){.model = &sample->model, .seed = seed};
    if (has_pairs(&model)) {
        assert_true(linear_form_make(&sample->form, &sample->model, false, &error));
        search->linear_form = &sample->form;
        search->model = &sample->form.model;
    }
    assert_true(method_recipe(method_id(method), search->model, GENERAL_FORM, &recipe, &error));
    if (!prepare_recipe(method_id(method), &recipe, search, NO_BRAKE, &error))
        assert_int_equal(error.kind, ERROR_INPUT);
    search->job.target = NO_TARGET;
    assert_true(epochs_open(&sample->epochs, search, search->method->refines ? 1 : 0, &error));
    return sample;
}

struct structured_case *structured_case_open(enum structure structure, uint64_t number,
                                             uint32_t size) {
    struct dice dice = {number};
    struct structured_case *sample = structured_case_of(
        random_structured_model(&dice, structure, size), structure_methods[structure], number);
    if (sample->search.method->refines)
        return sample;
    structured_case_close(sample);
    return NULL;
}

void structured_case_close(struct structured_case *sample) {
    epochs_close(&sample->epochs);
    search_close(&sample->search);
    linear_form_free(&sample->form);
    model_free(&sample->model);
    free(sample);
}

struct best run_case_epoch(struct structured_case *sample) {
    const struct backend *cpu = sample->search.method->cpu;
    struct open_epoch *epoch = epochs_at(&sample->epochs, 0);
    struct error error;
    void *state = cpu->open(&sample->search.job, (struct launch){0}, &(uint64_t){0}, &error);
    assert_true(state && cpu->run(state, &(struct task){epoch->plan->span, epoch->plan},
                                  epoch->outcome, &error));
    cpu->close(state);
    struct best best = epoch->outcome->best;
    assert_true(epochs_learn(&sample->epochs, &error) && epochs_plan(&sample->epochs, 0, &error));
    return best;
}

unsigned assert_same_findings(const struct structured_case *sample, trial_function *function,
                              unsigned iterations) {
    const struct population_state *population = sample->search.state;
    const struct epoch *epoch = case_epoch(sample);
    struct trial_runner *own =
        trial_runner_open(&sample->search.job, population->trial, &(struct error){0});
    struct trial_runner *other =
        trial_runner_open(&sample->search.job, function, &(struct error){0});
    unsigned solutions = 0;
    assert_true(own && other);
    for (uint64_t i = epoch->span.first; i < epoch->span.first + iterations; i++) {
        memset(other->scratch, (int)i * 37, population->plan->scratch_size);
        struct trial_result expected = run_trial(own, epoch, i),
                            result = run_trial(other, epoch, i);
        assert_int_equal(result.value, expected.value);
        assert_int_equal(result.moves, expected.moves);
        assert_int_equal(result.deserves_place, expected.deserves_place);
        assert_memory_equal(other->finding, own->finding,
                            result.value == NO_SOLUTION ? sizeof(struct elite)
                                                        : elite_size(population->plan->decisions));
        solutions += holds_solution(result.value);
    }
    trial_runner_close(own);
    trial_runner_close(other);
    return solutions;
}

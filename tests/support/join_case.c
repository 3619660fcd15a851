#include "support/join_case.h"

#include "methods/join/matches.h"
#include "methods/join/planes.h"
#include "methods/join/planner.h"
#include "methods/join/table.h"

enum { MOST_PAIRS = 300000 };

struct model correlated_model(struct dice *dice, uint32_t items, uint32_t rows, int64_t size,
                              uint32_t members) {
    struct model model;
    assert_true(model_create_dense(&model, items, rows, 1, &(struct error){0}));
    int64_t part = members > 1 ? members : roll(dice, 2, 4);
    for (struct row *row = model.rows; row < model.rows + rows; row++)
        for (uint32_t item = 0; item < items; item++) {
            row->coefficients[item] = roll(dice, 0, size);
            row->high += row->coefficients[item];
            model.objectives[0].values[item] += row->coefficients[item] / rows;
        }
    for (uint32_t row = 0; row < rows; row++)
        model.rows[row].high /= part;
    for (uint32_t item = 0; item < items; item++)
        model.objectives[0].values[item] += roll(dice, 0, size / 2 + 1);
    for (uint32_t first = 0; members > 1 && first < items; first += members) {
        struct row *group = model_add_dense_row(&model, &(struct error){0});
        for (uint32_t item = first; item < min_u32(first + members, items); item++)
            group->coefficients[item] = 1;
        group->low = group->high = 1;
    }
    return model;
}

/* Two weights fill most of 63 bits, and the limit is met to the unit or missed by one. */
static struct model model_of_huge_weights(struct dice *dice) {
    struct model model = correlated_model(dice, 11, (uint32_t)roll(dice, 1, 3), 20, 1);
    for (struct row *row = model.rows; row < model.rows + model.row_count; row++) {
        int64_t huge = ((int64_t)1 << 62) - 1000;
        row->coefficients[roll(dice, 0, 4)] += huge;
        row->coefficients[roll(dice, 5, 10)] += huge;
        row->high += huge;
    }
    model.objectives[0].values[roll(dice, 0, 10)] += roll(dice, 0, 1) << 62;
    return model;
}

struct model small_join_model(struct dice *dice, unsigned turn) {
    static const int64_t sizes[] = {2, 9, 1000, (int64_t)1 << 55};
    int64_t size = sizes[roll(dice, 0, COUNT_OF(sizes) - 1)];
    switch (turn % 8) {
    case 0:
        return random_groups(dice, 12);
    case 1:
        return correlated_model(dice, 12, (uint32_t)roll(dice, 0, 6), size, 1);
    case 2:
        return correlated_model(dice, 12, (uint32_t)roll(dice, 9, 35), size, 1);
    case 3:
        return correlated_model(dice, 12, (uint32_t)roll(dice, 1, 4), size,
                                (uint32_t)roll(dice, 2, 4));
    case 4:
        return model_of_huge_weights(dice);
    default:
        return random_general_model(dice, (int)roll(dice, 0, 11));
    }
}

/* The totals of every subset of one side, in the order of their numbers. */
struct plain_side {
    const struct census *census;
    uint32_t first;
    int128 *totals;
    size_t count;
};

static void list_subsets(struct plain_side *side, uint32_t end, uint32_t units, const int128 *sum) {
    const struct join_problem *problem = side->census->plane->problem;
    memcpy(side->totals + side->count++ * problem->rows, sum, problem->rows * sizeof *sum);
    for (const struct priced_flip *flip = side->census->flips + side->first;
         flip < side->census->flips + end; flip++) {
        int128 more[MOST_CASE_ITEMS];
        for (uint32_t row = 0; row < problem->rows; row++)
            more[row] = sum[row] + flip_weight(problem, flip, row);
        if (flip_units(side->census, flip) <= units)
            list_subsets(side, flip->first, units - flip_units(side->census, flip), more);
    }
}

static bool keeps_limits(const struct plane *plane, const int128 *entry, const int128 *query) {
    for (uint32_t row = 0; row < plane->problem->rows; row++)
        if ((plane->low[row] != NO_LOW && entry[row] + query[row] < plane->low[row]) ||
            (plane->high[row] != NO_HIGH && entry[row] + query[row] > plane->high[row]))
            return false;
    return true;
}

static int best_first(const void *left, const void *right) {
    const struct valued_pair *a = left, *b = right;
    return a->value != b->value ? (a->value < b->value) - (a->value > b->value)
                                : compare_pairs(a, b);
}

/* Tries every query with every entry. */
static struct word_list plain_join(const struct census *census, const struct join_plan *plan,
                                   struct span span, int64_t to_beat) {
    struct plain_side entries = {census, 0}, queries = {census, plan->entries.flips};
    struct word_list found = {0};
    size_t rows = plan->rows;
    entries.totals = calloc(plan->entries.subsets * rows, sizeof(int128));
    queries.totals = calloc(plan->queries.subsets * rows, sizeof(int128));
    list_subsets(&entries, plan->entries.flips, census->units, (int128[MOST_CASE_ITEMS]){0});
    list_subsets(&queries, census->count, census->units, census->plane->totals);
    assert_int_equal(entries.count, plan->entries.subsets);
    assert_int_equal(queries.count, plan->queries.subsets);
    assert_true(entries.count == census->splits[plan->entries.flips].entries);
    for (uint64_t query = span.first; query < span.end; query++)
        for (uint64_t entry = 0; entry < entries.count; entry++) {
            const int128 *a = entries.totals + entry * rows, *b = queries.totals + query * rows;
            int128 value = a[VALUE_ROW] + b[VALUE_ROW];
            if (value > to_beat && keeps_limits(census->plane, a, b))
                add_words(&found, &(struct valued_pair){(int64_t)value, query, entry}, PAIR_WORDS);
        }
    if (found.count > 0)
        qsort(found.words, found.count / PAIR_WORDS, sizeof(struct valued_pair), best_first);
    found.count = min_u64(found.count, (size_t)plan->wanted * PAIR_WORDS);
    free(entries.totals);
    free(queries.totals);
    return found;
}

static double pairs_at(const struct census *census, uint32_t tabled) {
    return census->splits[tabled].entries * census->splits[tabled].queries;
}

/* With as large a budget as the plain join has time for, or less. */
static uint32_t any_census(struct dice *dice, struct census *census, const struct plane *plane) {
    int128 drop = (int128)plane_bound(plane) - plane->problem->least_value + 1;
    for (drop >>= roll(dice, 0, 1); drop > 0; drop = drop * 2 / 3) {
        take_census(census, plane, (int64_t)(plane_bound(plane) - drop));
        if (census->subsets > MOST_PAIRS)
            continue;
        uint32_t tabled = (uint32_t)roll(dice, 0, census->count);
        while (!is_split(census, tabled) || pairs_at(census, tabled) > MOST_PAIRS)
            tabled--;
        return tabled;
    }
    return NO_INDEX;
}

struct bench {
    const struct piece_backend *backend;
    void *state;
    uint64_t plans;
    size_t pairs;
};

static void compare_pass(struct dice *dice, struct bench *bench, const struct plane *plane) {
    static struct census census;
    static const uint32_t cells[] = {1, 2, 3, 9, 100, 4096};
    struct cell_grid grid;
    struct error error;
    uint32_t tabled = any_census(dice, &census, plane);
    if (tabled == NO_INDEX)
        return;
    assert_true(fit_grid(&grid, &census, tabled));
    for (int64_t left = roll(dice, 0, 3), most = COUNT_OF(cells) - 1; left > 0; left--, most = 3)
        cut_axis(&grid.axes[roll(dice, 0, grid.axis_count - 1)], cells[roll(dice, 0, most)]);
    struct join_plan *plan = make_plan(&census, tabled, &grid,
                                       roll(dice, 0, 2) ? UINT32_MAX : (uint32_t)roll(dice, 1, 9));
    int64_t last = (int64_t)plan->queries.subsets - 1, to_beat = census.to_beat;
    struct span span = {roll(dice, 0, 1) ? 0 : (uint64_t)roll(dice, 0, last),
                        plan->queries.subsets};
    struct word_list expected = plain_join(&census, plan, span, to_beat), found = {0};
    if (expected.count > 0 && roll(dice, 0, 1)) { /* so that a solution spends all of the budget */
        to_beat = (int64_t)expected
                      .words[roll(dice, 0, (int64_t)expected.count / PAIR_WORDS - 1) * PAIR_WORDS] -
                  1;
        word_list_free(&expected);
        expected = plain_join(&census, plan, span, to_beat);
    }
    uint64_t width;
    if (!bench->backend->load(bench->state, ++bench->plans, (struct bytes){plan, plan->size},
                              &width, &error) ||
        !bench->backend->run(bench->state, (struct bytes){&to_beat, sizeof to_beat}, span, &found,
                             &error))
        fail_msg("%s", error.message);
    assert_int_equal(found.count, expected.count);
    assert_memory_equal(found.words, expected.words, found.count * sizeof *found.words);
    bench->pairs += found.count / PAIR_WORDS;
    word_list_free(&found);
    word_list_free(&expected);
    free(plan);
}

static void compare_model(struct dice *dice, struct bench *bench, const struct model *model) {
    struct join_problem problem;
    struct planes planes = {0};
    struct budget budget = NO_LIMITS;
    bool failed = false;
    assert_null(join_problem_open(&problem, model, &failed));
    assert_true(!failed && planes_open(&planes, &problem, &budget));
    for (uint32_t place = 0; place < planes.count; place++) {
        struct plane *plane = &planes.list[place]->plane;
        double prices[MOST_JOIN_ROWS], factor = (double)roll(dice, 0, 12) / 8;
        for (uint32_t row = 0; row < problem.rows; row++)
            prices[row] = plane->suggested[row] * (factor > 1 ? 1 : factor);
        plane_price(plane, prices);
        compare_pass(dice, bench, plane);
    }
    planes_close(&planes);
    join_problem_close(&problem);
}

static bool never_stops(void *context) {
    return false;
}

void assert_joins_as_the_plain_one(const struct piece_backend *backend, struct launch launch,
                                   uint64_t seed, unsigned cases) {
    size_t bytes = table_bytes(MOST_PAIRS, WIDE);
    struct workplace workplace = {launch, calloc(1, bytes), bytes, never_stops};
    struct error error;
    struct bench bench = {backend, backend->open(&workplace, &error)};
    struct dice dice = {seed};
    assert_non_null(bench.state);
    for (unsigned turn = 0; turn < cases; turn++) {
        struct model model = turn % 9 ? small_join_model(&dice, turn)
                                      : correlated_model(&dice, 24, (uint32_t)roll(&dice, 1, 14),
                                                         1000, turn % 2 ? 4 : 1);
        compare_model(&dice, &bench, &model);
        model_free(&model);
    }
    assert_true(bench.pairs > 50 * (size_t)cases);
    backend->close(bench.state);
    free(workplace.shared);
}

/* Each method's selection against a plain form of its paper's, on points with ties and repeats. */
#include "pareto/directions.h"
#include "support/pareto_case.h"

enum { MOST = 160, TRIALS = 40, GENERATIONS = 3 };

/* A generation that has just been run, by candidate. */
struct scene {
    const struct population *p;
    uint32_t count, objectives;
    double points[MOST][MAX_OBJECTIVES], ideal[MAX_OBJECTIVES];
    double directions[MOST][MAX_OBJECTIVES];
    bool kept[MOST];
    uint32_t rows[MOST], holders[MOST];
};

static void play(struct rig *rig, struct dice *dice, int64_t levels, struct scene *scene) {
    const struct population *p = scene->p = &rig->population;
    scene->objectives = p->objectives;
    memcpy(scene->rows, p->order, p->rows * sizeof *p->order);
    memcpy(scene->holders, p->holder, p->direction_count * sizeof *p->holder);
    for (uint32_t i = 0; i < p->direction_count; i++)
        for (uint32_t k = 0; k < p->objectives; k++)
            scene->directions[i][k] = p->directions[k * p->direction_count + i];
    bool forgets = p->is_initial || p->method == PARETO_RVEA;
    rig_generation(rig, dice, levels);
    scene->count = p->state->candidates.end;
    for (uint32_t i = 0; i < scene->count; i++) {
        scene->kept[i] = p->kept[scene->rows[i]];
        for (uint32_t k = 0; k < p->objectives; k++) {
            double x = scene->points[i][k] = p->row_points[k * p->rows + scene->rows[i]];
            scene->ideal[k] = forgets && i == 0 ? x : fmin(scene->ideal[k], x);
        }
    }
}

static void for_each_scene(enum pareto_method method, uint32_t largest, uint32_t samples,
                           void (*check)(const struct scene *)) {
    static const int64_t levels[] = {1, 3, 8, 1000000};
    static struct scene scene;
    struct dice dice = {method};
    for (uint64_t trial = 0; trial < TRIALS; trial++) {
        struct rig rig;
        uint32_t objectives = (uint32_t)roll(&dice, 2, samples ? 3 : 7);
        struct pareto_settings settings =
            settings_for(method, (uint32_t)roll(&dice, objectives, largest), trial);
        settings.generations = GENERATIONS;
        settings.samples = samples ? samples : settings.samples;
        rig_open(&rig, dealt_problem(objectives), settings, NO_DEVICE, 1);
        play(&rig, &dice, levels[trial % 4], &scene);
        for (int generation = 0; generation < GENERATIONS; generation++) {
            play(&rig, &dice, levels[trial % 4], &scene);
            check(&scene);
        }
        rig_close(&rig);
    }
}

static bool dominates(const struct scene *scene, uint32_t a, uint32_t b) {
    bool better = false;
    for (uint32_t k = 0; k < scene->objectives; k++) {
        if (scene->points[a][k] > scene->points[b][k])
            return false;
        better |= scene->points[a][k] < scene->points[b][k];
    }
    return better;
}

/* Ranks every candidate, and returns the rank at which the population fills. */
static uint32_t plain_ranks(const struct scene *scene, uint32_t *ranks) {
    memset(ranks, 0, MOST * sizeof *ranks);
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t a = 0; a < scene->count; a++)
            for (uint32_t b = 0; b < scene->count; b++)
                if (ranks[b] <= ranks[a] && dominates(scene, a, b))
                    ranks[b] = ranks[a] + 1, changed = true;
    }
    for (uint32_t last = 0, within = 0;; last++) {
        for (uint32_t i = 0; i < scene->count; i++)
            within += ranks[i] == last;
        if (within >= scene->p->size)
            return last;
    }
}

static void check_fronts(const struct scene *scene) {
    uint32_t ranks[MOST], last = plain_ranks(scene, ranks), kept = 0;
    for (uint32_t i = 0; i < scene->count; i++) {
        if (ranks[i] <= last)
            assert_int_equal(scene->p->rank[i], ranks[i]);
        if (ranks[i] != last)
            assert_int_equal(scene->kept[i], ranks[i] < last);
        kept += scene->kept[i];
    }
    assert_int_equal(kept, scene->p->size);
}

static void fronts_are_the_plain_ones(void **state) {
    (void)state;
    for_each_scene(PARETO_NSGA3, MOST / 2, 0, check_fronts);
    for_each_scene(PARETO_HYPE, 20, 0, check_fronts);
}

struct projection {
    double along, across;
};

static struct projection project(const struct scene *scene, uint32_t i, uint32_t direction,
                                 const double *scales) {
    double x[MAX_OBJECTIVES], along = 0, across = 0;
    for (uint32_t k = 0; k < scene->objectives; k++) {
        x[k] = (scene->points[i][k] - scene->ideal[k]) / (scales ? scales[k] : 1);
        along += x[k] * scene->directions[direction][k];
    }
    for (uint32_t k = 0; k < scene->objectives; k++)
        across += pow(x[k] - along * scene->directions[direction][k], 2);
    return (struct projection){along, sqrt(across)};
}

/* Returns the direction that the candidate was given, once no other is seen to be nearer. */
static uint32_t checked_niche(const struct scene *scene, uint32_t i, const double *scales) {
    uint32_t niche = (uint32_t)scene->p->nearest[i];
    struct projection own = project(scene, i, niche, scales);
    for (uint32_t other = 0; other < scene->p->direction_count; other++)
        assert_true(own.across <= project(scene, i, other, scales).across + 1e-5 * own.along);
    return niche;
}

/* Runs the paper's loop, and lets each of its random choices fall on a survivor if it can. */
static void check_niching(const struct scene *scene) {
    const double *scales = scene->p->state->intercepts;
    uint32_t ranks[MOST], last = plain_ranks(scene, ranks), niches[MOST], crowd[MOST] = {0};
    uint32_t taken = 0;
    bool waiting[MOST];
    for (uint32_t i = 0; i < scene->count; i++) {
        niches[i] = ranks[i] <= last ? checked_niche(scene, i, scales) : 0;
        waiting[i] = ranks[i] == last;
        crowd[niches[i]] += ranks[i] < last;
        taken += ranks[i] < last;
    }
    for (; taken < scene->p->size; taken++) {
        uint32_t least = UINT32_MAX, pick = MOST;
        for (uint32_t i = 0; i < scene->count; i++)
            least = waiting[i] ? min_u32(least, crowd[niches[i]]) : least;
        for (uint32_t i = 0; i < scene->count && pick == MOST; i++) {
            bool allowed = waiting[i] && scene->kept[i] && crowd[niches[i]] == least;
            struct projection own = project(scene, i, niches[i], scales);
            for (uint32_t j = 0; allowed && least == 0 && j < scene->count; j++)
                allowed =
                    !waiting[j] || niches[j] != niches[i] ||
                    own.across <= project(scene, j, niches[i], scales).across + 1e-5 * own.along;
            pick = allowed ? i : pick;
        }
        if (pick == MOST) {
            fail_msg("no survivor could have been pick %u", taken);
            return;
        }
        waiting[pick] = false;
        crowd[niches[pick]]++;
    }
}

static void niching_is_a_run_of_the_papers_loop(void **state) {
    (void)state;
    for_each_scene(PARETO_NSGA3, MOST / 2, 0, check_niching);
}

static void intercepts_are_those_of_the_extreme_points(void **state) {
    (void)state;
    /* On the plane x / 2 + y / 30 + z / 500 = 1, moved by (1, 1, 1). None is on the first axis. */
    static const float points[] = {2.9F, 2.5F, 1, 1, 31, 1, 1, 1, 501, 2, 8.5F, 126};
    struct rig rig;
    rig_open(&rig, dealt_problem(3), settings_for(PARETO_NSGA3, 4, 1), NO_DEVICE, 1);
    make_children(rig.machine, &rig.population);
    memcpy(rig.population.parts, points, sizeof points);
    select_survivors(rig.machine, &rig.population);
    const double *intercepts = rig.population.state->intercepts;
    assert_float_equal(intercepts[0], 2, 1e-5);
    assert_float_equal(intercepts[1], 30, 1e-4);
    assert_float_equal(intercepts[2], 500, 1e-3);
    rig_close(&rig);
}

static double plain_boundary_score(const struct scene *scene, uint32_t row, uint32_t direction) {
    uint32_t i = 0;
    while (scene->rows[i] != row)
        i++;
    struct projection projection = project(scene, i, direction, NULL);
    return projection.along + 5 * projection.across;
}

static void check_update(const struct scene *scene) {
    const struct population *p = scene->p;
    for (uint32_t direction = 0; direction < p->size; direction++) {
        double best = plain_boundary_score(scene, scene->holders[direction], direction);
        bool eligible = p->holder[direction] == scene->holders[direction];
        for (uint32_t at = 0; at < p->size * p->neighbour_count; at++) {
            uint32_t row = scene->rows[scene->count - p->size + at / p->neighbour_count];
            if (p->neighbours[at] != direction)
                continue;
            best = fmin(best, plain_boundary_score(scene, row, direction));
            eligible |= p->holder[direction] == row;
        }
        assert_true(eligible && p->kept[p->holder[direction]]);
        assert_true(plain_boundary_score(scene, p->holder[direction], direction) <= best + 1e-4);
    }
}

static void each_subproblem_takes_its_best_challenger(void **state) {
    (void)state;
    for_each_scene(PARETO_MOEAD, MOST / 2, 0, check_update);
}

static double plain_penalised_distance(const struct scene *scene, uint32_t i, uint32_t direction) {
    double gap = INFINITY, progress = (scene->p->state->generation - 1.0) / GENERATIONS;
    for (uint32_t other = 0; other < scene->p->size; other++) {
        double cosine = 0;
        for (uint32_t k = 0; k < scene->objectives; k++)
            cosine += scene->directions[direction][k] * scene->directions[other][k];
        gap = other == direction ? gap : fmin(gap, acos(cosine));
    }
    struct projection x = project(scene, i, direction, NULL);
    return (1 + scene->objectives * pow(progress, 8) * atan2(x.across, x.along) / gap) *
           hypot(x.along, x.across);
}

static void check_election(const struct scene *scene) {
    uint32_t niches[MOST];
    for (uint32_t i = 0; i < scene->count; i++)
        niches[i] = checked_niche(scene, i, NULL);
    for (uint32_t direction = 0; direction < scene->p->size; direction++) {
        double best = INFINITY, elected = INFINITY;
        uint32_t survivors = 0;
        for (uint32_t i = 0; i < scene->count; i++) {
            if (niches[i] != direction)
                continue;
            double distance = plain_penalised_distance(scene, i, direction);
            best = fmin(best, distance);
            elected = scene->kept[i] ? distance : elected;
            survivors += scene->kept[i];
        }
        assert_int_equal(survivors, isfinite(best) ? 1 : 0);
        assert_true(elected <= best * (1 + 1e-3));
    }
}

static void each_vector_keeps_its_least_penalised_distance(void **state) {
    (void)state;
    for_each_scene(PARETO_RVEA, MOST / 2, 0, check_election);
}

/* The share of the box that every point of `subset` covers, and no other of the `count`. */
static double exclusive_volume(double (*reaches)[MAX_OBJECTIVES], uint32_t count,
                               uint32_t objectives, uint32_t subset) {
    double volume = 0;
    for (uint32_t superset = subset; superset < 1U << count; superset = (superset + 1) | subset) {
        double common = __builtin_parity(superset ^ subset) ? -1 : 1;
        for (uint32_t k = 0; k < objectives; k++) {
            double reach = 1;
            for (uint32_t i = 0; i < count; i++)
                reach = superset >> i & 1 ? fmin(reach, reaches[i][k]) : reach;
            common *= reach;
        }
        volume += common;
    }
    return volume;
}

static void check_shares(const struct scene *scene) {
    uint32_t ranks[MOST], last = plain_ranks(scene, ranks), ids[MOST], count = 0, going = 0;
    for (uint32_t i = 0; i < scene->count; i++) {
        going += ranks[i] == last && !scene->kept[i];
        if (ranks[i] == last)
            ids[count++] = i;
    }
    double reaches[MOST][MAX_OBJECTIVES], shares[MOST] = {0};
    for (uint32_t k = 0; k < scene->objectives; k++) {
        double low = INFINITY, high = -INFINITY;
        for (uint32_t i = 0; i < count; i++)
            low = fmin(low, scene->points[ids[i]][k]), high = fmax(high, scene->points[ids[i]][k]);
        for (uint32_t i = 0; i < count; i++)
            reaches[i][k] =
                high > low ? 1 - (scene->points[ids[i]][k] - low) / (high - low) / 1.2 : 1;
    }
    for (uint32_t subset = 1; subset < 1U << count; subset++) {
        uint32_t size = (uint32_t)__builtin_popcount(subset);
        double weight = size <= going ? 1.0 / size : 0;
        for (uint32_t j = 1; j < size && size <= going; j++)
            weight *= (double)(going - j) / (count - j);
        weight *= exclusive_volume(reaches, count, scene->objectives, subset);
        for (uint32_t i = 0; i < count; i++)
            shares[i] += subset >> i & 1 ? weight : 0;
    }
    for (uint32_t i = 0; i < count; i++) {
        double noise = 5 * sqrt(fabs(shares[i]) / scene->p->sample_count) + 1e-3;
        assert_true(fabs(scene->p->shares[ids[i]] / (double)INT32_MAX - shares[i]) <= noise);
        for (uint32_t j = 0; j < count; j++)
            if (scene->kept[ids[i]] && !scene->kept[ids[j]])
                assert_true(scene->p->shares[ids[i]] >= scene->p->shares[ids[j]]);
    }
}

static void sampled_shares_are_near_the_exact_ones(void **state) {
    (void)state;
    for_each_scene(PARETO_HYPE, 4, 4000, check_shares);
}

static double distance(const struct points *points, size_t i, size_t j) {
    double sum = 0;
    for (uint32_t k = 0; k < points->objectives; k++)
        sum += pow(point_at(points, i)[k] - point_at(points, j)[k], 2);
    return sqrt(sum);
}

static void check_neighbours(const struct points *directions, uint32_t count, struct team *team) {
    struct error error;
    uint32_t *neighbours = test_calloc(directions->count * count, sizeof *neighbours);
    assert_true(find_neighbours(directions, count, team, NO_BRAKE, neighbours, &error));
    for (size_t i = 0; i < directions->count; i++) {
        double furthest_in = 0, nearest_out = INFINITY, sum = 0;
        uint32_t seen = 0;
        for (size_t j = 0; j < directions->count; j++) {
            bool listed = seen < count && neighbours[i * count + seen] == j;
            seen += listed;
            furthest_in = fmax(furthest_in, listed ? distance(directions, i, j) : 0);
            nearest_out = listed ? nearest_out : fmin(nearest_out, distance(directions, i, j));
            assert_true(i == j ? listed : distance(directions, i, j) > 1e-4);
        }
        for (uint32_t k = 0; k < directions->objectives; k++)
            sum += point_at(directions, i)[k];
        assert_true(seen == count && furthest_in <= nearest_out + 1e-12 && fabs(sum - 1) < 1e-12);
    }
    test_free(neighbours);
}

static void directions_have_the_known_counts_and_their_nearest_neighbours(void **state) {
    (void)state;
    static const uint32_t cases[][3] = {{2, 100, 100},  {3, 3, 3},     {3, 92, 91},
                                        {3, 400, 378},  {5, 212, 210}, {8, 156, 156},
                                        {10, 276, 275}, {15, 136, 135}};
    struct error error;
    struct team *team = team_open(1, NULL, &error);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct points directions;
        assert_true(directions_create(&directions, cases[i][0], cases[i][1], &error));
        assert_int_equal(directions.count, cases[i][2]);
        check_neighbours(&directions, 2 + cases[i][2] / 9, team);
        free(directions.at);
    }
    assert_int_equal(direction_count(3, 16384), 16290);
    team_close(team);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fronts_are_the_plain_ones),
        cmocka_unit_test(niching_is_a_run_of_the_papers_loop),
        cmocka_unit_test(intercepts_are_those_of_the_extreme_points),
        cmocka_unit_test(each_subproblem_takes_its_best_challenger),
        cmocka_unit_test(each_vector_keeps_its_least_penalised_distance),
        cmocka_unit_test(sampled_shares_are_near_the_exact_ones),
        cmocka_unit_test(directions_have_the_known_counts_and_their_nearest_neighbours),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

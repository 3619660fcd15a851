/* The front of any model, a point at a time. The first generation finds the best of each objective.
 * Each later one solves weighted sums for as long as they give new points, and maximises the first
 * objective within the largest zones.
 *
 * A generation's subproblems are all planned before any is solved, and their work is counted. So
 * threads cannot change the result. */
#include "core/arrays.h"
#include "core/random.h"
#include "pareto/cover_tree.h"
#include "pareto/exact/enumerate.h"
#include "pareto/exact/subproblem.h"
#include "pareto/exact/zones.h"
#include "pareto/search.h"

enum {
    FEWEST_ZONES = 8, /* in a generation, if there are so many; and as many weighted sums */
    MOST_ZONES = 256,
    POINTS_PER_ZONE = 4,
    POINTS_BEFORE_ENUMERATION = 64,
};

enum aim { AIM_AT_BEST, AIM_AT_SUM, AIM_AT_ZONE };

struct query {
    enum aim aim;
    struct subproblem subproblem;
    struct subproblem_answer answer;
};

struct exact_search {
    const struct island *island;
    int64_t least[MAX_OBJECTIVES];
    struct front members;
    struct extents extents;
    struct front_band band; /* the island's share */
    struct zones zones;
    uint32_t generation;
    size_t new_by_sums; /* points, in the last generation */
    bool has_enumerated, is_full, is_complete, is_cut_short;

    struct query queries[2 * MOST_ZONES];
    size_t query_count;
    struct zone picked[MOST_ZONES];
    struct front found;  /* an entry for each query */
    struct error *error; /* of the first thread to fail */
    atomic_bool failed;
};

static void close_search(void *state) {
    struct exact_search *search = state;
    front_free(&search->members);
    front_free(&search->found);
    zones_free(&search->zones);
}

static void measure_extents(struct exact_search *search) {
    for (uint32_t k = 0; k < search->members.objectives; k++) {
        int64_t low = INT64_MAX, high = INT64_MIN;
        for (size_t i = 0; i < search->members.count; i++) {
            low = min_i64(low, front_point(&search->members, i)[k]);
            high = max_i64(high, front_point(&search->members, i)[k]);
        }
        search->extents.lows[k] = low;
        search->extents.highs[k] = high;
    }
}

/** What a checkpoint holds before the members and the zones. */
struct exact_head {
    uint64_t generation, new_by_sums, has_enumerated, is_full, is_complete, has_lost_zones;
    struct front_band band;
};

static bool save(void *state, struct word_list *words, struct error *error) {
    const struct exact_search *search = state;
    struct exact_head head = {search->generation, search->new_by_sums, search->has_enumerated,
                              search->is_full,    search->is_complete, search->zones.lost,
                              search->band};
    (void)error;
    if (must_stop(search->island->brake))
        return true;
    add_words(words, &head, WORDS_IN(head));
    add_front_words(words, &search->members);
    add_front_words(words, &search->zones.open);
    add_front_words(words, &search->zones.empty);
    return true;
}

static bool restore(struct exact_search *search, struct error *error) {
    struct word_cursor cursor = cursor_at_start(&search->island->saved);
    const struct exact_head *head = (const void *)next_words(&cursor, WORDS_IN(*head));
    if (!head)
        return state_is_damaged(error);
    search->generation = (uint32_t)head->generation;
    search->new_by_sums = head->new_by_sums;
    search->has_enumerated = head->has_enumerated;
    search->is_full = head->is_full;
    search->is_complete = head->is_complete;
    search->band = head->band;
    search->zones = no_zones(search->members.objectives, head->band.end);
    search->zones.lost = head->has_lost_zones;
    bool ok = read_front_words(&cursor, &search->members, error) &&
              read_front_words(&cursor, &search->zones.open, error) &&
              read_front_words(&cursor, &search->zones.empty, error) &&
              ((!cursor.overrun && cursor.left == 0) || state_is_damaged(error));
    if (search->members.count > 0)
        measure_extents(search);
    return ok;
}

static bool open_search(void *state, const struct island *island, struct error *error) {
    struct exact_search *search = state;
    const struct model *model = &island->problem->knapsack->model;
    search->island = island;
    search->members = search->found =
        empty_front(model->objective_count, solution_size(island->problem));
    for (uint32_t k = 0; k < model->objective_count; k++)
        search->least[k] = least_value(model, k);
    double entry = (double)(search->members.solution_size + point_size(&search->members));
    return check_memory(island, 3 * entry * island->settings.population, island->memory,
                        "this process", error) &&
           (island->saved.count == 0 || restore(search, error));
}

static struct subproblem *add_query(struct exact_search *search, enum aim aim, uint32_t failures) {
    struct query *query = &search->queries[search->query_count++];
    *query = (struct query){aim, .subproblem.failures = failures};
    memcpy(query->subproblem.floors, search->least, sizeof search->least);
    return &query->subproblem;
}

/* The weight that makes an objective's range on the front count as 1. */
static double unit_weight(const struct exact_search *search, uint32_t k) {
    return 1 / (double)(search->extents.highs[k] - search->extents.lows[k] + 1);
}

/* With no zones to go by, a floor at random reaches the points that no weighted sum does. */
static void plan_sum(struct exact_search *search) {
    const struct extents *extents = &search->extents;
    uint32_t objectives = search->members.objectives, number = (uint32_t)search->query_count;
    struct subproblem *subproblem = add_query(search, AIM_AT_SUM, 0);
    uint32_t floored = search->zones.lost ? (search->generation + number) % objectives : NO_INDEX;
    for (uint32_t k = 0; k < objectives; k++) {
        philox4x32_ctr_t draws =
            random_block(search->island->settings.seed, search->generation, number, k);
        double share = (draws.v[0] + 0.5) / 0x1p32;
        subproblem->weights[k] = share * share * share * unit_weight(search, k);
        if (k == floored)
            subproblem->floors[k] =
                extents->lows[k] + (int64_t)(draws.v[1] / 0x1p32 / unit_weight(search, k));
    }
}

/* A zone that is wider than the mean gap is first tried from its middle, to spread the points. */
static void plan_zone(struct exact_search *search, const struct zone *zone) {
    struct subproblem *subproblem = add_query(search, AIM_AT_ZONE, zone->tries);
    int64_t middle[MAX_OBJECTIVES] = {zone->floors[0]};
    double mean_gaps = (double)search->members.count;
    for (uint32_t k = 1; k < search->members.objectives; k++) {
        int64_t side = zone_side(zone, &search->extents, k);
        middle[k] = max_i64(zone->floors[k], search->extents.lows[k]) + side / 2;
        mean_gaps *= (double)side * unit_weight(search, k);
    }
    subproblem->weights[0] = 1;
    memcpy(subproblem->floors, zone->tries == 0 && mean_gaps > 1 ? middle : zone->floors,
           point_size(&search->members));
}

/* It plans none once no zone is left. */
static bool plan_queries(struct exact_search *search, struct error *error) {
    search->query_count = 0;
    if (search->members.count == 0) {
        for (uint32_t k = 0; k < search->members.objectives; k++)
            add_query(search, AIM_AT_BEST, search->generation)->weights[k] = 1;
        return true;
    }
    size_t most = min_u64(FEWEST_ZONES + search->members.count / POINTS_PER_ZONE, MOST_ZONES);
    size_t zones = most, sums = search->zones.lost ? most : min_u64(2 * search->new_by_sums, most);
    if (!zones_pick(&search->zones, &search->extents, search->picked, &zones, error))
        return false;
    for (size_t i = 0; i < zones; i++)
        plan_zone(search, &search->picked[i]);
    for (size_t i = 0; i < sums && (zones > 0 || search->zones.lost); i++)
        plan_sum(search);
    return true;
}

static bool solve_into(struct exact_search *search, size_t i, const struct subproblem *subproblem,
                       struct subproblem_answer *answer, struct error *error) {
    const struct island *island = search->island;
    void *solution = front_solution(&search->found, i);
    if (!solve_subproblem(island->problem, subproblem, island->brake, solution, answer, error))
        return false;
    if (answer->found)
        evaluate_solution(island->problem, solution, front_point(&search->found, i));
    return true;
}

/* Where many solutions tie in the first objective, the others would otherwise rise step by step. */
static bool may_be_tied(const struct exact_search *search, size_t i) {
    const struct front *members = &search->members;
    const int64_t *point = front_point(&search->found, i);
    if (search->queries[i].aim == AIM_AT_BEST)
        return true;
    for (size_t j = 0; search->queries[i].aim != AIM_AT_SUM && j < members->count; j++)
        if (front_point(members, j)[0] == point[0] &&
            covers(point, front_point(members, j), members->objectives))
            return true;
    return false;
}

static bool break_tie(struct exact_search *search, size_t i, struct error *error) {
    struct subproblem others = search->queries[i].subproblem;
    for (uint32_t k = 0; k < search->found.objectives; k++) {
        others.weights[k] = others.weights[k] > 0 ? 0 : unit_weight(search, k);
        others.floors[k] = front_point(&search->found, i)[k];
    }
    return solve_into(search, i, &others, &(struct subproblem_answer){0}, error);
}

static void answer_query(void *context, size_t i, size_t end, uint32_t thread) {
    (void)end, (void)thread;
    struct exact_search *search = context;
    struct query *query = &search->queries[i];
    struct error error;
    bool ok = must_stop(search->island->brake) ||
              (solve_into(search, i, &query->subproblem, &query->answer, &error) &&
               (!query->answer.found || !query->answer.proved || !may_be_tied(search, i) ||
                break_tie(search, i, &error)));
    if (!ok && !atomic_exchange(&search->failed, true))
        *search->error = error;
}

static bool admit(struct exact_search *search, size_t i, bool *is_new, struct error *error) {
    struct front *members = &search->members;
    const int64_t *point = front_point(&search->found, i);
    bool *stays;
    if (!NEW_ARRAY(stays, members->count))
        return out_of_memory(error);
    *is_new = true;
    for (size_t j = 0; *is_new && j < members->count; j++) {
        *is_new = !covers(front_point(members, j), point, members->objectives);
        stays[j] = !covers(point, front_point(members, j), members->objectives);
    }
    if (*is_new)
        front_keep(members, stays);
    free(stays);
    bool has_room = members->count < search->island->settings.population;
    search->is_full |= *is_new && !has_room;
    if (!*is_new || !has_room)
        return true;
    struct front newcomer = front_part(&search->found, i, 1);
    return front_append(members, &newcomer, error) &&
           (search->queries[i].aim == AIM_AT_BEST || /* there are no zones yet */
            zones_split(&search->zones, point, search->island->brake, error));
}

static bool learn(struct exact_search *search, size_t i, struct error *error) {
    struct query *query = &search->queries[i];
    bool is_new = false;
    if (query->answer.found && !admit(search, i, &is_new, error))
        return false;
    if (query->aim != AIM_AT_ZONE) {
        search->new_by_sums += is_new;
        return true;
    }
    if (!query->answer.proved)
        return true;
    if (query->answer.found)
        query->subproblem.floors[0] = front_point(&search->found, i)[0] + 1;
    return zones_rule_out(&search->zones, query->subproblem.floors, error);
}

/* Every island has found the same first points, and takes an equal part of their range. */
static int64_t border(const struct exact_search *search, uint32_t island) {
    uint32_t count = search->island->count;
    int64_t low = search->extents.lows[1], high = search->extents.highs[1];
    if (island == 0 || island == count)
        return island == 0 ? INT64_MIN : INT64_MAX;
    return low + (int64_t)((int128)(high - low) * island / count);
}

static bool open_zones(struct exact_search *search, struct error *error) {
    const struct front *members = &search->members;
    uint32_t number = search->island->number;
    search->band = (struct front_band){border(search, number), border(search, number + 1)};
    int64_t floors[MAX_OBJECTIVES];
    memcpy(floors, search->least, sizeof floors);
    floors[1] = max_i64(floors[1], search->band.start);
    bool ok = zones_open(&search->zones, members->objectives, floors, search->band.end, error);
    for (size_t i = 0; ok && i < members->count; i++)
        ok = zones_split(&search->zones, front_point(members, i), search->island->brake, error);
    return ok;
}

static bool run_generation(struct exact_search *search, struct error *error) {
    bool is_first = search->members.count == 0;
    search->found.count = search->new_by_sums = 0;
    search->error = error;
    if (!front_extend(&search->found, search->query_count, error))
        return false;
    team_for(search->island->team, search->query_count, 1, answer_query, search);
    bool ok = !search->failed;
    for (size_t i = 0; ok && i < search->query_count; i++)
        ok = learn(search, i, error);
    if (!ok || search->members.count == 0)
        return ok;
    measure_extents(search);
    return !is_first || open_zones(search, error);
}

static bool try_enumeration(struct exact_search *search, bool *complete, struct error *error) {
    const struct island *island = search->island;
    if (search->has_enumerated ||
        (search->members.count < POINTS_BEFORE_ENUMERATION && !search->zones.lost))
        return true;
    search->has_enumerated = true;
    return enumerate_front(island->problem, island->settings.population, island->brake,
                           &search->members, complete, error);
}

static enum pareto_stop natural_stop(const struct exact_search *search) {
    return search->is_complete                                          ? PARETO_PROOF
           : search->is_cut_short                                       ? PARETO_RUNNING
           : search->is_full                                            ? PARETO_EXHAUSTED
           : search->generation >= search->island->settings.generations ? PARETO_GENERATIONS
                                                                        : PARETO_RUNNING;
}

static bool take_turn(struct exact_search *search, struct error *error) {
    if (!run_generation(search, error))
        return false;
    search->is_complete = search->members.count == 0 && search->queries[0].answer.proved;
    if (!search->is_full && !try_enumeration(search, &search->is_complete, error))
        return false;
    if (must_stop(search->island->brake)) /* the generation may be unfinished, and not repeat */
        search->is_cut_short = true;
    else
        search->generation++;
    return true;
}

static bool advance(void *state, struct front_progress *progress, struct error *error) {
    struct exact_search *search = state;
    bool goes_further = !natural_stop(search); /* a checkpoint may be of a run that has ended */
    if (goes_further &&
        (!plan_queries(search, error) || (search->query_count > 0 && !take_turn(search, error))))
        return false;
    progress->generations = search->generation;
    progress->points = search->members.count;
    progress->thinned = search->is_full;
    progress->stop = natural_stop(search);
    if (goes_further && search->query_count == 0) {
        progress->stop = PARETO_PROOF;
        progress->band = search->band;
    }
    return true;
}

static bool collect(void *state, struct front *front, struct error *error) {
    return front_append(front, &((struct exact_search *)state)->members, error);
}

const struct front_search exact_search = {
    sizeof(struct exact_search), open_search, advance, collect, close_search, .save = save};

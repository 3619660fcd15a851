#include "methods/join/pass.h"

#include "methods/join/forecast.h"
#include "methods/join/matches.h"

static const double WEIGHT_OF_FORECAST = 0.05; /* in seconds of the pass's own record */

static bool plan_pass(struct join *join, const struct cell_grid *grid,
                      struct pass_estimate estimate) {
    struct pass *pass = &join->pass;
    if (isinf(estimate.seconds) || pass->census.splits[estimate.tabled].queries > MOST_QUERIES)
        return false;
    pass->plan = make_plan(&pass->census, estimate.tabled, grid, join->list->wanted);
    pass->plan_number = join->proof->new_plan_number(join->proof->context);
    pass->pool = estimate.pool;
    join->seconds += estimate.build_seconds;
    if (pass->plan)
        pace_begin(&pass->pace, pass->plan, grid);
    return allocated(&join->budget, pass->plan);
}

bool pass_begin(struct join *join, uint32_t place, int64_t to_beat) {
    struct pass *pass = &join->pass;
    struct cell_grid grid;
    pass->place = place;
    pass->to_beat = to_beat;
    pass->next = 0;
    return plan_pass(join, &grid,
                     estimate_plane(join, &pass->census, join->planes.list[place], to_beat, &grid));
}

void pass_resume(struct join *join, uint32_t tabled) {
    struct pass *pass = &join->pass;
    struct cell_grid grid;
    if (allocated(&join->budget, fit_grid(&grid, &pass->census, tabled)) &&
        plan_pass(join, &grid,
                  estimate_split(&join->timing, &pass->census, tabled, grid.query_work,
                                 grid_width(&grid))) &&
        pass->next >= pass->plan->queries.subsets)
        pass_drop(join);
}

void pass_drop(struct join *join) {
    free(join->pass.plan);
    join->pass.plan = NULL;
}

static double probe_seconds(const struct join *join) {
    const struct pass *pass = &join->pass;
    double foretold = seconds_for(&join->timing, pass->pool, 1);
    return (pass->pace.timed_seconds + WEIGHT_OF_FORECAST) /
           (pass->pace.timed_work + WEIGHT_OF_FORECAST / foretold);
}

static double work_left(const struct pass *pass) {
    return work_of(&pass->pace, (struct span){pass->next, pass->plan->queries.subsets});
}

double pass_seconds_left(const struct join *join) {
    return join->pass.plan ? work_left(&join->pass) * probe_seconds(join) : 0;
}

double pass_seconds_foretold(const struct join *join) {
    return seconds_for(&join->timing, join->pass.pool, work_left(&join->pass));
}

static bool solution_of(const struct join *join, struct valued_pair pair,
                        struct solution *solution) {
    const struct census *census = &join->pass.census;
    uint32_t flips[2 * MOST_DEPTH];
    int64_t *counts;
    if (!NEW_ARRAY(counts, join->problem.items))
        return false;
    memcpy(counts, census->plane->base, join->problem.items * sizeof *counts);
    for (uint32_t left = flips_of_pair(join->pass.plan, pair.query, pair.entry, flips); left > 0;
         left--) {
        const struct priced_flip *flip = &census->flips[flips[left - 1]];
        counts[flip->item] += flip->change;
        if (flip->replaced != NO_INDEX)
            counts[flip->replaced] = 0;
    }
    bool ok = join_solution(&join->problem, counts, solution);
    free(counts);
    return ok;
}

/* The order of the pairs is that of their flips, whatever the split. So it settles ties alike on
 * any hardware. Findings may come from a checkpoint, and are checked again. */
static bool list_findings(struct join *join, struct word_list *findings) {
    const struct join_plan *plan = join->pass.plan;
    const struct open_plane *open = join->planes.list[join->pass.place];
    struct valued_pair *pairs = (struct valued_pair *)findings->words;
    size_t count = findings->count / PAIR_WORDS;
    if (count > 0)
        qsort(pairs, count, sizeof *pairs, compare_pairs);
    for (size_t i = 0; i < count; i++) {
        struct solution solution = {0};
        if (pairs[i].query >= plan->queries.subsets || pairs[i].entry >= plan->entries.subsets ||
            !check_pair(plan, &pairs[i], max_i64(join->pass.to_beat, value_to_beat(join, open))))
            continue;
        if (!solution_of(join, pairs[i], &solution) || !tell_found(join->proof, &solution)) {
            solution_free(&solution);
            return false;
        }
        if (!shortlist_offer(join->list, solution,
                             (uint64_t)open->precedence << FIND_BITS | join->finds++))
            return false;
    }
    shortlist_settle(join->list);
    return true;
}

static bool run_round(struct join *join, struct span queries) {
    struct pass *pass = &join->pass;
    struct round round = {.kind = JOIN_QUERIES,
                          .plan_number = pass->plan_number,
                          .plan = {pass->plan, pass->plan->size},
                          .orders = {&pass->to_beat, sizeof pass->to_beat},
                          .pieces = queries};
    struct word_list findings = {0};
    double seconds = 0;
    double work = work_of(&pass->pace, queries);
    set_guesses(&round, pass->pool, work / (double)span_size(queries));
    bool has_run = join->proof->run(join->proof->context, &round, &findings, &seconds);
    join->budget.stopped |= !has_run && (pass->pool != ON_CARDS || must_stop(join->proof->brake));
    bool ok = has_run && !join->budget.stopped &&
              allocated(&join->budget, list_findings(join, &findings));
    word_list_free(&findings);
    if (ok) {
        record_time(&join->timing, pass->pool, work, seconds);
        pass->pace.timed_work += work;
        pass->pace.timed_seconds += seconds;
        join->seconds += seconds;
    }
    return ok;
}

bool pass_advance(struct join *join, double seconds) {
    struct pass *pass = &join->pass;
    struct open_plane *open = join->planes.list[pass->place];
    uint64_t left = pass->plan->queries.subsets - pass->next;
    pass->to_beat = max_i64(pass->to_beat, value_to_beat(join, open));
    if (pass->to_beat >= open->ceiling) {
        pass_drop(join);
        return true;
    }
    double timely = queries_for(&pass->pace, pass->next, seconds / probe_seconds(join));
    uint64_t size =
        pass_seconds_left(join) < 1.5 * seconds ? left : min_u64((uint64_t)fmax(timely, 1), left);
    if (!run_round(join, (struct span){pass->next, pass->next + size})) {
        if (is_interrupted(&join->budget))
            return false;
        pass_drop(join); /* its cards are gone, and threads need another split */
        return true;
    }
    pass->next += size;
    join->queries += size;
    if (size == left) {
        open->ceiling = min_i64(open->ceiling, max_i64(pass->to_beat, value_to_beat(join, open)));
        pass_drop(join);
    }
    return true;
}

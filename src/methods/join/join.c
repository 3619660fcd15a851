/* A pass's cost rises steeply with its budget. So the join asks for values near the bound first,
 * and comes down by levels, each a few times as costly as all before it. Every level lowers the
 * bound, and one that finds a solution spares the rest. */
#include "methods/join/join.h"

#include "methods/join/forecast.h"
#include "methods/join/pass.h"
#include "presolve/program.h"

/* In seconds, and in multiples of the time that the join has had so far. */
static const double FIRST_LEVEL = 0.01, LEVEL_GROWTH = 3;
static const double FIRST_FINISH = 0.05, FINISH_GROWTH = 16; /* it skips the levels within this */
static const double FIRST_BUILD = 0.1, BUILD_GROWTH = 10;
static const double SHORTEST_ROUND = 0.02, LONGEST_ROUND = 1, ROUND_GROWTH = 0.25;

static const double WORTH_WAITING = 1, LONGEST_WAIT = 1.5, LONGEST_WAIT_TO_RESUME = 15,
                    PAUSE = 0.002;
static const double RESTART_GAIN = 1.3;
static const double LONGEST_FIRST_LEVEL = 1e5; /* nominal seconds */

/* What the last forecast was made for. */
struct last_forecast {
    double seconds, made_at;
    int64_t to_beat;
    uint32_t cards;
    uint64_t plan_number;
};

struct join *join_open(const struct model *model, struct shortlist *list, const struct proof *proof,
                       const char **obstacle) {
    struct join *join = calloc(1, sizeof *join);
    bool failed = !join;
    *obstacle = join ? join_problem_open(&join->problem, model, &failed) : NULL;
    if (failed || *obstacle) {
        join_close(join);
        return NULL;
    }
    join->proof = proof;
    join->list = list;
    join->budget = (struct budget){.limit = INT64_MAX, .brake = proof->brake};
    join->known = INFEASIBLE_BOUND;
    join->level = INT64_MAX;
    return join;
}

void join_close(struct join *join) {
    if (!join)
        return;
    pass_drop(join);
    planes_close(&join->planes);
    join_problem_close(&join->problem);
    free(join);
}

bool is_join_state(struct word_cursor saved) {
    return next_word(&saved) == JOIN_STATE;
}

static bool open_planes(struct join *join) {
    return join->planes.count > 0 || planes_open(&join->planes, &join->problem, &join->budget);
}

/* The plane with the highest bound among those that are not yet done down to the level. */
static uint32_t next_plane(const struct join *join, int64_t level) {
    uint32_t best = NO_INDEX;
    for (uint32_t place = 0; place < join->planes.count; place++) {
        const struct open_plane *open = join->planes.list[place];
        if (open->ceiling > max_i64(level, value_to_beat(join, open)) &&
            (best == NO_INDEX ||
             plane_bound(&open->plane) > plane_bound(&join->planes.list[best]->plane)))
            best = place;
    }
    return best;
}

static int64_t highest_ceiling(const struct join *join) {
    int64_t highest = INFEASIBLE_BOUND;
    for (uint32_t place = 0; place < join->planes.count; place++)
        highest = max_i64(highest, join->planes.list[place]->ceiling);
    return highest;
}

size_t join_setup_bytes(const struct join *join) {
    size_t weights = (size_t)join->problem.items * join->problem.rows;
    return weights *
           (sizeof(int64_t) + 3 * sizeof(struct entry)); /* listed, by row and by column */
}

uint32_t join_rows(const struct join *join) {
    return join->problem.rows - FIRST_RESOURCE;
}

double join_mean_quantity(const struct join *join) {
    double sum = 0;
    for (uint32_t item = 0; item < join->problem.items; item++)
        sum += (double)join->problem.ranges[item];
    return sum / max_u32(join->problem.items, 1);
}

double join_evenness(struct join *join) {
    const struct join_problem *problem = &join->problem;
    if (!open_planes(join) || join->planes.count == 0)
        return 0;
    const double *prices = join->planes.list[0]->plane.suggested;
    double sum = 0, charges = 0;
    for (uint32_t row = FIRST_RESOURCE; row < problem->rows; row++) {
        double sizes = 0, squares = 0, charge = fabs(prices[row]) * problem->sizes[row];
        for (uint32_t item = 0; item < problem->items; item++) {
            double size = fabs((double)item_weights(problem, item)[row]);
            sizes += size;
            squares += size * size;
        }
        sum += charge > 0 ? charge * sizes * sizes / squares / problem->items : 0;
        charges += charge;
    }
    return charges > 0 ? sum / charges : 0;
}

double join_seconds_for_best(struct join *join, double enough) {
    int64_t best = join->list->count > 0 ? join->list->entries->solution.value : INFEASIBLE_BOUND;
    return open_planes(join) ? nominal_seconds(join, best, enough) : (double)INFINITY;
}

bool join_takes_at_most(struct join *join, double seconds) {
    return open_planes(join) && nominal_seconds(join, INFEASIBLE_BOUND, seconds) <= seconds;
}

bool join_can_begin(struct join *join) {
    return open_planes(join) && nominal_seconds(join, highest_ceiling(join) - 1,
                                                LONGEST_FIRST_LEVEL) <= LONGEST_FIRST_LEVEL;
}

static void look_around(struct join *join) {
    const struct proof *proof = join->proof;
    join->known = max_i64(join->known, proof->known(proof->context));
    join->timing.hardware = proof->hardware(proof->context);
    join->timing.longest_build = FIRST_BUILD + BUILD_GROWTH * join->seconds;
}

/* A better solution, more hardware or more patience can make a new pass shorter than the old one's
 * rest. */
static void reconsider_pass(struct join *join) {
    struct pass *pass = &join->pass;
    struct open_plane *open = join->planes.list[pass->place];
    int64_t to_beat = max_i64(pass->to_beat, value_to_beat(join, open));
    struct cell_grid grid;
    if (to_beat < open->ceiling && pass_seconds_left(join) > SHORTEST_ROUND &&
        RESTART_GAIN * estimate_plane(join, &join->census, open, to_beat, &grid).seconds <
            pass_seconds_foretold(join))
        pass_drop(join);
}

static void update_forecast(struct join *join, struct last_forecast *last) {
    struct last_forecast now = {
        last->seconds, join->seconds, value_to_beat(join, join->planes.list[0]),
        join->timing.hardware.cards, join->pass.plan ? join->pass.plan_number : 0};
    bool has_news =
        now.to_beat != last->to_beat || now.cards != last->cards || now.made_at > 2 * last->made_at;
    if (has_news && join->pass.plan)
        reconsider_pass(join);
    bool is_near = last->seconds < 100 * FINISH_GROWTH * (FIRST_FINISH + join->seconds);
    if (!has_news && !(is_near && now.plan_number != last->plan_number))
        return;
    now.seconds = seconds_to_finish(join);
    *last = now;
}

static void report(const struct join *join, double seconds_left) {
    const struct proof *proof = join->proof;
    proof->bounded(proof->context, highest_ceiling(join));
    proof->progressed(
        proof->context,
        (struct proof_progress){
            .method = "join",
            .done = seconds_left > 0 ? join->seconds / (join->seconds + seconds_left) : 1,
            .seconds_left = seconds_left,
            .counted = true,
            .uses_cards = true,
            .queries = join->queries});
}

/* Threads would hardly have begun what a card that is starting will do at once. */
static bool awaits_cards(struct join *join, double seconds_at_stake, double longest) {
    if (!join->timing.hardware.cards_may_come || seconds_at_stake < WORTH_WAITING ||
        clock_seconds() > join->start + longest)
        return false;
    sleep_for(PAUSE);
    return true;
}

/* False if there is no pass that could be run. */
static bool begin_next_pass(struct join *join, double seconds_left) {
    if (seconds_left <= FIRST_FINISH + FINISH_GROWTH * join->seconds)
        join->level = INFEASIBLE_BOUND;
    else if (next_plane(join, join->level) == NO_INDEX)
        join->level = level_within(
            join, FIRST_LEVEL + fmin(LEVEL_GROWTH * join->seconds, seconds_left / FINISH_GROWTH));
    uint32_t place = next_plane(join, join->level);
    if (place == NO_INDEX)
        return true; /* splitting its planes has lowered their bounds */
    int64_t to_beat = max_i64(join->level, value_to_beat(join, join->planes.list[place]));
    return planes_narrow(&join->planes, place, to_beat) &&
           (join->planes.list[place]->ceiling <= to_beat || pass_begin(join, place, to_beat));
}

/* The saved split may suit only a card, which may start only when it hears of the proof. */
static void resume_pass(struct join *join, uint32_t tabled) {
    if (join->seconds >= WORTH_WAITING)
        report(join, INFINITY);
    do
        look_around(join);
    while (!must_stop(join->proof->brake) &&
           awaits_cards(join, join->seconds, LONGEST_WAIT_TO_RESUME));
    pass_resume(join, tabled);
}

static bool begin(struct join *join) {
    uint32_t tabled = NO_INDEX;
    if ((join->planes.count > 0 || !read_join(join, join->proof->saved, &tabled)) &&
        !open_planes(join))
        return false;
    for (size_t i = 0; i < join->list->count; i++)
        allocated(&join->budget, tell_found(join->proof, &join->list->entries[i].solution));
    if (tabled != NO_INDEX)
        resume_pass(join, tabled);
    return true;
}

static bool run_passes(struct join *join) {
    struct last_forecast forecast = {.seconds = INFINITY, .made_at = -1};
    for (look_around(join); next_plane(join, INFEASIBLE_BOUND) != NO_INDEX; look_around(join)) {
        update_forecast(join, &forecast);
        double left = forecast.seconds + pass_seconds_left(join);
        if (is_interrupted(&join->budget) || (join->budget.stopped = must_stop(join->proof->brake)))
            return false;
        report(join, left);
        if (awaits_cards(join, left, LONGEST_WAIT))
            continue;
        if (!join->pass.plan && !begin_next_pass(join, left))
            return false;
        join->proof->may_save(join->proof->context, write_join, join);
        if (join->pass.plan &&
            !pass_advance(join, fmin(SHORTEST_ROUND + ROUND_GROWTH * join->seconds, LONGEST_ROUND)))
            return false;
    }
    report(join, 0);
    return true;
}

enum proof_end join_prove(struct join *join) {
    join->start = clock_seconds();
    join->budget.stopped |= must_stop(join->proof->brake); /* the list may have been cut short */
    if (begin(join) && !is_interrupted(&join->budget) && run_passes(join))
        return PROOF_COMPLETE;
    if (join->budget.out_of_memory)
        return PROOF_OUT_OF_MEMORY;
    return join->budget.stopped ? PROOF_STOPPED : PROOF_GAVE_UP;
}

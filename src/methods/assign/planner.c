#include "methods/assign/planner.h"

#include "methods/assign/structure.h"

/* An iteration has turns for so many sweeps over all the knapsacks, and fewer if it has few jobs.
 */
enum { SWEEPS = 1600, SWEEPS_PER_JOB = 24, MOST_TURNS = 64000, FEWEST_SWEEPS = 200 };

static const double TURN_SECONDS = 3e-7, SECONDS_PER_JOB = 3e-10;

struct assign_planner {
    struct population_draft *draft;
    struct assign_structure structure;
    struct assign_plan *plan;
    struct assign_arrays arrays;
    uint32_t width;
    uint32_t *items; /* by choice and job, or NO_INDEX */
};

/* All sets of one or two candidates, and sets of three among the first few to fill the room. */
static void list_sets(struct candidate_set *sets, uint8_t *counts, uint32_t room, uint32_t first,
                      uint32_t candidates) {
    uint32_t count = 0, spare = room - 1 - candidates * (candidates + 1) / 2;
    for (uint32_t members = 0, used = 0; members < 1U << candidates; members++) {
        int size = __builtin_popcount(members);
        if (size > SET_SIZE || (size == SET_SIZE && spare == 0))
            continue;
        spare -= size == SET_SIZE;
        for (uint32_t rest = members, at = 0; at < SET_SIZE; at++, rest &= rest - 1)
            sets[count].places[at] = (uint8_t)(rest ? first + lowest_bit(rest) : NO_CANDIDATE);
        used += members >> used;
        counts[used] = (uint8_t)++count;
    }
}

/* Of the items that use no knapsack, a job needs only its best. False if it has two in one
 * knapsack. */
static bool place_items(const struct assign_planner *planner) {
    const struct assign_structure *structure = &planner->structure;
    const struct program *program = planner->draft->program;
    memset(planner->items, 0xff,
           (size_t)(structure->knapsacks + 1) * planner->width * sizeof *planner->items);
    for (uint32_t item = 0; item < program->size.items; item++) {
        uint32_t job = structure->job_of[item], choice = structure->choice_of[item];
        size_t at = (size_t)choice * planner->width + job;
        bool is_first =
            planner->items[at] == NO_INDEX && (choice != NOWHERE || structure->is_due[job]);
        if (choice != NOWHERE && !is_first)
            return false;
        if (is_first || program->values[item] > planner->arrays.values[at]) {
            planner->items[at] = item;
            planner->arrays.values[at] = program->values[item];
        }
    }
    return true;
}

static void set_loads(const struct assign_planner *planner) {
    const struct assign_structure *structure = &planner->structure;
    for (uint32_t choice = 1; choice <= structure->knapsacks; choice++)
        for (uint32_t row = 0; row < structure->rows[choice].count; row++) {
            struct capacity capacity = structure->rows[choice].capacities[row];
            size_t at = (size_t)choice * planner->plan->rows + row;
            planner->arrays.limits[at] = capacity.limit;
            planner->arrays.room_prices[at] =
                (float)capacity_price(capacity, planner->draft->guide->prices);
            FOR_ROW (entry, planner->draft->program, capacity.row)
                planner->arrays.loads[at * planner->width + structure->job_of[entry->index]] =
                    capacity_load(capacity, entry->coefficient);
        }
}

static double room_cost(const struct assign_planner *planner, uint32_t choice, uint32_t job) {
    double cost = 0;
    for (size_t row = 0, at = (size_t)choice * planner->plan->rows; row < planner->plan->rows;
         row++)
        cost += (double)planner->arrays.room_prices[at + row] *
                planner->arrays.loads[(at + row) * planner->width + job];
    return cost;
}

static bool has_choice(const struct assign_planner *planner, uint32_t choice, uint32_t job) {
    return job < planner->structure.jobs &&
           (planner->items[choice * planner->width + job] != NO_INDEX ||
            (choice == NOWHERE && !planner->structure.is_due[job]));
}

static double worth_of(const struct assign_planner *planner, uint32_t choice, uint32_t job) {
    return has_choice(planner, choice, job)
               ? (double)planner->arrays.values[choice * planner->width + job] -
                     room_cost(planner, choice, job)
               : -(double)INFINITY;
}

struct best_choices {
    uint32_t choice;
    double worth, second;
};

static struct best_choices best_choices(const struct assign_planner *planner, uint32_t job) {
    struct best_choices best = {NOWHERE, -INFINITY, -INFINITY};
    for (uint32_t choice = 0; choice <= planner->structure.knapsacks; choice++) {
        double worth = worth_of(planner, choice, job);
        if (worth > best.worth)
            best = (struct best_choices){choice, worth, best.worth};
        else
            best.second = fmax(best.second, worth);
    }
    return best;
}

/* What the room of a job's best choice costs on average. Where room is cheap, the gaps between
 * its choices stand in for that. */
static double unit_of_worth(const struct assign_planner *planner) {
    double costs = 0, gaps = 0;
    for (uint32_t job = 0; job < planner->structure.jobs; job++) {
        struct best_choices best = best_choices(planner, job);
        costs += room_cost(planner, best.choice, job);
        gaps += isfinite(best.second) ? best.worth - best.second : 0;
    }
    return fmax(fmax(costs, gaps / 16) / planner->structure.jobs, 1);
}

/* A job's worths count from its best, as floats would lose their differences beside a large value.
 * Its price begins halfway between its best two. */
static void set_worths(const struct assign_planner *planner) {
    const struct assign_arrays *arrays = &planner->arrays;
    const double unit = unit_of_worth(planner), farthest = 0x1p10;
    for (uint32_t job = 0; job < planner->width; job++) {
        struct best_choices best = best_choices(planner, job);
        for (uint32_t choice = 0; choice <= planner->structure.knapsacks; choice++)
            arrays->worths[choice * planner->width + job] =
                has_choice(planner, choice, job)
                    ? (float)((worth_of(planner, choice, job) - best.worth) / unit)
                    : BARRED_WORTH;
        if (job < planner->structure.jobs)
            arrays->job_prices[job] = (float)fmax((best.second - best.worth) / unit / 2, -farthest);
    }
    for (size_t at = 0; at < (size_t)(planner->structure.knapsacks + 1) * planner->plan->rows; at++)
        arrays->room_prices[at] /= (float)unit;
}

static bool make_decisions(const struct assign_planner *planner) {
    const struct assign_structure *structure = &planner->structure;
    struct decisions *decisions = &planner->draft->decisions;
    bool ok = decisions_open(decisions, planner->draft->program->size.items, structure->jobs);
    for (uint32_t job = 0; ok && job < structure->jobs; job++) {
        for (uint32_t choice = 0; ok && choice <= structure->knapsacks; choice++) {
            struct entry count = {1, planner->items[choice * planner->width + job]};
            ok = add_option(decisions, &count, count.index != NO_INDEX);
        }
        end_decision(decisions);
    }
    return allocated(planner->draft->budget, ok);
}

static bool open_plan(struct assign_planner *planner) {
    struct population_draft *draft = planner->draft;
    struct assign_structure *structure = &planner->structure;
    uint32_t rows = 1, knapsacks = structure->knapsacks;
    for (uint32_t choice = 1; choice <= knapsacks; choice++)
        rows = max_u32(rows, structure->rows[choice].count);
    uint32_t sweeps = min_u32(min_u32(SWEEPS, SWEEPS_PER_JOB * structure->jobs),
                              max_u32(MOST_TURNS / max_u32(knapsacks, 1), FEWEST_SWEEPS));
    struct assign_plan head = {.head.decisions = structure->jobs,
                               .knapsacks = knapsacks,
                               .rows = rows > 2 ? KNAPSACK_ROWS : rows,
                               .turns = sweeps * knapsacks,
                               .constant = draft->program->constant};
    head.head.scratch_size = (uint32_t)assign_scratch(&head, NULL).size;
    list_sets(head.drop_sets, head.drop_set_counts, DROP_SETS, 0, DROPPABLE);
    list_sets(head.add_sets, head.add_set_counts, ADD_SETS, DROPPABLE, ADDABLE);
    planner->width = whole_vectors(structure->jobs);
    draft->iteration_seconds = head.turns * (TURN_SECONDS + SECONDS_PER_JOB * planner->width);
    if (!(planner->plan = new_plan(draft, &head, sizeof head, assign_arrays(&head, NULL).size)))
        return false;
    planner->arrays = assign_arrays(planner->plan, planner->plan);
    return allocated(draft->budget, NEW_IN(&structure->arena, planner->items,
                                           (size_t)(knapsacks + 1) * planner->width));
}

bool assign_make_plan(struct population_draft *draft) {
    struct assign_planner planner = {.draft = draft};
    bool ok = draft->guide &&
              find_assign_structure(&planner.structure, draft->program, draft->budget) &&
              open_plan(&planner) && place_items(&planner) && make_decisions(&planner);
    if (ok) {
        set_loads(&planner);
        set_worths(&planner);
    }
    arena_free(&planner.structure.arena);
    return ok;
}

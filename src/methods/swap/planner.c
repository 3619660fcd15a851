#include "methods/swap/planner.h"

#include "core/arena.h"
#include "methods/swap/options.h"
#include "methods/swap/plan.h"
#include "presolve/capacity.h"

enum { MOST_ITEMS = 100000 };

/* An iteration makes so many moves for each option, up to the most. */
enum { MOVES_PER_OPTION = 4, MOST_MOVES = 448 };

static const double MOVE_SECONDS = 8e-7, SECONDS_PER_ROW = 3e-8;

struct swap_planner {
    struct population_draft *draft;
    uint32_t options, rows;
    struct capacity capacities[MOST_SWAP_ROWS + 2];
    uint32_t *places; /* by row of the programme: among the resources, or NO_INDEX */
    uint32_t resources;
    int64_t *totals; /* by option and resource */
    int64_t *counts; /* with each decision at its first option */
    float losses[MOST_OPTIONS];
    struct swap_plan *plan;
    struct swap_arrays arrays;
    struct arena arena;
};

static bool number_resources(struct swap_planner *planner) {
    const struct program *program = planner->draft->program;
    if (!allocated(planner->draft->budget,
                   NEW_IN(&planner->arena, planner->places, program->size.rows)))
        return false;
    for (uint32_t row = 0; row < program->size.rows; row++)
        planner->places[row] = is_resource(program, row) ? planner->resources++ : NO_INDEX;
    return planner->resources > 0 && planner->resources <= MOST_SWAP_ROWS;
}

static int64_t *total_of(const struct swap_planner *planner, uint32_t option, uint32_t row) {
    return &planner->totals[(size_t)option * planner->resources + planner->places[row]];
}

static bool add_up_options(struct swap_planner *planner) {
    const struct decisions *decisions = &planner->draft->decisions;
    const struct program *program = planner->draft->program;
    uint16_t *firsts;
    planner->options = (uint32_t)decisions->options.count;
    if (!allocated(planner->draft->budget,
                   NEW_IN(&planner->arena, planner->totals,
                          (size_t)planner->options * planner->resources) &&
                       NEW_IN(&planner->arena, planner->counts, program->size.items) &&
                       NEW_IN(&planner->arena, firsts, decisions->count)))
        return false;
    counts_of_choices(decisions, firsts, planner->counts);
    for (uint32_t option = 0; option < planner->options; option++)
        FOR_OPTION (count, &decisions->options, option)
            FOR_COLUMN (entry, program, count->index)
                if (planner->places[entry->index] != NO_INDEX)
                    *total_of(planner, option, entry->index) +=
                        entry->coefficient * count->coefficient;
    return decisions->count > 1;
}

/* Leaves out the limits that no choice can break. */
static bool add_capacities(struct swap_planner *planner, uint32_t row) {
    const struct decisions *decisions = &planner->draft->decisions;
    const struct program *program = planner->draft->program;
    int64_t rise = 0, fall = 0, used = row_total(program, row, planner->counts);
    for (const uint32_t *start = decisions->starts; start < decisions->starts + decisions->count;
         start++) {
        int64_t most = 0, least = 0;
        for (uint32_t option = start[0]; option < start[1]; option++) {
            int64_t change = *total_of(planner, option, row) - *total_of(planner, start[0], row);
            most = max_i64(most, change);
            least = min_i64(least, change);
        }
        rise += most;
        fall -= least;
    }
    struct capacity both[2];
    for (uint32_t i = 0, count = capacities_of_row(program, row, used, rise + fall, both);
         i < count; i++) {
        if (capacity_load(both[i], both[i].sign > 0 ? rise : -fall) > both[i].limit)
            planner->capacities[planner->rows++] = both[i];
        if (!can_be_met(program, both[i]))
            return false;
    }
    return planner->rows <= MOST_SWAP_ROWS;
}

static int64_t value_of_option(const struct population_draft *draft, uint32_t option) {
    int64_t value = 0;
    FOR_OPTION (count, &draft->decisions.options, option)
        value += draft->program->values[count->index] * count->coefficient;
    return value;
}

static void set_options(const struct swap_planner *planner) {
    const struct decisions *decisions = &planner->draft->decisions;
    const struct swap_arrays *arrays = &planner->arrays;
    for (uint32_t decision = 0; decision < decisions->count; decision++) {
        uint32_t first = arrays->firsts[decision] = (uint16_t)decisions->starts[decision];
        for (uint32_t option = first; option < decisions->starts[decision + 1]; option++) {
            arrays->decisions[option] = (uint16_t)decision;
            arrays->values[option] =
                value_of_option(planner->draft, option) - value_of_option(planner->draft, first);
            arrays->losses[option] = planner->losses[option];
            for (uint32_t row = 0; row < planner->rows; row++) {
                struct capacity capacity = planner->capacities[row];
                arrays->loads[option * planner->rows + row] =
                    capacity_load(capacity, *total_of(planner, option, capacity.row) -
                                                *total_of(planner, first, capacity.row));
            }
        }
    }
}

/* The root of the mean square of the loads that are not 0. */
static double typical_load(const struct swap_planner *planner, uint32_t row) {
    double squares = 1, count = 1;
    for (uint32_t option = 0; option < planner->options; option++) {
        double load = planner->arrays.loads[option * planner->rows + row];
        squares += load * load;
        count += load != 0;
    }
    return sqrt(squares / count);
}

/* An overload costs its row's price, and as much again as that of a typical row. */
static void set_rows(const struct swap_planner *planner) {
    const struct guide *guide = planner->draft->guide;
    const struct swap_arrays *arrays = &planner->arrays;
    double worth = 0;
    for (uint32_t row = 0; row < planner->rows; row++)
        worth +=
            capacity_price(planner->capacities[row], guide->prices) * typical_load(planner, row);
    worth = fmax(worth, guide->typical_value / 64) / planner->rows;
    planner->plan->overload_scale = (float)(0x1p10 / worth);
    for (uint32_t row = 0; row < planner->rows; row++) {
        struct capacity capacity = planner->capacities[row];
        double cost = capacity_price(capacity, guide->prices) + worth / typical_load(planner, row);
        arrays->limits[row] = capacity.limit;
        arrays->costs[row] = (float)cost;
        for (uint32_t option = 0; option < planner->options; option++)
            arrays->weights[option] += (float)ldexp(
                cost * fabs((double)*total_of(planner, option, capacity.row)), -capacity.shift);
    }
}

static bool fill_plan(struct swap_planner *planner) {
    struct population_draft *draft = planner->draft;
    struct swap_plan head = {.head.decisions = draft->decisions.count,
                             .options = planner->options,
                             .rows = planner->rows,
                             .moves = min_u32(MOVES_PER_OPTION * planner->options, MOST_MOVES),
                             .constant = program_value(draft->program, planner->counts)};
    head.head.scratch_size = (uint32_t)swap_scratch(&head, NULL).size;
    if (!(planner->plan = new_plan(draft, &head, sizeof head, swap_arrays(&head, NULL).size)))
        return false;
    planner->arrays = swap_arrays(planner->plan, planner->plan);
    set_options(planner);
    set_rows(planner);
    draft->iteration_seconds = head.moves * (MOVE_SECONDS + SECONDS_PER_ROW * head.rows);
    return true;
}

/* Rough prices would fix the wrong parts, so it needs the relaxation's optimum. */
bool swap_make_plan(struct population_draft *draft) {
    const struct program *program = draft->program;
    struct swap_planner planner = {.draft = draft};
    bool ok = draft->guide && draft->guide->is_optimal && program->size.items <= MOST_ITEMS &&
              number_resources(&planner) &&
              find_options(&draft->decisions, planner.losses, draft->guide, draft->budget) &&
              add_up_options(&planner);
    for (uint32_t row = 0; ok && row < program->size.rows; row++)
        ok = planner.places[row] == NO_INDEX || add_capacities(&planner, row);
    ok = ok && planner.rows > 0 && fill_plan(&planner);
    arena_free(&planner.arena);
    return ok;
}

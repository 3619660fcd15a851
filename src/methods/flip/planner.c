#include "methods/flip/planner.h"

#include "methods/flip/structure.h"

enum { MOST_PAIRS = 1 << 23, GAIN_BITS = 29 };

/* An iteration makes so many moves for each item, up to so many more than there are items. */
enum { MOVES_PER_ITEM = 10, FURTHER_MOVES = 800 };

static const double MOVE_SECONDS = 2e-7, SECONDS_PER_ITEM = 1e-9;

struct flip_planner {
    struct population_draft *draft;
    struct flip_structure structure;
    struct flip_plan *plan;
    struct flip_arrays arrays;
};

static void copy_links(struct links copy, struct links links, uint32_t lists) {
    memcpy(copy.starts, links.starts, (lists + 1) * sizeof *links.starts);
    memcpy(copy.ends, links.ends, links.starts[lists] * sizeof *links.ends);
}

/* From the size of each list to its end. The lists are then filled from the back. */
static void sum_sizes(struct links links, uint32_t lists) {
    for (uint32_t list = 0; list < lists; list++)
        links.starts[list + 1] += links.starts[list];
}

static void list_users(const struct flip_planner *planner) {
    const struct links needs = planner->arrays.needs, users = planner->arrays.users;
    for (uint32_t link = 0; link < planner->plan->element_links; link++)
        users.starts[needs.ends[link]]++;
    sum_sizes(users, planner->plan->elements);
    for (uint32_t item = 0; item < planner->structure.items; item++)
        for (uint32_t link = needs.starts[item]; link < needs.starts[item + 1]; link++)
            users.ends[--users.starts[needs.ends[link]]] = (uint16_t)item;
}

static void list_pairs(const struct flip_planner *planner) {
    const struct pairs pairs = planner->draft->pairs;
    const struct links links = planner->arrays.pairs;
    const uint32_t *numbers = planner->structure.numbers;
    for (size_t i = 0; i < pairs.count; i++) {
        links.starts[numbers[pairs.at[i].first]]++;
        links.starts[numbers[pairs.at[i].second]]++;
    }
    sum_sizes(links, planner->structure.items);
    for (size_t i = pairs.count; i-- > 0;) {
        uint32_t ends[] = {numbers[pairs.at[i].first], numbers[pairs.at[i].second]};
        for (int side = 0; side < 2; side++) {
            uint32_t link = --links.starts[ends[side]];
            links.ends[link] = (uint16_t)ends[!side];
            planner->arrays.pair_values[link] = pairs.at[i].value;
        }
    }
}

/* The most that an item's flip can change the value. */
static int64_t reach_of(const struct flip_planner *planner, uint32_t item) {
    const struct flip_arrays *arrays = &planner->arrays;
    int64_t reach = llabs(arrays->values[item]);
    for (uint32_t link = arrays->pairs.starts[item]; link < arrays->pairs.starts[item + 1]; link++)
        reach += llabs(arrays->pair_values[link]);
    for (uint32_t link = arrays->needs.starts[item]; link < arrays->needs.starts[item + 1]; link++)
        reach += llabs(arrays->values[planner->structure.items + arrays->needs.ends[link]]);
    for (uint32_t link = arrays->conflicts.starts[item]; link < arrays->conflicts.starts[item + 1];
         link++)
        reach += llabs(arrays->values[arrays->conflicts.ends[link]]);
    return reach;
}

/* Returns the sum of their sizes. */
static double set_gains(const struct flip_planner *planner) {
    const struct flip_structure *structure = &planner->structure;
    const struct flip_arrays *arrays = &planner->arrays;
    uint32_t all = structure->items + structure->elements;
    int64_t reach = 0;
    double total = 1;
    for (uint32_t number = 0; number < all; number++)
        arrays->values[number] = planner->draft->program->values[structure->origins[number]];
    for (uint32_t item = 0; item < structure->items; item++)
        reach = max_i64(reach, reach_of(planner, item));
    int shift = shift_within(reach, GAIN_BITS);
    for (uint32_t number = 0; number < all; number++)
        total += abs(arrays->amounts[number] = (int32_t)(arrays->values[number] >> shift));
    for (uint32_t link = 0; link < planner->plan->pair_links; link++)
        total +=
            abs(arrays->pair_gains[link] = (int32_t)(arrays->pair_values[link] >> shift)) / 2.0;
    return total;
}

static void set_loads(const struct flip_planner *planner, double gains) {
    const struct flip_structure *structure = &planner->structure;
    struct flip_plan *plan = planner->plan;
    plan->alternates = plan->elements > 0 && structure->capacity_count > 0;
    for (uint32_t row = 0; row < FLIP_ROWS; row++)
        plan->prices[row] = 1;
    for (uint32_t row = 0; row < structure->capacity_count; row++) {
        struct capacity capacity = structure->capacities[row];
        int32_t *loads =
            planner->arrays.amounts + (FIRST_LOAD + row) * (structure->items + structure->elements);
        double total = 1;
        FOR_ROW (entry, planner->draft->program, capacity.row) {
            int32_t load = capacity_load(capacity, entry->coefficient);
            loads[structure->numbers[entry->index]] = load;
            total += abs(load);
            plan->alternates &= load >= 0;
        }
        plan->limits[row] = capacity.limit;
        plan->prices[row] = (float)(gains / total / structure->capacity_count);
    }
}

/* To take an item is to take its elements too. */
static bool make_decisions(const struct flip_planner *planner) {
    const struct flip_structure *structure = &planner->structure;
    const struct links needs = structure->needs;
    struct decisions *decisions = &planner->draft->decisions;
    struct entry *counts = NULL;
    bool ok = decisions_open(decisions, planner->draft->program->size.items, structure->items) &&
              NEW_ARRAY(counts, structure->elements + 1);
    for (uint32_t item = 0; ok && item < structure->items; item++) {
        size_t size = 0;
        counts[size++] = (struct entry){1, structure->origins[item]};
        for (uint32_t link = needs.starts[item]; link < needs.starts[item + 1]; link++)
            counts[size++] =
                (struct entry){1, structure->origins[structure->items + needs.ends[link]]};
        ok = add_option(decisions, NULL, 0) && add_option(decisions, counts, size);
        end_decision(decisions);
    }
    free(counts);
    return allocated(planner->draft->budget, ok);
}

static bool fill_plan(struct flip_planner *planner) {
    struct population_draft *draft = planner->draft;
    const struct flip_structure *structure = &planner->structure;
    uint32_t items = structure->items;
    struct flip_plan head = {.head.decisions = items,
                             .elements = structure->elements,
                             .rows = structure->capacity_count > 1 ? FLIP_ROWS : 1,
                             .conflict_links = structure->conflicts.starts[items],
                             .pair_links = 2 * (uint32_t)draft->pairs.count,
                             .element_links = structure->needs.starts[items],
                             .moves = min_u32(MOVES_PER_ITEM * items, FURTHER_MOVES + items),
                             .constant = draft->program->constant};
    head.head.scratch_size = (uint32_t)flip_scratch(&head, NULL).size;
    if (!(planner->plan = new_plan(draft, &head, sizeof head, flip_arrays(&head, NULL).size)))
        return false;
    planner->arrays = flip_arrays(planner->plan, planner->plan);
    copy_links(planner->arrays.conflicts, structure->conflicts, items);
    copy_links(planner->arrays.needs, structure->needs, items);
    list_users(planner);
    list_pairs(planner);
    set_loads(planner, set_gains(planner));
    draft->iteration_seconds = head.moves * (MOVE_SECONDS + SECONDS_PER_ITEM * items);
    return true;
}

bool flip_make_plan(struct population_draft *draft) {
    struct flip_planner planner = {.draft = draft};
    bool ok =
        draft->pairs.count <= MOST_PAIRS &&
        find_flip_structure(&planner.structure, draft->program, draft->pairs, draft->budget) &&
        fill_plan(&planner) && make_decisions(&planner);
    arena_free(&planner.structure.arena);
    return ok;
}

#include "io/family/layouts.h"

struct item_group {
    const char **number; /* in Khan's layout */
    const char **items;  /* for each, a value and then the weights */
    uint32_t first, size;
};

static void state_mmkp(struct family_draft *draft, const struct item_group *groups, uint32_t count,
                       const char **capacities, uint32_t resources) {
    size_t width = (size_t)resources + 1;
    for (uint32_t g = 0; g < count; g++) {
        if (groups[g].number)
            family_expect(draft, *groups[g].number, "group number",
                          g + (peek_count(*groups->number) != 0));
        for (uint32_t i = 0; i < groups[g].size; i++) {
            family_name(draft, "group %u, item %u", g + 1, i + 1);
            family_value(draft, groups[g].first + i, groups[g].items[i * width]);
        }
    }
    family_capacities(draft, capacities, resources);
    for (uint32_t row = 0; row < resources; row++) {
        for (uint32_t g = 0; g < count; g++)
            for (uint32_t i = 0; i < groups[g].size; i++)
                family_weight(draft, groups[g].first + i, groups[g].items[i * width + 1 + row]);
        FAMILY_ROW(draft, NULL, capacities[row], "resource %u", row + 1);
    }
    for (uint32_t g = 0; g < count; g++) {
        family_ones(draft, groups[g].first, groups[g].size);
        FAMILY_ROW(draft, "1", "1", "one item of group %u", g + 1);
    }
}

/* Khan's header has the size of all groups. Otherwise each group starts with its own. */
void take_mmkp(struct family_draft *draft) {
    struct number_walk *walk = &draft->walk;
    bool is_khans = line_fields(walk->at) != 2;
    uint32_t count = walk_count(walk, "group count", 1), items = 0;
    uint32_t size = is_khans ? walk_count(walk, "group size", 1) : 0;
    uint32_t resources = walk_count(walk, "resource count", 1);
    const char **capacities = walk_list(walk, resources, "capacities");
    struct item_group *groups = NULL;
    if (walk->arena)
        FAMILY_TRY(draft, NEW_IN(walk->arena, groups, count) || out_of_memory(walk->error));
    for (uint32_t g = 0; g < count && !walk->failed; g++) {
        struct item_group group = {.first = items};
        group.number = is_khans ? walk_list(walk, 1, "group number") : NULL;
        group.size = is_khans ? size : walk_count(walk, "group size", 1);
        group.items = walk_table(walk, group.size, resources + 1, "numbers of a group");
        items += group.size;
        if (groups)
            groups[g] = group;
    }
    if (groups && family_begin(draft, items, 0))
        state_mmkp(draft, groups, count, capacities, resources);
}

void take_multiple(struct family_draft *draft) {
    struct number_walk *walk = &draft->walk;
    uint32_t knapsacks = walk_count(walk, "knapsack count", 1);
    uint32_t items = walk_count(walk, "item count", 1);
    const char **capacities = walk_list(walk, knapsacks, "capacities");
    const char **numbers = walk_table(walk, items, 2, "weights and values");
    if (!family_begin(draft, items, knapsacks))
        return;
    family_capacities(draft, capacities, knapsacks);
    for (uint32_t k = 0; k < knapsacks; k++) {
        for (uint32_t i = 0; i < items; i++) {
            family_weight(draft, i * knapsacks + k, numbers[2 * (size_t)i]);
            family_value(draft, i * knapsacks + k, numbers[2 * (size_t)i + 1]);
        }
        FAMILY_ROW(draft, NULL, capacities[k], "weight in knapsack %u", k + 1);
    }
    for (uint32_t i = 0; i < items; i++) {
        family_ones(draft, i * knapsacks, knapsacks);
        FAMILY_ROW(draft, NULL, "1", "item %u is packed at most once", i + 1);
    }
}

/* The jobs are the items, and the agents are the knapsacks. */
void take_gap(struct family_draft *draft) {
    struct number_walk *walk = &draft->walk;
    uint32_t agents = walk_count(walk, "agent count", 1);
    uint32_t jobs = walk_count(walk, "job count", 1);
    const char **costs = walk_table(walk, agents, jobs, "costs");
    const char **weights = walk_table(walk, agents, jobs, "weights");
    const char **capacities = walk_list(walk, agents, "capacities");
    if (!family_begin(draft, jobs, agents))
        return;
    draft->minimised = true;
    family_capacities(draft, capacities, agents);
    for (uint32_t agent = 0; agent < agents; agent++) {
        for (uint32_t job = 0; job < jobs; job++) {
            family_value(draft, job * agents + agent, *costs++);
            family_weight(draft, job * agents + agent, *weights++);
        }
        FAMILY_ROW(draft, NULL, capacities[agent], "weight in knapsack %u", agent + 1);
    }
    for (uint32_t job = 0; job < jobs; job++) {
        family_ones(draft, job * agents, agents);
        FAMILY_ROW(draft, "1", "1", "item %u is packed exactly once", job + 1);
    }
}

/* These give items 0 to `count` - 1 a number each, from every `step`th field. */
static void state_values(struct family_draft *draft, const char **values, size_t step,
                         uint32_t count) {
    for (uint32_t item = 0; item < count; item++)
        family_value(draft, item, values[item * step]);
}

static void add_weights(struct family_draft *draft, const char **weights, size_t step,
                        uint32_t count) {
    for (uint32_t item = 0; item < count; item++)
        family_weight(draft, item, weights[item * step]);
}

/* A problem of OR-Library's ends with six lists of values, which go in turn with its first demand,
 * half of them, and all. Al-Shihabi's files have one list, at the start. */
void take_mdmkp(struct family_draft *draft) {
    struct number_walk *walk = &draft->walk;
    bool has_cases = draft->is_counted;
    uint32_t items = walk_count(walk, "item count", 1);
    uint32_t rows = walk_count(walk, "capacity count", 1);
    uint32_t demands = has_cases ? rows : walk_count(walk, "demand count", 1);
    const char **values = has_cases ? NULL : walk_list(walk, items, "values");
    const char **weights = walk_table(walk, rows, items, "weights");
    const char **capacities = walk_list(walk, rows, "capacities");
    const char **supplies = walk_table(walk, demands, items, "weights for demands");
    const char **limits = walk_list(walk, demands, "demands");
    if (has_cases) {
        values = walk_table(walk, MDMKP_CASES, items, "values");
        demands = (uint32_t[]){1, rows / 2, rows}[draft->variant % 3];
    }
    if (!family_begin(draft, items, 0))
        return;
    state_values(draft, values + (size_t)draft->variant * items, 1, items);
    family_capacities(draft, capacities, rows);
    for (uint32_t row = 0; row < rows; row++) {
        add_weights(draft, weights + (size_t)row * items, 1, items);
        FAMILY_ROW(draft, NULL, capacities[row], "capacity %u", row + 1);
    }
    for (uint32_t row = 0; row < demands; row++) {
        add_weights(draft, supplies + (size_t)row * items, 1, items);
        FAMILY_TRY(draft, check_amount(draft->maker.reading, limits[row], "demand"));
        FAMILY_ROW(draft, limits[row], NULL, "demand %u", row + 1);
    }
}

static void end_capacity_row(struct family_draft *draft, const char **capacity) {
    family_capacities(draft, capacity, 1);
    FAMILY_ROW(draft, NULL, *capacity, "weight");
}

/* The file numbers the items from `base`. */
static void state_conflicts(struct family_draft *draft, const char **ends, size_t conflicts,
                            uint32_t base, uint32_t items) {
    for (size_t i = 0; i < conflicts; i++, ends += 2) {
        uint32_t first = family_index(draft, ends[0], "item number", base, items);
        uint32_t second = family_index(draft, ends[1], "item number", base, items);
        if (first == second)
            WALK_REFUSE(&draft->walk, *ends, "item %u is in conflict with itself", base + first);
        family_ones(draft, first, 1);
        family_ones(draft, second, 1);
        FAMILY_ROW(draft, NULL, "1", "item %u excludes item %u", first + 1, second + 1);
    }
}

static void take_ampl_dckp(struct family_draft *draft) {
    struct number_walk *walk = &draft->walk;
    walk->has_captions = true;
    walk_words(walk, "param n");
    uint32_t items = walk_count(walk, "item count", 1);
    walk_words(walk, "param c");
    const char **capacity = walk_list(walk, 1, "capacity");
    walk_words(walk, "param V p w");
    const char **numbers = walk_table(walk, items, 3, "item numbers, values and weights");
    walk_words(walk, "set E");
    size_t fields = 0;
    for (const char *at = walk->at; *at;)
        fields += split_line(&at, NULL, 0);
    size_t conflicts = (fields + 1) / 2;
    const char **ends = walk_table(walk, conflicts, 2, "items in conflict");
    if (!family_begin(draft, items, 0))
        return;
    uint32_t base = peek_count(*numbers) != 0;
    for (uint32_t item = 0; item < items; item++)
        family_expect(draft, numbers[3 * (size_t)item], "item number", base + item);
    state_values(draft, numbers + 1, 3, items);
    add_weights(draft, numbers + 2, 3, items);
    end_capacity_row(draft, capacity);
    state_conflicts(draft, ends, conflicts, base, items);
}

void take_dckp(struct family_draft *draft) {
    struct number_walk *walk = &draft->walk;
    if (*walk->at == 'p') {
        take_ampl_dckp(draft);
        return;
    }
    uint32_t items = walk_count(walk, "item count", 1);
    uint32_t conflicts = walk_count(walk, "conflict count", 0);
    const char **capacity = walk_list(walk, 1, "capacity");
    const char **values = walk_list(walk, items, "values");
    const char **weights = walk_list(walk, items, "weights");
    const char **ends = walk_table(walk, conflicts, 2, "items in conflict");
    if (!family_begin(draft, items, 0))
        return;
    state_values(draft, values, 1, items);
    add_weights(draft, weights, 1, items);
    end_capacity_row(draft, capacity);
    state_conflicts(draft, ends, conflicts, 1, items);
}

static bool is_zero(const char *field) {
    return *field == '0' && ends_field(field + 1);
}

/* A 0 says that the constraint is a capacity. Some copies have the best value before it, and a
 * solution at the end. */
void take_qkp(struct family_draft *draft) {
    struct number_walk *walk = &draft->walk;
    split_line(&walk->at, NULL, 0); /* the instance's name */
    walk->has_captions = true;
    uint32_t items = walk_count(walk, "item count", 1);
    const char **values = walk_list(walk, items, "values");
    const char **pairs = walk_triangle(walk, items - 1, "pair values");
    if (*walk->at && !is_zero(walk->at) && is_zero(field_after(walk->at)))
        walk_list(walk, 1, "best value");
    if (!is_zero(walk->at))
        WALK_REFUSE(walk, *walk->at ? walk->at : walk->last,
                    "expected 0, which stands for <=, after the pair values");
    walk_list(walk, 1, "kind of constraint");
    const char **capacity = walk_list(walk, 1, "capacity");
    const char **weights = walk_list(walk, items, "weights");
    if (starts_line(walk->source, walk->at) && is_solution_line(walk->at, items))
        walk_list(walk, items, "counts");
    if (!family_begin(draft, items, 0))
        return;
    state_values(draft, values, 1, items);
    for (uint32_t first = 0; first < items; first++)
        for (uint32_t second = first + 1; second < items; second++, pairs++)
            if (!is_zero(*pairs))
                family_pair(draft, first, second, *pairs);
    add_weights(draft, weights, 1, items);
    end_capacity_row(draft, capacity);
}

/* The elements follow the items in the model. They alone have weights, and the items need them. */
void take_sukp(struct family_draft *draft) {
    struct number_walk *walk = &draft->walk;
    walk->has_captions = true;
    walk_words(walk, "m");
    uint32_t items = walk_count(walk, "item count", 1);
    walk_words(walk, "n");
    uint32_t elements = walk_count(walk, "element count", 1);
    walk_words(walk, "knapsack size");
    const char **capacity = walk_list(walk, 1, "capacity");
    walk_captions(walk);
    const char **values = walk_list(walk, items, "values");
    walk_captions(walk);
    const char **weights = walk_list(walk, elements, "weights");
    walk_captions(walk);
    const char **contains = walk_table(walk, items, elements, "relations");
    if (!family_begin(draft, items + elements, 0))
        return;
    state_values(draft, values, 1, items);
    for (uint32_t item = 0; item < items; item++)
        family_name(draft, "item %u", item + 1);
    for (uint32_t element = 0; element < elements; element++) {
        family_name(draft, "element %u", element + 1);
        family_weight(draft, items + element, weights[element]);
    }
    end_capacity_row(draft, capacity);
    for (uint32_t item = 0; item < items; item++)
        for (uint32_t element = 0; element < elements; element++) {
            if (!family_index(draft, *contains++, "relation", 0, 2))
                continue;
            family_ones(draft, item, 1);
            FAMILY_TRY(draft,
                       maker_add_term(&draft->maker, (struct term){"1", items + element, true}));
            FAMILY_ROW(draft, NULL, "0", "item %u requires element %u", item + 1, element + 1);
        }
}

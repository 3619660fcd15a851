#include "methods/groups/groups.h"

#include "methods/groups/hulls.h"

/* Past these, which take 200 MB, the tree has its turn. */
enum { MOST_STATES = 1 << 21, MOST_CHANGES = 1 << 23 };

/* A choice that differs from the relaxation's, and the one before it. */
struct group_change {
    uint32_t option, earlier;
};

struct group_state {
    int64_t weight, value;
    uint32_t change; /* the last, or NO_INDEX */
};

struct state_array {
    struct group_state *at; /* rising in weight and in value */
    size_t count, room;
};

struct expansion {
    struct hulls hulls;
    struct budget *budget;
    uint32_t *chosen; /* by group: the relaxation's option, rounded down */
    bool *expanded;
    uint32_t below, above; /* the upgrades between these belong to groups that are expanded */
    struct upgrade at_break;
    struct group_state rounded, best;
    int64_t needed;
    bool found;
    struct state_array states, merged, spare;
    struct group_change *changes;
    size_t change_count, change_room;
    struct arena arena;
};

/* Whether the state could reach what is needed, by trading weight for value at that rate. */
static inline bool could_reach(const struct expansion *expansion, struct group_state state,
                               struct upgrade rate) {
    return ((int128)state.value - expansion->needed) * rate.weight +
               ((int128)expansion->hulls.capacity - state.weight) * rate.value >=
           0;
}

static inline bool is_hopeful(const struct expansion *expansion, struct group_state state) {
    const struct hulls *hulls = &expansion->hulls;
    if (state.weight <= hulls->capacity)
        return expansion->above < hulls->upgrade_count &&
               could_reach(expansion, state, hulls->upgrades[expansion->above]);
    return expansion->below > 0 &&
           could_reach(expansion, state, hulls->upgrades[expansion->below - 1]);
}

static inline bool is_new_best(const struct expansion *expansion, struct group_state state) {
    return state.weight <= expansion->hulls.capacity && state.value >= expansion->needed;
}

static void take_as_best(struct expansion *expansion, struct group_state state) {
    expansion->best = state;
    expansion->needed = state.value + 1;
    expansion->found = true;
}

/* Merges in each of the states with that option in place of the group's chosen one. */
static bool merge_option(struct expansion *expansion, uint32_t option, struct group_state shift) {
    const struct state_array *states = &expansion->states;
    struct state_array from = expansion->merged, *into = &expansion->spare;
    if (!allocated(expansion->budget,
                   GROW_IN(&expansion->arena, into->at, into->room, from.count + states->count) &&
                       GROW_IN(&expansion->arena, expansion->changes, expansion->change_room,
                               expansion->change_count + states->count)))
        return false;
    int64_t most = INT64_MIN;
    into->count = 0;
    for (size_t old = 0, next = 0; old < from.count || next < states->count;) {
        struct group_state state = states->at[min_u64(next, states->count - 1)];
        state.weight += shift.weight;
        state.value += shift.value;
        bool is_shifted =
            old == from.count || (next < states->count && state.weight < from.at[old].weight);
        if (is_shifted)
            next++;
        else
            state = from.at[old++];
        if (state.value <= most || !(is_new_best(expansion, state) || is_hopeful(expansion, state)))
            continue;
        most = state.value;
        if (is_shifted && option != NO_INDEX) {
            expansion->changes[expansion->change_count] =
                (struct group_change){option, state.change};
            state.change = (uint32_t)expansion->change_count++;
        }
        if (is_new_best(expansion, state))
            take_as_best(expansion, state);
        if (into->count > 0 && into->at[into->count - 1].weight == state.weight)
            into->count--;
        into->at[into->count++] = state;
    }
    spend(expansion->budget, 8 * (from.count + states->count) + 20);
    expansion->merged = *into;
    *into = from;
    return true;
}

static bool expand_group(struct expansion *expansion, uint32_t group) {
    const struct hulls *hulls = &expansion->hulls;
    expansion->expanded[group] = true;
    while (expansion->below > 0 && expansion->expanded[hulls->upgrades[expansion->below - 1].group])
        expansion->below--;
    while (expansion->above < hulls->upgrade_count &&
           expansion->expanded[hulls->upgrades[expansion->above].group])
        expansion->above++;
    struct group_option chosen = hulls->options[expansion->chosen[group]];
    expansion->merged.count = 0;
    bool ok = merge_option(expansion, NO_INDEX, (struct group_state){0});
    for (uint32_t option = hulls->starts[group]; ok && option < hulls->starts[group + 1];
         option++) {
        struct group_state shift = {.weight = hulls->options[option].weight - chosen.weight,
                                    .value = hulls->options[option].value - chosen.value};
        struct group_state alone = {.weight = expansion->rounded.weight + shift.weight,
                                    .value = expansion->rounded.value + shift.value};
        if (option != expansion->chosen[group] &&
            could_reach(expansion, alone, expansion->at_break))
            ok = !is_spent(expansion->budget) && expansion->merged.count < MOST_STATES &&
                 expansion->change_count < MOST_CHANGES && merge_option(expansion, option, shift);
    }
    struct state_array states = expansion->states;
    expansion->states = expansion->merged;
    expansion->merged = states;
    return ok;
}

/* Upgrades greedily, from the lightest option of each group. */
static void relax(struct expansion *expansion) {
    const struct hulls *hulls = &expansion->hulls;
    struct group_state *rounded = &expansion->rounded;
    for (uint32_t group = 0; group < hulls->group_count; group++) {
        expansion->chosen[group] = hulls->starts[group];
        rounded->weight += hulls->options[hulls->starts[group]].weight;
        rounded->value += hulls->options[hulls->starts[group]].value;
    }
    for (; expansion->above < hulls->upgrade_count; expansion->above++) {
        struct upgrade next = expansion->at_break = hulls->upgrades[expansion->above];
        if (rounded->weight + next.weight > hulls->capacity)
            break;
        expansion->chosen[next.group] = next.option;
        rounded->weight += next.weight;
        rounded->value += next.value;
    }
    expansion->below = expansion->above;
}

static bool expand_all(struct expansion *expansion) {
    const struct hulls *hulls = &expansion->hulls;
    relax(expansion);
    if (is_new_best(expansion, expansion->rounded))
        take_as_best(expansion, expansion->rounded);
    expansion->states.at[0] = expansion->rounded;
    expansion->states.count = is_hopeful(expansion, expansion->rounded);
    for (bool upwards = true; expansion->states.count > 0; upwards = !upwards) {
        bool has_above = expansion->above < hulls->upgrade_count;
        if (!has_above && expansion->below == 0)
            break;
        uint32_t next = has_above && (upwards || expansion->below == 0) ? expansion->above
                                                                        : expansion->below - 1;
        if (is_spent(expansion->budget) || !expand_group(expansion, hulls->upgrades[next].group))
            return false;
    }
    return true;
}

static void write_best(struct expansion *expansion, uint32_t items, int64_t *counts) {
    const struct hulls *hulls = &expansion->hulls;
    for (uint32_t at = expansion->best.change; at != NO_INDEX;
         at = expansion->changes[at].earlier) {
        uint32_t option = expansion->changes[at].option;
        expansion->chosen[count_below(hulls->starts, hulls->group_count, option + 1) - 1] = option;
    }
    memset(counts, 0, items * sizeof *counts);
    for (uint32_t group = 0; group < hulls->group_count; group++)
        if (hulls->options[expansion->chosen[group]].item != NO_INDEX)
            counts[hulls->options[expansion->chosen[group]].item] = 1;
}

enum groups_end solve_groups(const struct program *program, int64_t needed, int64_t *counts,
                             bool *found, struct budget *budget) {
    struct expansion expansion = {
        .budget = budget, .rounded = {0, program->constant, NO_INDEX}, .needed = needed};
    struct arena *arena = &expansion.arena;
    enum groups_end end = GROUPS_OTHER_SHAPE;
    if (hulls_find(&expansion.hulls, program, arena, budget) &&
        allocated(budget, NEW_IN(arena, expansion.chosen, expansion.hulls.group_count) &&
                              NEW_IN(arena, expansion.expanded, expansion.hulls.group_count) &&
                              GROW_IN(arena, expansion.states.at, expansion.states.room, 1)))
        end = expand_all(&expansion) ? GROUPS_SOLVED : GROUPS_UNFINISHED;
    if ((*found = expansion.found))
        write_best(&expansion, program->size.items, counts);
    arena_free(arena);
    return end;
}

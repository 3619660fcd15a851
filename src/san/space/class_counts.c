/* One lumped class stands for several if the replicas cannot all trade roles within it: when one of
 * twenty has won for good, there are twenty. */
#include "san/space/class_counts.h"

struct replica_roles {
    uint32_t *parents; /* of the local states that occur in the class, and NO_INDEX of the others */
    uint32_t *members; /* by root */
    uint32_t *seen, seen_count;
};

/* A role is a set of local states that arcs join within the class. Returns the number of ways to
 * assign the members of group `g` to their roles. */
static struct san_count count_assignments(const struct san_space *space, const uint32_t *states,
                                          size_t size, uint32_t g, struct san_view *view,
                                          struct replica_roles *roles) {
    const struct san_group *group = &space->layout.groups[g];
    const struct san_occupancy *occupancies = view->occupancies + group->offset;
    roles->seen_count = 0;
    for (size_t i = 0; i < size; i++) {
        san_unpack(&space->layout, state_key(&space->states, states[i]), view);
        for (const struct san_occupancy *occupancy = occupancies;
             occupancy < occupancies + view->lengths[g]; occupancy++)
            if (roles->parents[occupancy->state] == NO_INDEX)
                roles->seen[roles->seen_count++] = roles->parents[occupancy->state] =
                    occupancy->state;
    }
    for (uint32_t i = 0; i < roles->seen_count; i++) {
        const uint32_t *first_arc = group->body->first_arc + roles->seen[i];
        for (const struct san_arc *arc = group->body->arcs + first_arc[0];
             arc < group->body->arcs + first_arc[1]; arc++)
            if (roles->parents[arc->to] != NO_INDEX) {
                uint32_t root = find_root(roles->parents, arc->to);
                roles->parents[find_root(roles->parents, arc->from)] = root;
            }
    }
    for (uint32_t i = 0; i < view->lengths[g]; i++)
        roles->members[find_root(roles->parents, occupancies[i].state)] += occupancies[i].count;
    struct san_count assignments = san_count_of(1);
    for (uint32_t i = 0, left = group->size; i < roles->seen_count; i++) {
        uint32_t state = roles->seen[i];
        assignments =
            san_count_product(assignments, san_count_binomial(left, roles->members[state]));
        left -= roles->members[state];
        roles->members[state] = 0;
        roles->parents[state] = NO_INDEX;
    }
    return assignments;
}

/* How many unlumped classes one lumped class stands for. It is a lower bound, and known to be exact
 * if some state of the class stands for no more unlumped states than that. */
static struct san_count count_copies(const struct san_space *space, const uint32_t *states,
                                     size_t size, struct san_view *view,
                                     struct replica_roles *roles, bool *exact) {
    const struct san_layout *layout = &space->layout;
    struct san_count copies = san_count_of(1);
    for (uint32_t g = 0; g < layout->group_count; g++)
        if (layout->groups[g].size > 1)
            copies =
                san_count_product(copies, count_assignments(space, states, size, g, view, roles));
    for (size_t i = 0; i < size; i++) {
        san_unpack(layout, state_key(&space->states, states[i]), view);
        if (san_orbit(layout, view).log < copies.log + 1e-9L)
            return copies;
    }
    *exact = false;
    return copies;
}

bool san_count_classes(const struct san_space *space, const struct san_classes *classes,
                       struct san_class_counts *class_counts, struct error *error) {
    const struct san_layout *layout = &space->layout;
    size_t local_states = layout->model->states.count;
    struct arena arena = {0};
    struct san_lister lister;
    struct replica_roles roles = {0};
    *class_counts = (struct san_class_counts){SAN_NO_COUNT, SAN_NO_COUNT, true, ""};
    bool ok = san_lister_open(&lister, &space->rules, &arena, error) &&
              ((NEW_IN(&arena, roles.parents, local_states) &&
                NEW_IN(&arena, roles.members, local_states) &&
                NEW_IN(&arena, roles.seen, local_states)) ||
               out_of_memory(error));
    if (ok)
        memset(roles.parents, 0xff, local_states * sizeof *roles.parents);
    for (uint32_t number = 0; ok && number < classes->count; number++) {
        const uint32_t *states = classes->members + classes->starts[number];
        size_t size = san_class_size(classes, number);
        struct san_count copies;
        ok = san_list_moves(&lister, state_key(&space->states, *states));
        if (size == 1 && !lister.swaps) {
            copies = san_orbit(layout, &lister.view);
            class_counts->deadlocks = san_count_sum(class_counts->deadlocks, copies);
            if (!*class_counts->deadlock)
                san_state_text(layout, &lister.view, class_counts->deadlock);
        } else {
            copies = count_copies(space, states, size, &lister.view, &roles, &class_counts->exact);
        }
        class_counts->closed_classes = san_count_sum(class_counts->closed_classes, copies);
    }
    arena_free(&arena);
    return ok;
}

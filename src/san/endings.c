/* One lumped class stands for several if the replicas cannot all trade roles within it: when one of
 * twenty has won for good, there are twenty. */
#include "san/endings.h"

static uint32_t root_of(uint32_t *parents, uint32_t state) {
    while (parents[state] != state)
        state = parents[state] = parents[parents[state]];
    return state;
}

struct roles {
    uint32_t *parents; /* of the local states that occur in the class, and SAN_NONE of the others */
    uint32_t *members; /* by root */
    uint32_t *seen, seen_count;
};

/* Local states that no arc joins are separate roles. Returns the ways to cast one group's. */
static struct san_count count_castings(const struct san_space *space, const uint32_t *states,
                                       size_t size, uint32_t g, struct san_view *view,
                                       struct roles *roles) {
    const struct san_group *group = &space->layout.groups[g];
    const struct san_crowd *crowds = view->crowds + group->offset;
    roles->seen_count = 0;
    for (size_t i = 0; i < size; i++) {
        san_unpack(&space->layout, state_key(&space->states, states[i]), view);
        for (const struct san_crowd *crowd = crowds; crowd < crowds + view->lengths[g]; crowd++)
            if (roles->parents[crowd->state] == SAN_NONE)
                roles->seen[roles->seen_count++] = roles->parents[crowd->state] = crowd->state;
    }
    for (uint32_t i = 0; i < roles->seen_count; i++) {
        const uint32_t *first_arc = group->body->first_arc + roles->seen[i];
        for (const struct san_arc *arc = group->body->arcs + first_arc[0];
             arc < group->body->arcs + first_arc[1]; arc++)
            if (roles->parents[arc->to] != SAN_NONE) {
                uint32_t root = root_of(roles->parents, arc->to);
                roles->parents[root_of(roles->parents, arc->from)] = root;
            }
    }
    for (uint32_t i = 0; i < view->lengths[g]; i++)
        roles->members[root_of(roles->parents, crowds[i].state)] += crowds[i].count;
    struct san_count castings = san_count_of(1);
    for (uint32_t i = 0, left = group->size; i < roles->seen_count; i++) {
        uint32_t state = roles->seen[i];
        castings = san_count_product(castings, san_count_binomial(left, roles->members[state]));
        left -= roles->members[state];
        roles->members[state] = 0;
        roles->parents[state] = SAN_NONE;
    }
    return castings;
}

/* A lower bound, which is exact if some state of the class stands for no more states than that. */
static struct san_count count_copies(const struct san_space *space, const uint32_t *states,
                                     size_t size, struct san_view *view, struct roles *roles,
                                     bool *exact) {
    const struct san_layout *layout = &space->layout;
    struct san_count copies = san_count_of(1);
    for (uint32_t g = 0; g < layout->group_count; g++)
        if (layout->groups[g].size > 1)
            copies = san_count_product(copies, count_castings(space, states, size, g, view, roles));
    for (size_t i = 0; i < size; i++) {
        san_unpack(layout, state_key(&space->states, states[i]), view);
        if (san_orbit(layout, view).log < copies.log + 1e-9L)
            return copies;
    }
    *exact = false;
    return copies;
}

bool san_count_endings(const struct san_space *space, const struct san_classes *classes,
                       struct san_endings *endings, struct error *error) {
    const struct san_layout *layout = &space->layout;
    size_t local_states = layout->model->states.count;
    struct san_walker walker;
    struct roles roles = {0};
    *endings = (struct san_endings){SAN_NO_COUNT, SAN_NO_COUNT, true, ""};
    bool ok = san_walker_open(&walker, &space->rules, error) &&
              ((NEW_ARRAY(roles.parents, local_states) && NEW_ARRAY(roles.members, local_states) &&
                NEW_ARRAY(roles.seen, local_states)) ||
               out_of_memory(error));
    if (ok)
        memset(roles.parents, 0xff, local_states * sizeof *roles.parents);
    for (uint32_t number = 0; ok && number < classes->count; number++) {
        const uint32_t *states = classes->members + classes->starts[number];
        size_t size = san_class_size(classes, number);
        struct san_count copies;
        ok = san_list_moves(&walker, state_key(&space->states, *states));
        if (size == 1 && !walker.swaps) {
            copies = san_orbit(layout, &walker.view);
            endings->deadlocks = san_count_sum(endings->deadlocks, copies);
            if (!*endings->deadlock)
                san_state_text(layout, &walker.view, endings->deadlock);
        } else {
            copies = count_copies(space, states, size, &walker.view, &roles, &endings->exact);
        }
        endings->closed_classes = san_count_sum(endings->closed_classes, copies);
    }
    san_walker_close(&walker);
    free(roles.parents);
    free(roles.members);
    free(roles.seen);
    return ok;
}

/* Strongly connected components by Pearce's form of Tarjan's search, which follows the moves
 * backwards. A component is closed unless some move out of it is seen from another. */
#include "san/space/classes.h"

struct state_visit {
    struct san_edge_cursor cursor;
    bool is_root;
};

struct component_search {
    const struct san_chain *chain;
    /* 0 before a state's visit, then the earliest visit that it reaches, and in the end its
     * component. Components are numbered downwards, so they stay above every visit. */
    uint32_t *marks;
    uint32_t next_visit, next_component;
    struct state_visit *path;
    uint32_t *waiting;
    bool *leaks; /* by component */
    size_t depth, waiting_count;
};

static void enter(struct component_search *search, uint32_t state) {
    search->marks[state] = search->next_visit++;
    search->path[search->depth++] =
        (struct state_visit){san_moves_into(search->chain, state), true};
}

static void note_source(struct component_search *search, struct state_visit *visit,
                        uint32_t source) {
    uint32_t mark = search->marks[source];
    if (mark > search->next_component) {
        search->leaks[mark] = true;
    } else if (mark < search->marks[visit->cursor.state]) {
        search->marks[visit->cursor.state] = mark;
        visit->is_root = false;
    }
}

static void leave(struct component_search *search) {
    struct state_visit visit = search->path[--search->depth];
    uint32_t state = visit.cursor.state, *marks = search->marks;
    if (visit.is_root) {
        while (search->waiting_count > 0 &&
               marks[search->waiting[search->waiting_count - 1]] >= marks[state]) {
            marks[search->waiting[--search->waiting_count]] = search->next_component;
            search->next_visit--;
        }
        marks[state] = search->next_component--;
        search->next_visit--;
    } else {
        search->waiting[search->waiting_count++] = state;
    }
    if (search->depth > 0)
        note_source(search, &search->path[search->depth - 1], state);
}

static void search_from(struct component_search *search, uint32_t start) {
    for (enter(search, start); search->depth > 0;) {
        struct state_visit *visit = &search->path[search->depth - 1];
        struct san_edge edge;
        if (!san_next_edge(search->chain, &visit->cursor, &edge))
            leave(search);
        else if (search->marks[edge.from] == 0)
            enter(search, edge.from);
        else
            note_source(search, visit, edge.from);
    }
}

/* Classes are numbered in the order of their first states. */
static bool list_classes(struct component_search *search, struct san_classes *classes,
                         struct arena *arena) {
    size_t count = search->chain->count;
    uint32_t *class_of = search->waiting; /* of each component, plus 1 */
    memset(class_of, 0, (count + 1) * sizeof *class_of);
    if (!NEW_IN(arena, classes->starts, count - search->next_component + 1))
        return false;
    for (size_t state = 0; state < count; state++) {
        uint32_t component = search->marks[state];
        if (search->leaks[component])
            continue;
        if (!class_of[component])
            class_of[component] = ++classes->count;
        classes->starts[class_of[component] - 1]++;
    }
    for (uint32_t i = 0; i < classes->count; i++)
        classes->starts[i + 1] += classes->starts[i];
    if (!NEW_IN(arena, classes->members, classes->starts[classes->count]))
        return false;
    for (uint32_t state = (uint32_t)count; state-- > 0;)
        if (class_of[search->marks[state]])
            classes->members[--classes->starts[class_of[search->marks[state]] - 1]] = state;
    return true;
}

bool san_find_classes(const struct san_chain *chain, struct san_classes *classes,
                      struct arena *arena) {
    size_t count = chain->count;
    struct component_search search = {
        .chain = chain, .next_visit = 1, .next_component = (uint32_t)count};
    *classes = (struct san_classes){0};
    bool ok = NEW_ARRAY(search.marks, count) && NEW_ARRAY(search.path, count) &&
              NEW_ARRAY(search.waiting, count + 1) && NEW_ARRAY(search.leaks, count + 1);
    for (uint32_t state = 0; ok && state < count; state++)
        if (search.marks[state] == 0)
            search_from(&search, state);
    free(search.path);
    ok = ok && list_classes(&search, classes, arena);
    free(search.marks);
    free(search.waiting);
    free(search.leaks);
    return ok;
}

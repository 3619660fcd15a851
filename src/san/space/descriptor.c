/* The moves out of each slice are listed once, and grouped by the slice that they enter. A group
 * that has been seen before is only a new link to the same factor. */
#include "san/space/descriptor.h"

#include "san/space/size_estimate.h"

#include <pthread.h>
#include <stdatomic.h>

enum { USUAL_SLICE = 200, SLICES_AT_ONCE = 4 };

struct target_slice {
    uint32_t slice;
    size_t end; /* of its edges, once they are grouped */
};

struct slice_builder {
    struct arena arena;
    struct san_lister lister;
    struct error error;
    size_t failed_slice;
    struct san_edges found, grouped;
    size_t *edges_into; /* each slice */
    struct target_slice *targets;
    size_t target_count;
};

struct descriptor_build {
    struct san_chain *chain;
    const struct san_space *space;
    uint32_t *slice_of; /* each state */
    struct slice_builder *builders;
    double memory; /* for the factors and links */
    atomic_size_t first_failure;
    pthread_mutex_t lock; /* over the chain's factors, links and edge count */
    size_t link_count, link_room;
};

/* Whether two states agree up to and including the digit. */
static bool share_prefix(const struct state_set *states, size_t a, size_t b,
                         const struct san_digit *digit) {
    const uint64_t *first = state_key(states, a), *second = state_key(states, b);
    return memcmp(first, second, digit->word * sizeof *first) == 0 &&
           first[digit->word] / digit->stride == second[digit->word] / digit->stride;
}

static size_t slice_end(const struct san_space *space, size_t start, uint32_t depth) {
    size_t low = start, high = min_u64(start + SAN_WIDEST_SLICE, space->states.count);
    while (depth > 0 && low + 1 < high) {
        size_t middle = (low + high) / 2;
        if (share_prefix(&space->states, start, middle, &space->layout.digits[depth - 1]))
            low = middle;
        else
            high = middle;
    }
    return high;
}

/* It stops counting past `most`. */
static size_t count_slices(const struct san_space *space, uint32_t depth, size_t most) {
    size_t count = 0;
    for (size_t start = 0; start < space->states.count && count <= most; count++)
        start = slice_end(space, start, depth);
    return count;
}

/* Narrow slices repeat more often, and wide ones need fewer links. */
static bool cut_slices(struct descriptor_build *build) {
    const struct san_space *space = build->space;
    struct san_chain *chain = build->chain;
    size_t most = max_u64(chain->count / USUAL_SLICE, (size_t)sqrt((double)chain->count));
    uint32_t depth = 0;
    for (uint32_t step = 1U << 12; step > 0; step /= 2)
        if (depth + step <= space->layout.digit_count &&
            count_slices(space, depth + step, most) <= most)
            depth += step;
    chain->slice_count = (uint32_t)count_slices(space, depth, SIZE_MAX);
    if (!NEW_IN(chain->arena, chain->slice_starts, chain->slice_count + 1) ||
        !NEW_ARRAY(build->slice_of, chain->count))
        return false;
    for (uint32_t slice = 0, state = 0; slice < chain->slice_count; slice++) {
        chain->slice_starts[slice + 1] = (uint32_t)slice_end(space, state, depth);
        while (state < chain->slice_starts[slice + 1])
            build->slice_of[state++] = slice;
    }
    return true;
}

static bool refuse_escape(struct san_lister *lister, size_t move) {
    const struct san_layout *layout = lister->rules->layout;
    const struct san_model *model = layout->model;
    const struct san_arc *arc = lister->moves[move].arc;
    char from[SAN_STATE_TEXT_SIZE], to[SAN_STATE_TEXT_SIZE];
    san_state_text(layout, &lister->view, from);
    san_unpack(layout, san_target(lister, move), &lister->view);
    return SAN_FAIL(model, arc->place, lister->error,
                    "the event '%s' leaves the set that 'reachability' declares, from %s to %s; "
                    "correct the function, or write 'partial reachability'",
                    san_name(model, model->events[arc->event].name), from,
                    san_state_text(layout, &lister->view, to));
}

static bool check_memory(const struct descriptor_build *build, size_t bytes, struct error *error) {
    return (double)bytes <= build->memory ||
           FAIL(error, ERROR_INPUT,
                "%s: the model is too large: the moves between its %zu states do not fit in "
                "memory, even as a tensor descriptor",
                build->space->layout.model->file, build->chain->count);
}

static bool list_edges(const struct descriptor_build *build, struct slice_builder *builder,
                       uint32_t slice) {
    const struct state_set *states = &build->space->states;
    struct san_lister *lister = &builder->lister;
    struct san_edges *found = &builder->found;
    uint32_t start = build->chain->slice_starts[slice];
    found->count = 0;
    for (uint32_t state = start; state < build->chain->slice_starts[slice + 1]; state++) {
        lister->state = state;
        if (!san_list_moves(lister, state_key(states, state)) ||
            !check_memory(build, 2 * found->count * sizeof *found->edges, &builder->error))
            return false;
        if (!GROW_IN(&builder->arena, found->edges, found->room, found->count + lister->move_count))
            return out_of_memory(&builder->error);
        double exit_rate = 0;
        for (size_t move = 0; move < lister->move_count; move++) {
            uint32_t to = state_set_find(states, san_target(lister, move));
            if (to == NO_INDEX)
                return refuse_escape(lister, move);
            found->edges[found->count++] =
                (struct san_edge){state - start, to, lister->moves[move].rate};
            exit_rate += lister->moves[move].rate;
        }
        if (isinf(exit_rate))
            return SAN_FAIL(build->space->layout.model, lister->moves->arc->place, &builder->error,
                            "the rates out of one state add up past the range of double precision");
        build->chain->exit_rates[state] = exit_rate;
    }
    return true;
}

static bool group_edges(const struct descriptor_build *build, struct slice_builder *builder) {
    const struct san_edges *found = &builder->found;
    if (!GROW_IN(&builder->arena, builder->grouped.edges, builder->grouped.room, found->count))
        return out_of_memory(&builder->error);
    builder->target_count = 0;
    for (size_t i = 0; i < found->count; i++) {
        uint32_t slice = build->slice_of[found->edges[i].to];
        if (builder->edges_into[slice]++ == 0)
            builder->targets[builder->target_count++].slice = slice;
    }
    for (size_t i = 0, start = 0; i < builder->target_count; i++) {
        struct target_slice *target = &builder->targets[i];
        target->end = start + builder->edges_into[target->slice];
        builder->edges_into[target->slice] = start;
        start = target->end;
    }
    for (size_t i = 0; i < found->count; i++) {
        struct san_edge edge = found->edges[i];
        uint32_t slice = build->slice_of[edge.to];
        edge.to -= build->chain->slice_starts[slice];
        builder->grouped.edges[builder->edges_into[slice]++] = edge;
    }
    for (size_t i = 0; i < builder->target_count; i++)
        builder->edges_into[builder->targets[i].slice] = 0;
    return true;
}

static bool add_links(struct descriptor_build *build, struct slice_builder *builder,
                      uint32_t slice) {
    struct san_chain *chain = build->chain;
    if (!GROW_IN(&chain->descriptor_arena, chain->links, build->link_room,
                 build->link_count + builder->target_count))
        return out_of_memory(&builder->error);
    for (size_t i = 0, start = 0; i < builder->target_count; start = builder->targets[i++].end) {
        uint32_t factor =
            dictionary_add(&chain->factor_edges, builder->grouped.edges + start,
                           (builder->targets[i].end - start) * sizeof(struct san_edge));
        if (factor == NO_INDEX)
            return out_of_memory(&builder->error);
        chain->links[build->link_count++] =
            (struct san_link){builder->targets[i].slice, slice, factor};
    }
    chain->edge_count += builder->found.count;
    return check_memory(build,
                        chain->factor_edges.byte_count + build->link_count * sizeof *chain->links,
                        &builder->error);
}

static void build_slices(void *context, size_t begin, size_t end, uint32_t member) {
    struct descriptor_build *build = context;
    struct slice_builder *builder = &build->builders[member];
    for (uint32_t slice = (uint32_t)begin; slice < min_u64(end, atomic_load(&build->first_failure));
         slice++) {
        bool ok = list_edges(build, builder, slice) && group_edges(build, builder);
        pthread_mutex_lock(&build->lock);
        if (!ok || !add_links(build, builder, slice)) {
            builder->failed_slice = slice;
            build->first_failure = min_u64(build->first_failure, slice);
        }
        pthread_mutex_unlock(&build->lock);
    }
}

static int compare_links(const void *left, const void *right) {
    const struct san_link *a = left, *b = right;
    if (a->to != b->to)
        return a->to < b->to ? -1 : 1;
    return (a->from > b->from) - (a->from < b->from);
}

static int compare_edges(const void *left, const void *right) {
    const struct san_edge *a = left, *b = right;
    if (a->to != b->to)
        return a->to < b->to ? -1 : 1;
    if (a->from != b->from)
        return a->from < b->from ? -1 : 1;
    return (a->rate > b->rate) - (a->rate < b->rate);
}

/* The index only saves time, so it is left out if it would be large or memory is short. */
static uint32_t *index_edges(const struct san_edge *edges, uint32_t count) {
    uint32_t places = edges[count - 1].to + 1, *first;
    if (places > 4 * (size_t)count || !NEW_ARRAY(first, places))
        return NULL;
    for (uint32_t place = 0, at = 0; place < places; place++) {
        while (edges[at].to < place)
            at++;
        first[place] = at;
    }
    return first;
}

/* This sorts the dictionary's keys in place, so no factor can be looked up afterwards. */
static void finish_factors(void *context, size_t begin, size_t end, uint32_t member) {
    struct san_chain *chain = context;
    (void)member;
    for (uint32_t number = (uint32_t)begin; number < end; number++) {
        struct san_edge *edges = (struct san_edge *)dictionary_key(&chain->factor_edges, number);
        uint32_t count = (uint32_t)(chain->factor_edges.entries[number].size / sizeof *edges);
        bool scalar = true;
        qsort(edges, count, sizeof *edges, compare_edges);
        for (uint32_t i = 0; scalar && i < count; i++)
            scalar = edges[i].from == i && edges[i].to == i && edges[i].rate == edges->rate;
        chain->factors[number] =
            (struct san_factor){edges, scalar ? NULL : index_edges(edges, count), count, scalar};
    }
}

static bool finish_chain(struct descriptor_build *build, struct team *team) {
    struct san_chain *chain = build->chain;
    if (!NEW_IN(&chain->descriptor_arena, chain->first_link, chain->slice_count + 1) ||
        !NEW_IN(&chain->descriptor_arena, chain->factors, chain->factor_edges.count))
        return false;
    if (chain->links) {
        qsort(chain->links, build->link_count, sizeof *chain->links, compare_links);
        for (size_t i = 0; i < build->link_count; i++)
            chain->first_link[chain->links[i].to + 1]++;
    }
    for (uint32_t slice = 0; slice < chain->slice_count; slice++)
        chain->first_link[slice + 1] += chain->first_link[slice];
    team_for(team, chain->factor_edges.count, 16, finish_factors, chain);
    return san_chain_plan_waves(chain);
}

static void warn_of_bad_sums(const struct descriptor_build *build, uint32_t builders,
                             const struct warnings *warnings) {
    const struct san_layout *layout = &build->space->layout;
    const struct san_model *model = layout->model;
    struct san_view *view = &build->builders->lister.view;
    for (uint32_t event = 0; event < model->event_count; event++) {
        struct san_bad_sum first = {.state = SIZE_MAX};
        for (uint32_t i = 0; i < builders; i++) {
            struct san_bad_sum bad_sum = build->builders[i].lister.bad_sums[event];
            first = bad_sum.arc && bad_sum.state < first.state ? bad_sum : first;
        }
        if (!first.arc)
            continue;
        char state[SAN_STATE_TEXT_SIZE];
        san_unpack(layout, state_key(&build->space->states, first.state), view);
        SAN_WARN(model, first.arc->place, warnings,
                 "the probabilities of '%s' add up to %.10g, not 1, in the state %s; they are used "
                 "as they are",
                 san_name(model, model->events[event].name), first.sum,
                 san_state_text(layout, view, state));
    }
}

static bool build_all(struct descriptor_build *build, struct team *team,
                      const struct warnings *warnings, struct error *error) {
    struct san_chain *chain = build->chain;
    if (!NEW_IN(chain->arena, chain->exit_rates, chain->count) || !cut_slices(build))
        return out_of_memory(error);
    struct slice_builder *builders = build->builders, *end = builders + team_size(team);
    for (struct slice_builder *builder = builders; builder < end; builder++) {
        builder->failed_slice = SIZE_MAX;
        if (!san_lister_open(&builder->lister, &build->space->rules, &builder->arena,
                             &builder->error) ||
            !NEW_IN(&builder->arena, builder->edges_into, chain->slice_count) ||
            !NEW_IN(&builder->arena, builder->targets, chain->slice_count))
            return out_of_memory(error);
    }
    team_for(team, chain->slice_count,
             chain->count < SAN_WIDEST_SLICE ? chain->count : SLICES_AT_ONCE, build_slices, build);
    for (const struct slice_builder *builder = builders; builder < end; builder++)
        if (builder->failed_slice != SIZE_MAX && builder->failed_slice == build->first_failure) {
            *error = builder->error;
            return false;
        }
    warn_of_bad_sums(build, team_size(team), warnings);
    return finish_chain(build, team) || out_of_memory(error);
}

bool san_build_descriptor(struct san_chain *chain, const struct san_space *space, struct team *team,
                          struct arena *arena, const struct warnings *warnings,
                          struct error *error) {
    *chain = (struct san_chain){arena, .count = space->states.count};
    double taken = (double)chain->count / (double)space->most_states;
    struct descriptor_build build = {.chain = chain,
                                     .space = space,
                                     .memory = space->memory * fmax(1 - taken, 0.1),
                                     .first_failure = SIZE_MAX,
                                     .lock = PTHREAD_MUTEX_INITIALIZER};
    if (!NEW_IN(arena, build.builders, team_size(team)))
        return out_of_memory(error);
    bool ok = san_check_move_count(space, "its", error) && build_all(&build, team, warnings, error);
    for (uint32_t i = 0; i < team_size(team); i++)
        arena_free(&build.builders[i].arena);
    free(build.slice_of);
    return ok;
}

#include "san/space/moves.h"

#include "san/language/limits.h"

#include <float.h>

static const double SUM_TOLERANCE = 1e-9;

/* A group's members in one state that take part in a synchronising event, and their arcs for it. */
struct san_choice {
    const struct san_group *group;
    const struct san_arc *first, *end;
    uint32_t count;
    bool ends_group;
};

/* A synchronising event, partly chosen. */
struct event_firing {
    long double rate;
    uint32_t arrived; /* entries of the lister's `arrivals` so far, for the current group */
    bool moves;       /* some arc so far is not a loop */
};

bool san_rules_open(struct san_rules *rules, const struct san_layout *layout, struct arena *arena,
                    struct error *error) {
    const struct san_model *model = layout->model;
    *rules = (struct san_rules){.layout = layout};
    if (!NEW_IN(arena, rules->first_participant, model->event_count + 1))
        return out_of_memory(error);
    uint32_t *first = rules->first_participant;
    uint64_t total = 0;
    for (uint32_t g = 0; g < layout->group_count; g++)
        total += layout->groups[g].body->joined_count;
    if (total > SAN_MOST_TERMS)
        return FAIL(error, ERROR_INPUT, "%s: the events have %.0f participants; the limit is %d",
                    model->file, (double)total, SAN_MOST_TERMS);
    if (!NEW_IN(arena, rules->participants, total))
        return out_of_memory(error);
    for (uint32_t g = 0; g < layout->group_count; g++)
        for (uint32_t i = 0; i < layout->groups[g].body->joined_count; i++)
            first[layout->groups[g].body->joined[i]]++;
    for (uint32_t event = 0; event < model->event_count; event++)
        first[event + 1] += first[event];
    for (uint32_t g = layout->group_count; g-- > 0;)
        for (uint32_t i = 0; i < layout->groups[g].body->joined_count; i++)
            rules->participants[--first[layout->groups[g].body->joined[i]]] = g;
    size_t count;
    uint32_t *roots = san_move_roots(model, &count, arena);
    return roots ? san_program_open(&rules->program, layout, roots, count, arena, error)
                 : out_of_memory(error);
}

bool san_lister_open(struct san_lister *lister, const struct san_rules *rules, struct arena *arena,
                     struct error *error) {
    const struct san_layout *layout = rules->layout;
    const struct san_model *model = layout->model;
    *lister = (struct san_lister){rules, arena, error, .values = san_new_values(model, arena)};
    return (lister->values && san_view_open(&lister->view, layout, arena) &&
            NEW_IN(arena, lister->key, layout->words) &&
            NEW_IN(arena, lister->bad_sums, model->event_count) &&
            NEW_IN(arena, lister->arrivals, model->automaton_count + 1) &&
            NEW_IN(arena, lister->choices, layout->digit_count + layout->group_count)) ||
           out_of_memory(error);
}

static bool is_usable(double value) {
    return value >= 0 && value <= DBL_MAX;
}

static bool refuse_value(struct san_lister *lister, const char *what, double value, uint32_t event,
                         struct san_place place) {
    const struct san_layout *layout = lister->rules->layout;
    char state[SAN_STATE_TEXT_SIZE];
    return SAN_FAIL(layout->model, place, lister->error, "the %s of '%s' is %s in the state %s",
                    what, san_name(layout->model, layout->model->events[event].name),
                    isnan(value) ? "undefined"
                    : value < 0  ? "negative"
                                 : "infinite",
                    san_state_text(layout, &lister->view, state));
}

static bool refuse_rate(struct san_lister *lister, double rate, const struct san_arc *arc) {
    return refuse_value(lister, "rate", rate, arc->event,
                        lister->rules->layout->model->events[arc->event].place);
}

/* Reports which of a rate and a probability is at fault. */
static bool refuse_move(struct san_lister *lister, double rate, const struct san_arc *arc) {
    double probability = lister->values[arc->probability];
    if (is_usable(rate) && !is_usable(probability))
        return refuse_value(lister, "probability", probability, arc->event, arc->place);
    return refuse_rate(lister, is_usable(rate) ? (double)INFINITY : rate, arc);
}

static inline void note_sum(struct san_lister *lister, const struct san_arc *arc, double sum) {
    if (!(fabs(sum - 1) <= SUM_TOLERANCE) && !lister->bad_sums[arc->event].arc)
        lister->bad_sums[arc->event] = (struct san_bad_sum){arc, sum, lister->state};
}

/* Returns the new move's target, which starts as a copy of `key`; or NULL. */
static inline uint64_t *add_move(struct san_lister *lister, const uint64_t *key, double rate,
                                 const struct san_arc *arc) {
    size_t words = lister->rules->layout->words, count = lister->move_count;
    if (!GROW_IN(lister->arena, lister->moves, lister->move_room, count + 1) ||
        !GROW_IN(lister->arena, lister->targets, lister->target_room, (count + 1) * words)) {
        out_of_memory(lister->error);
        return NULL;
    }
    uint64_t *target = lister->targets + count * words;
    target[0] = key[0];
    if (words > 1)
        memcpy(target, key, words * sizeof *key);
    /* A product too small for a double is still a move. */
    lister->moves[lister->move_count++] = (struct san_move){rate < DBL_MIN ? DBL_MIN : rate, arc};
    return target;
}

static inline void move_single(const struct san_group *group, const struct san_arc *arc,
                               uint64_t *key) {
    key[group->digits->word] += ((uint64_t)arc->to - arc->from) * group->digits->stride;
}

static void move_member(struct san_lister *lister, uint32_t g, const struct san_arc *arc,
                        uint64_t *key) {
    const struct san_group *group = &lister->rules->layout->groups[g];
    if (group->counted) {
        san_pack_group(group, &(struct san_occupancy){arc->from, 1}, 1, -1, key);
        san_pack_group(group, &(struct san_occupancy){arc->to, 1}, 1, 1, key);
        return;
    }
    const struct san_occupancy *occupancies = lister->view.occupancies + group->offset;
    uint32_t length = lister->view.lengths[g];
    for (uint32_t i = 0; i < length; i++)
        lister->arrivals[i] = (struct san_occupancy){
            occupancies[i].state, occupancies[i].count - (occupancies[i].state == arc->from)};
    lister->arrivals[length] = (struct san_occupancy){arc->to, 1};
    san_pack_group(group, occupancies, length, -1, key);
    san_pack_group(group, lister->arrivals, length + 1, 1, key);
}

static inline bool fire_local(struct san_lister *lister, uint32_t g, uint32_t members, double rate,
                              const struct san_arc *first, const struct san_arc *end) {
    const struct san_group *group = &lister->rules->layout->groups[g];
    double sum = 0;
    bool fires = false;
    for (const struct san_arc *arc = first; arc < end; arc++) {
        double probability = lister->values[arc->probability], total = rate * probability * members;
        sum += probability;
        fires |= probability > 0;
        if (arc->to == arc->from)
            continue;
        if (!(rate > 0 && probability >= 0 && total <= DBL_MAX))
            return refuse_move(lister, rate, arc);
        if (probability == 0)
            continue;
        uint64_t *target = add_move(lister, lister->source, total, arc);
        if (!target)
            return false;
        if (group->size == 1)
            move_single(group, arc, target);
        else
            move_member(lister, g, arc, target);
    }
    if (fires)
        note_sum(lister, first, sum);
    return true;
}

static bool finish_firing(struct san_lister *lister, struct event_firing firing) {
    const struct san_layout *layout = lister->rules->layout;
    const struct san_arc *arc = lister->choices->first;
    char state[SAN_STATE_TEXT_SIZE];
    if (++lister->combinations > SAN_MOST_MOVES)
        return SAN_FAIL(
            layout->model, arc->place, lister->error,
            "the model is too large: more than the limit of %d moves leave the state %s",
            SAN_MOST_MOVES, san_state_text(layout, &lister->view, state));
    if (memcmp(lister->key, lister->source, layout->words * sizeof *lister->key) == 0) {
        lister->swaps |= firing.moves;
        return true;
    }
    if (firing.rate > DBL_MAX)
        return refuse_rate(lister, INFINITY, arc);
    return add_move(lister, lister->key, (double)firing.rate, arc) != NULL;
}

static bool choose_arcs(struct san_lister *lister, const struct san_choice *choice,
                        const struct san_arc *arc, uint32_t left, struct event_firing firing);

static bool choose_after(struct san_lister *lister, const struct san_choice *choice,
                         struct event_firing firing) {
    const struct san_choice *next = choice + 1;
    if (!choice->ends_group)
        return choose_arcs(lister, next, next->first, next->count, firing);
    const struct san_occupancy *arrivals = lister->arrivals + choice->group->offset;
    uint32_t arrived = firing.arrived;
    firing.arrived = 0;
    san_pack_group(choice->group, arrivals, arrived, 1, lister->key);
    bool ok = next == lister->choices + lister->choice_count
                  ? finish_firing(lister, firing)
                  : choose_arcs(lister, next, next->first, next->count, firing);
    san_pack_group(choice->group, arrivals, arrived, -1, lister->key);
    return ok;
}

/* The probability that some `share` of `left` members all take one arc. */
static long double weight_of_share(const struct san_layout *layout, double probability,
                                   uint32_t left, uint32_t share) {
    if (left == 1 || (share == left && probability == 1))
        return probability;
    return expl(san_log_binomial(layout, left, share) + share * logl(probability));
}

/* Every way to share `left` members of a choice among its arcs from `arc` on. */
static bool choose_arcs(struct san_lister *lister, const struct san_choice *choice,
                        const struct san_arc *arc, uint32_t left, struct event_firing firing) {
    for (; arc < choice->end; arc++) {
        double probability = lister->values[arc->probability];
        uint32_t fewest = arc + 1 == choice->end ? left : 1;
        for (uint32_t share = left; probability > 0 && share >= fewest; share--) {
            struct event_firing chosen = {
                firing.rate * weight_of_share(lister->rules->layout, probability, left, share),
                firing.arrived + 1, firing.moves || arc->to != arc->from};
            lister->arrivals[choice->group->offset + firing.arrived] =
                (struct san_occupancy){arc->to, share};
            if (!(share == left ? choose_after(lister, choice, chosen)
                                : choose_arcs(lister, choice, arc + 1, left - share, chosen)))
                return false;
        }
    }
    return true;
}

/* False if some participant has no arc with the event. */
static bool gather_choices(struct san_lister *lister, uint32_t event) {
    const struct san_rules *rules = lister->rules;
    struct san_choice *choice = lister->choices;
    for (uint32_t p = rules->first_participant[event]; p < rules->first_participant[event + 1];
         p++) {
        const struct san_group *group = &rules->layout->groups[rules->participants[p]];
        const struct san_body *body = group->body;
        for (uint32_t i = 0, length = lister->view.lengths[rules->participants[p]]; i < length;
             i++) {
            struct san_occupancy occupancy = lister->view.occupancies[group->offset + i];
            const struct san_arc *first = body->arcs + body->first_arc[occupancy.state], *end;
            const struct san_arc *last = body->arcs + body->first_arc[occupancy.state + 1];
            while (first < last && first->event < event)
                first++;
            for (end = first; end < last && end->event == event;)
                end++;
            if (first == end)
                return false;
            *choice++ = (struct san_choice){group, first, end, occupancy.count, i + 1 == length};
        }
    }
    lister->choice_count = (size_t)(choice - lister->choices);
    return true;
}

static bool only_loops(const struct san_lister *lister) {
    for (size_t i = 0; i < lister->choice_count; i++)
        for (const struct san_arc *arc = lister->choices[i].first; arc < lister->choices[i].end;
             arc++)
            if (arc->to != arc->from)
                return false;
    return true;
}

/* The usual case: single automata, each with one arc of probability 1. */
static bool leaves_no_choice(const struct san_lister *lister) {
    for (size_t i = 0; i < lister->choice_count; i++) {
        const struct san_choice *choice = &lister->choices[i];
        if (choice->group->size > 1 || choice->end - choice->first > 1 ||
            lister->values[choice->first->probability] != 1)
            return false;
    }
    return true;
}

static bool fire_without_choice(struct san_lister *lister, double rate) {
    if (only_loops(lister))
        return true;
    uint64_t *target = add_move(lister, lister->source, rate, lister->choices->first);
    for (size_t i = 0; target && i < lister->choice_count; i++)
        move_single(lister->choices[i].group, lister->choices[i].first, target);
    return target != NULL;
}

static bool fire_together(struct san_lister *lister, uint32_t event, double rate) {
    if (!gather_choices(lister, event))
        return true;
    if (is_usable(rate) && leaves_no_choice(lister))
        return fire_without_choice(lister, rate);
    const struct san_rules *rules = lister->rules;
    struct san_choice *choices = lister->choices, *end = choices + lister->choice_count;
    bool fires = true;
    for (struct san_choice *choice = choices; choice < end; choice++)
        for (const struct san_arc *arc = choice->first; arc < choice->end; arc++)
            if (!is_usable(rate) || !is_usable(lister->values[arc->probability]))
                return only_loops(lister) || refuse_move(lister, rate, arc);
    for (struct san_choice *choice = choices; choice < end; choice++) {
        while (choice->end > choice->first && lister->values[choice->end[-1].probability] == 0)
            choice->end--;
        fires &= choice->end > choice->first;
    }
    if (!fires)
        return true;
    for (struct san_choice *choice = choices; choice < end; choice++) {
        double sum = 0;
        for (const struct san_arc *arc = choice->first; arc < choice->end; arc++)
            sum += lister->values[arc->probability];
        note_sum(lister, choice->first, sum);
    }
    memcpy(lister->key, lister->source, rules->layout->words * sizeof *lister->key);
    for (uint32_t p = rules->first_participant[event]; p < rules->first_participant[event + 1];
         p++) {
        const struct san_group *group = &rules->layout->groups[rules->participants[p]];
        san_pack_group(group, lister->view.occupancies + group->offset,
                       lister->view.lengths[rules->participants[p]], -1, lister->key);
    }
    return choose_arcs(lister, choices, choices->first, choices->count,
                       (struct event_firing){.rate = rate});
}

/* A synchronising event is tried once, from the first occupancy of its first participant. */
static inline bool fire_from(struct san_lister *lister, uint32_t g, uint32_t index) {
    const struct san_rules *rules = lister->rules;
    const struct san_group *group = &rules->layout->groups[g];
    const struct san_event *events = rules->layout->model->events;
    struct san_occupancy occupancy = lister->view.occupancies[group->offset + index];
    const struct san_arc *arc = group->body->arcs + group->body->first_arc[occupancy.state];
    const struct san_arc *last = group->body->arcs + group->body->first_arc[occupancy.state + 1];
    for (const struct san_arc *end; arc < last; arc = end) {
        for (end = arc + 1; end < last && end->event == arc->event;)
            end++;
        double rate = lister->values[events[arc->event].rate];
        if (rate == 0)
            continue;
        if (!events[arc->event].synchronises) {
            if (!fire_local(lister, g, occupancy.count, rate, arc, end))
                return false;
        } else if (index == 0 && rules->participants[rules->first_participant[arc->event]] == g &&
                   !fire_together(lister, arc->event, rate)) {
            return false;
        }
    }
    return true;
}

bool san_list_moves(struct san_lister *lister, const uint64_t *key) {
    const struct san_layout *layout = lister->rules->layout;
    lister->source = key;
    lister->move_count = lister->combinations = 0;
    lister->swaps = false;
    san_unpack(layout, key, &lister->view);
    san_evaluate(&lister->rules->program, &lister->view, lister->values);
    for (uint32_t g = 0; g < layout->group_count; g++)
        for (uint32_t i = 0; i < lister->view.lengths[g]; i++)
            if (!fire_from(lister, g, i))
                return false;
    return true;
}

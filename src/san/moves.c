#include "san/moves.h"

#include "san/limits.h"
#include "san/symmetry.h"

#include <float.h>

static const double SUM_TOLERANCE = 1e-9;

/* A crowd that takes part in a synchronising event, and the arcs that its members choose from. */
struct san_choice {
    const struct san_group *group;
    const struct san_arc *first, *end;
    uint32_t count;
    bool ends_group;
};

/* A synchronising event, partly chosen. */
struct firing {
    long double rate;
    uint32_t landed; /* crowds of the current group that have their targets */
    bool moves;      /* some arc so far is not a loop */
};

bool san_rules_open(struct san_rules *rules, const struct san_layout *layout, struct error *error) {
    const struct san_model *model = layout->model;
    *rules = (struct san_rules){.layout = layout};
    if (!NEW_ARRAY(rules->first_participant, model->event_count + 1))
        return out_of_memory(error);
    uint32_t *first = rules->first_participant;
    uint64_t total = 0;
    for (uint32_t g = 0; g < layout->group_count; g++)
        total += layout->groups[g].body->joined_count;
    if (total > SAN_MOST_TERMS)
        return FAIL(error, ERROR_INPUT, "%s: the events have %.0f participants; the limit is %d",
                    model->file, (double)total, SAN_MOST_TERMS);
    if (!NEW_ARRAY(rules->participants, total))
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
    uint32_t *roots = san_move_roots(model, &count);
    bool ok = roots ? san_program_open(&rules->program, layout, roots, count, error)
                    : out_of_memory(error);
    free(roots);
    return ok;
}

void san_rules_close(struct san_rules *rules) {
    san_program_close(&rules->program);
    free(rules->first_participant);
    free(rules->participants);
    *rules = (struct san_rules){0};
}

bool san_walker_open(struct san_walker *walker, const struct san_rules *rules,
                     struct error *error) {
    const struct san_layout *layout = rules->layout;
    const struct san_model *model = layout->model;
    *walker = (struct san_walker){.rules = rules, .error = error, .values = san_new_values(model)};
    return (walker->values && san_view_open(&walker->view, layout) &&
            NEW_ARRAY(walker->key, layout->words) &&
            NEW_ARRAY(walker->doubts, model->event_count) &&
            NEW_ARRAY(walker->landings, model->automaton_count + 1) &&
            NEW_ARRAY(walker->choices, layout->digit_count + layout->group_count)) ||
           out_of_memory(error);
}

void san_walker_close(struct san_walker *walker) {
    san_view_close(&walker->view);
    free(walker->moves);
    free(walker->targets);
    free(walker->doubts);
    free(walker->key);
    free(walker->values);
    free(walker->landings);
    free(walker->choices);
}

static bool is_usable(double value) {
    return value >= 0 && value <= DBL_MAX;
}

static bool refuse_value(struct san_walker *walker, const char *what, double value, uint32_t event,
                         struct san_place place) {
    const struct san_layout *layout = walker->rules->layout;
    char state[SAN_STATE_TEXT_SIZE];
    return SAN_FAIL(layout->model, place, walker->error, "the %s of '%s' is %s in the state %s",
                    what, san_name(layout->model, layout->model->events[event].name),
                    isnan(value) ? "undefined"
                    : value < 0  ? "negative"
                                 : "infinite",
                    san_state_text(layout, &walker->view, state));
}

static bool refuse_rate(struct san_walker *walker, double rate, const struct san_arc *arc) {
    return refuse_value(walker, "rate", rate, arc->event,
                        walker->rules->layout->model->events[arc->event].place);
}

/* Why a rate and a probability do not make a move. */
static bool refuse_move(struct san_walker *walker, double rate, const struct san_arc *arc) {
    double probability = walker->values[arc->probability];
    if (is_usable(rate) && !is_usable(probability))
        return refuse_value(walker, "probability", probability, arc->event, arc->place);
    return refuse_rate(walker, is_usable(rate) ? (double)INFINITY : rate, arc);
}

static inline void note_sum(struct san_walker *walker, const struct san_arc *arc, double sum) {
    if (!(fabs(sum - 1) <= SUM_TOLERANCE) && !walker->doubts[arc->event].arc)
        walker->doubts[arc->event] = (struct san_doubt){arc, sum, walker->state};
}

/* Returns the new move's target, which starts as a copy of `key`; or NULL. */
static inline uint64_t *add_move(struct san_walker *walker, const uint64_t *key, double rate,
                                 const struct san_arc *arc) {
    size_t words = walker->rules->layout->words, count = walker->move_count;
    if (!RESERVE(walker->moves, walker->move_room, count + 1) ||
        !RESERVE(walker->targets, walker->target_room, (count + 1) * words)) {
        out_of_memory(walker->error);
        return NULL;
    }
    uint64_t *target = walker->targets + count * words;
    target[0] = key[0];
    if (words > 1)
        memcpy(target, key, words * sizeof *key);
    /* A product too small for a double is still a move. */
    walker->moves[walker->move_count++] = (struct san_move){rate < DBL_MIN ? DBL_MIN : rate, arc};
    return target;
}

static inline void move_single(const struct san_group *group, const struct san_arc *arc,
                               uint64_t *key) {
    key[group->digits->word] += ((uint64_t)arc->to - arc->from) * group->digits->stride;
}

static void move_member(struct san_walker *walker, uint32_t g, const struct san_arc *arc,
                        uint64_t *key) {
    const struct san_group *group = &walker->rules->layout->groups[g];
    if (group->counted) {
        san_pack_group(group, &(struct san_crowd){arc->from, 1}, 1, -1, key);
        san_pack_group(group, &(struct san_crowd){arc->to, 1}, 1, 1, key);
        return;
    }
    const struct san_crowd *crowds = walker->view.crowds + group->offset;
    uint32_t length = walker->view.lengths[g];
    for (uint32_t i = 0; i < length; i++)
        walker->landings[i] =
            (struct san_crowd){crowds[i].state, crowds[i].count - (crowds[i].state == arc->from)};
    walker->landings[length] = (struct san_crowd){arc->to, 1};
    san_pack_group(group, crowds, length, -1, key);
    san_pack_group(group, walker->landings, length + 1, 1, key);
}

static inline bool fire_local(struct san_walker *walker, uint32_t g, uint32_t members, double rate,
                              const struct san_arc *first, const struct san_arc *end) {
    const struct san_group *group = &walker->rules->layout->groups[g];
    double sum = 0;
    bool fires = false;
    for (const struct san_arc *arc = first; arc < end; arc++) {
        double probability = walker->values[arc->probability], total = rate * probability * members;
        sum += probability;
        fires |= probability > 0;
        if (arc->to == arc->from)
            continue;
        if (!(rate > 0 && probability >= 0 && total <= DBL_MAX))
            return refuse_move(walker, rate, arc);
        if (probability == 0)
            continue;
        uint64_t *target = add_move(walker, walker->source, total, arc);
        if (!target)
            return false;
        if (group->size == 1)
            move_single(group, arc, target);
        else
            move_member(walker, g, arc, target);
    }
    if (fires)
        note_sum(walker, first, sum);
    return true;
}

static bool finish_firing(struct san_walker *walker, struct firing firing) {
    const struct san_layout *layout = walker->rules->layout;
    const struct san_arc *arc = walker->choices->first;
    char state[SAN_STATE_TEXT_SIZE];
    if (++walker->combinations > SAN_MOST_MOVES)
        return SAN_FAIL(
            layout->model, arc->place, walker->error,
            "the model is too large: more than the limit of %d moves leave the state %s",
            SAN_MOST_MOVES, san_state_text(layout, &walker->view, state));
    if (memcmp(walker->key, walker->source, layout->words * sizeof *walker->key) == 0) {
        walker->swaps |= firing.moves;
        return true;
    }
    if (firing.rate > DBL_MAX)
        return refuse_rate(walker, INFINITY, arc);
    return add_move(walker, walker->key, (double)firing.rate, arc) != NULL;
}

static bool choose_arcs(struct san_walker *walker, const struct san_choice *choice,
                        const struct san_arc *arc, uint32_t left, struct firing firing);

static bool choose_after(struct san_walker *walker, const struct san_choice *choice,
                         struct firing firing) {
    const struct san_choice *next = choice + 1;
    if (!choice->ends_group)
        return choose_arcs(walker, next, next->first, next->count, firing);
    const struct san_crowd *landings = walker->landings + choice->group->offset;
    uint32_t landed = firing.landed;
    firing.landed = 0;
    san_pack_group(choice->group, landings, landed, 1, walker->key);
    bool ok = next == walker->choices + walker->choice_count
                  ? finish_firing(walker, firing)
                  : choose_arcs(walker, next, next->first, next->count, firing);
    san_pack_group(choice->group, landings, landed, -1, walker->key);
    return ok;
}

/* The probability that some `share` of `left` members all take one arc. */
static long double weight_of_share(const struct san_layout *layout, double probability,
                                   uint32_t left, uint32_t share) {
    if (left == 1 || (share == left && probability == 1))
        return probability;
    return expl(san_log_binomial(layout, left, share) + share * logl(probability));
}

/* Every way to share `left` members of a crowd among its arcs from `arc` on. */
static bool choose_arcs(struct san_walker *walker, const struct san_choice *choice,
                        const struct san_arc *arc, uint32_t left, struct firing firing) {
    for (; arc < choice->end; arc++) {
        double probability = walker->values[arc->probability];
        uint32_t fewest = arc + 1 == choice->end ? left : 1;
        for (uint32_t share = left; probability > 0 && share >= fewest; share--) {
            struct firing chosen = {
                firing.rate * weight_of_share(walker->rules->layout, probability, left, share),
                firing.landed + 1, firing.moves || arc->to != arc->from};
            walker->landings[choice->group->offset + firing.landed] =
                (struct san_crowd){arc->to, share};
            if (!(share == left ? choose_after(walker, choice, chosen)
                                : choose_arcs(walker, choice, arc + 1, left - share, chosen)))
                return false;
        }
    }
    return true;
}

/* False if some participant has no arc with the event. */
static bool gather_choices(struct san_walker *walker, uint32_t event) {
    const struct san_rules *rules = walker->rules;
    struct san_choice *choice = walker->choices;
    for (uint32_t p = rules->first_participant[event]; p < rules->first_participant[event + 1];
         p++) {
        const struct san_group *group = &rules->layout->groups[rules->participants[p]];
        const struct san_body *body = group->body;
        for (uint32_t i = 0, length = walker->view.lengths[rules->participants[p]]; i < length;
             i++) {
            struct san_crowd crowd = walker->view.crowds[group->offset + i];
            const struct san_arc *first = body->arcs + body->first_arc[crowd.state], *end;
            const struct san_arc *last = body->arcs + body->first_arc[crowd.state + 1];
            while (first < last && first->event < event)
                first++;
            for (end = first; end < last && end->event == event;)
                end++;
            if (first == end)
                return false;
            *choice++ = (struct san_choice){group, first, end, crowd.count, i + 1 == length};
        }
    }
    walker->choice_count = (size_t)(choice - walker->choices);
    return true;
}

static bool only_loops(const struct san_walker *walker) {
    for (size_t i = 0; i < walker->choice_count; i++)
        for (const struct san_arc *arc = walker->choices[i].first; arc < walker->choices[i].end;
             arc++)
            if (arc->to != arc->from)
                return false;
    return true;
}

/* The usual case: single automata, each with one sure arc. */
static bool leaves_no_choice(const struct san_walker *walker) {
    for (size_t i = 0; i < walker->choice_count; i++) {
        const struct san_choice *choice = &walker->choices[i];
        if (choice->group->size > 1 || choice->end - choice->first > 1 ||
            walker->values[choice->first->probability] != 1)
            return false;
    }
    return true;
}

static bool fire_without_choice(struct san_walker *walker, double rate) {
    if (only_loops(walker))
        return true;
    uint64_t *target = add_move(walker, walker->source, rate, walker->choices->first);
    for (size_t i = 0; target && i < walker->choice_count; i++)
        move_single(walker->choices[i].group, walker->choices[i].first, target);
    return target != NULL;
}

static bool fire_together(struct san_walker *walker, uint32_t event, double rate) {
    if (!gather_choices(walker, event))
        return true;
    if (is_usable(rate) && leaves_no_choice(walker))
        return fire_without_choice(walker, rate);
    const struct san_rules *rules = walker->rules;
    struct san_choice *choices = walker->choices, *end = choices + walker->choice_count;
    bool fires = true;
    for (struct san_choice *choice = choices; choice < end; choice++)
        for (const struct san_arc *arc = choice->first; arc < choice->end; arc++)
            if (!is_usable(rate) || !is_usable(walker->values[arc->probability]))
                return only_loops(walker) || refuse_move(walker, rate, arc);
    for (struct san_choice *choice = choices; choice < end; choice++) {
        while (choice->end > choice->first && walker->values[choice->end[-1].probability] == 0)
            choice->end--;
        fires &= choice->end > choice->first;
    }
    if (!fires)
        return true;
    for (struct san_choice *choice = choices; choice < end; choice++) {
        double sum = 0;
        for (const struct san_arc *arc = choice->first; arc < choice->end; arc++)
            sum += walker->values[arc->probability];
        note_sum(walker, choice->first, sum);
    }
    memcpy(walker->key, walker->source, rules->layout->words * sizeof *walker->key);
    for (uint32_t p = rules->first_participant[event]; p < rules->first_participant[event + 1];
         p++) {
        const struct san_group *group = &rules->layout->groups[rules->participants[p]];
        san_pack_group(group, walker->view.crowds + group->offset,
                       walker->view.lengths[rules->participants[p]], -1, walker->key);
    }
    return choose_arcs(walker, choices, choices->first, choices->count,
                       (struct firing){.rate = rate});
}

/* A synchronising event is tried once, from the first crowd of its first participant. */
static inline bool fire_from(struct san_walker *walker, uint32_t g, uint32_t index) {
    const struct san_rules *rules = walker->rules;
    const struct san_group *group = &rules->layout->groups[g];
    const struct san_event *events = rules->layout->model->events;
    struct san_crowd crowd = walker->view.crowds[group->offset + index];
    const struct san_arc *arc = group->body->arcs + group->body->first_arc[crowd.state];
    const struct san_arc *last = group->body->arcs + group->body->first_arc[crowd.state + 1];
    for (const struct san_arc *end; arc < last; arc = end) {
        for (end = arc + 1; end < last && end->event == arc->event;)
            end++;
        double rate = walker->values[events[arc->event].rate];
        if (rate == 0)
            continue;
        if (!events[arc->event].synchronises) {
            if (!fire_local(walker, g, crowd.count, rate, arc, end))
                return false;
        } else if (index == 0 && rules->participants[rules->first_participant[arc->event]] == g &&
                   !fire_together(walker, arc->event, rate)) {
            return false;
        }
    }
    return true;
}

bool san_list_moves(struct san_walker *walker, const uint64_t *key) {
    const struct san_layout *layout = walker->rules->layout;
    walker->source = key;
    walker->move_count = walker->combinations = 0;
    walker->swaps = false;
    san_unpack(layout, key, &walker->view);
    san_evaluate(&walker->rules->program, &walker->view, walker->values);
    for (uint32_t g = 0; g < layout->group_count; g++)
        for (uint32_t i = 0; i < walker->view.lengths[g]; i++)
            if (!fire_from(walker, g, i))
                return false;
    return true;
}

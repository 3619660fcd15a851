/* Reading one `aut` declaration. */
#include "san/language/reader.h"

#include <inttypes.h>

/* A label as written. Its target may be declared later, so arcs are made at the automaton's end. */
struct arc_label {
    uint32_t first, count; /* the states that it leaves */
    uint32_t target;       /* a name, or NO_INDEX for a step */
    int64_t step;
    const struct san_token *target_token;
    struct san_arc arc;
};

struct automaton_draft {
    struct san_reader *reader;
    uint32_t number;
    struct san_body *body;
    const struct san_token *name;
    struct arc_label *labels;
    size_t label_count, label_room, name_room;
};

static bool read_target(struct san_reader *reader, struct arc_label *label, bool in_copies,
                        bool in_from) {
    const struct san_token *token = label->target_token = reader->at;
    bool up = token_is(token, "+"), down = token_is(token, "-");
    if (!up && !down && !token_is(token, "=="))
        return san_read_reference(reader, "a target state", &label->target);
    if (in_from)
        return REFUSE(reader, token, "an arc after 'from' takes only a named target");
    uint64_t step = up || down;
    label->target = NO_INDEX;
    reader->at++;
    if (step && !in_copies)
        return REFUSE(reader, token,
                      "a step such as ++ or -- needs a replicated state, and this one is plain");
    if (step && !san_accept(reader, token->spelling) && !san_read_whole(reader, &step))
        return false;
    label->step = down ? -(int64_t)step : (int64_t)step;
    return true;
}

static bool read_label(struct automaton_draft *draft, struct arc_label label) {
    struct san_reader *reader = draft->reader;
    const struct san_token *token = reader->at;
    uint32_t name;
    if (!san_read_reference(reader, "an event", &name))
        return false;
    struct san_symbol *symbol = &reader->symbols[name];
    if (symbol->event == NO_INDEX)
        return san_refuse_undeclared(reader, token, name, "event");
    if (symbol->last_arc == reader->written_arcs)
        return REFUSE(reader, token, "the event '%s' is on this arc twice",
                      san_name(reader->model, name));
    symbol->last_arc = reader->written_arcs;
    label.arc = (struct san_arc){0, 0, symbol->event, NO_INDEX, token->place};
    if (san_accept(reader, "(")) {
        label.arc.probability = (uint32_t)(reader->at - reader->tokens);
        if (!san_skip_value(reader, "a number or a name as the probability") ||
            !san_expect(reader, ")"))
            return false;
    }
    reader->arc_count += label.count;
    if (reader->arc_count > SAN_MOST_ARCS)
        return REFUSE(reader, token, "this makes %" PRIu64 " arcs; the limit is %d",
                      reader->arc_count, SAN_MOST_ARCS);
    if (!GROW_IN(&reader->arena, draft->labels, draft->label_room, draft->label_count + 1))
        return out_of_memory(reader->error);
    draft->labels[draft->label_count++] = label;
    return true;
}

static bool read_arcs(struct automaton_draft *draft, uint32_t first, struct san_domain copies,
                      bool in_from) {
    struct san_reader *reader = draft->reader;
    while (san_accept(reader, "to")) {
        struct arc_label label = {.first = first, .count = (uint32_t)copies.count};
        reader->written_arcs++;
        if (!san_expect(reader, "(") || !read_target(reader, &label, copies.indexed, in_from) ||
            !san_expect(reader, ")"))
            return false;
        do {
            if (!read_label(draft, label))
                return false;
        } while (reader->at->kind == TOKEN_NAME && !san_at_results(reader));
    }
    return true;
}

static bool add_state(struct automaton_draft *draft, const struct san_token *token, uint32_t name) {
    struct san_reader *reader = draft->reader;
    struct san_model *model = reader->model;
    uint32_t key[] = {draft->number, name}, known = model->states.count;
    uint32_t state = dictionary_add(&model->states, key, sizeof key);
    if (state == NO_INDEX)
        return out_of_memory(reader->error);
    if (state != known)
        return REFUSE(reader, token, "the state '%s' is declared twice in '%.*s'",
                      san_name(model, name), SHOWN(draft->name));
    struct san_symbol *symbol = &reader->symbols[name];
    uint32_t position = draft->body->state_count++;
    if (symbol->position == NO_INDEX)
        symbol->position = position;
    symbol->positions_differ |= symbol->position != position;
    draft->body->state_names[position] = name;
    return true;
}

static bool read_reward(struct automaton_draft *draft, uint32_t first, uint32_t count) {
    struct san_reader *reader = draft->reader;
    if (!GROW_IN(&reader->arena, reader->rewards, reader->reward_room, reader->reward_count + 1))
        return out_of_memory(reader->error);
    reader->rewards[reader->reward_count++] =
        (struct pending_reward){draft->number, first, count, reader->at};
    if (!san_accept(reader, "+"))
        san_accept(reader, "-");
    return san_skip_value(reader, "a number or a name as the reward") && san_expect(reader, ")");
}

static bool read_state(struct automaton_draft *draft) {
    struct san_reader *reader = draft->reader;
    const struct san_token *token;
    struct san_domain copies;
    uint32_t first = draft->body->state_count, name;
    if (!san_read_declared(reader, "a state's name", &token, &copies) ||
        !san_add_name(reader, token, (struct san_domain){0}, 0, &name))
        return false;
    if (reader->symbols[name].definition != NO_INDEX)
        return REFUSE(reader, token, "the state '%.*s' has the name of an identifier",
                      SHOWN(token));
    uint64_t total = reader->model->states.count + copies.count;
    if (total > SAN_MOST_LOCAL_STATES)
        return REFUSE(reader, token, "this makes %" PRIu64 " local states; the limit is %d", total,
                      SAN_MOST_LOCAL_STATES);
    if (!GROW_IN(&reader->model->arena, draft->body->state_names, draft->name_room,
                 first + copies.count))
        return out_of_memory(reader->error);
    for (uint64_t i = 0; i < copies.count; i++)
        if (!san_add_name(reader, token, copies, i, &name) || !add_state(draft, token, name))
            return false;
    return (!san_accept(reader, "(") || read_reward(draft, first, (uint32_t)copies.count)) &&
           read_arcs(draft, first, copies, false);
}

static bool find_state(struct automaton_draft *draft, const struct san_token *token, uint32_t name,
                       uint32_t *position) {
    struct san_reader *reader = draft->reader;
    *position = san_position(reader->model, draft->number, name);
    return *position != NO_INDEX ||
           REFUSE(reader, token, "undeclared state '%s' in the automaton '%.*s'%s",
                  san_name(reader->model, name), SHOWN(draft->name),
                  reader->symbols[name].has_copies ? "; name one copy by its index" : "");
}

static bool read_from(struct automaton_draft *draft) {
    struct san_reader *reader = draft->reader;
    bool bracketed = san_accept(reader, "(");
    const struct san_token *token = reader->at;
    uint32_t name, position;
    if (!san_read_reference(reader, "a state", &name) ||
        !find_state(draft, token, name, &position) || (bracketed && !san_expect(reader, ")")))
        return false;
    return token_is(reader->at, "to")
               ? read_arcs(draft, position, (struct san_domain){.count = 1}, true)
               : EXPECTED(reader, "'to'");
}

static int compare_labels(const void *left, const void *right) {
    const struct arc_label *a = left, *b = right;
    if (a->arc.event != b->arc.event)
        return a->arc.event < b->arc.event ? -1 : 1;
    return (a->target_token > b->target_token) - (a->target_token < b->target_token);
}

/* Where the label leads from `state`, or NO_INDEX if that is past the end of its group. */
static uint32_t target_from(const struct arc_label *label, uint32_t state) {
    if (label->target != NO_INDEX)
        return label->arc.to;
    int64_t copy = (int64_t)(state - label->first) + label->step;
    return copy >= 0 && copy < label->count ? label->first + (uint32_t)copy : NO_INDEX;
}

/* A counting sort by state, which keeps the labels' order of events. */
static bool make_arcs(struct automaton_draft *draft) {
    struct san_body *body = draft->body;
    const struct arc_label *labels = draft->labels;
    for (size_t i = 0; i < draft->label_count; i++)
        for (uint32_t from = labels[i].first; from < labels[i].first + labels[i].count; from++)
            body->first_arc[from] += target_from(&labels[i], from) != NO_INDEX;
    for (uint32_t state = 0; state < body->state_count; state++)
        body->first_arc[state + 1] += body->first_arc[state];
    if (!NEW_IN(&draft->reader->model->arena, body->arcs, body->first_arc[body->state_count]))
        return out_of_memory(draft->reader->error);
    for (size_t i = draft->label_count; i-- > 0;) {
        struct san_arc arc = labels[i].arc;
        for (arc.from = labels[i].first; arc.from < labels[i].first + labels[i].count; arc.from++)
            if ((arc.to = target_from(&labels[i], arc.from)) != NO_INDEX)
                body->arcs[--body->first_arc[arc.from]] = arc;
    }
    return true;
}

static bool finish_body(struct automaton_draft *draft) {
    struct san_body *body = draft->body;
    if (!NEW_IN(&draft->reader->model->arena, body->rewards, body->state_count) ||
        !NEW_IN(&draft->reader->model->arena, body->first_arc, body->state_count + 1) ||
        !NEW_IN(&draft->reader->model->arena, body->joined, draft->label_count))
        return out_of_memory(draft->reader->error);
    for (uint32_t state = 0; state < body->state_count; state++)
        body->rewards[state] = state;
    for (size_t i = 0; i < draft->label_count; i++) {
        struct arc_label *label = &draft->labels[i];
        if (label->target != NO_INDEX &&
            !find_state(draft, label->target_token, label->target, &label->arc.to))
            return false;
    }
    if (draft->labels)
        qsort(draft->labels, draft->label_count, sizeof *draft->labels, compare_labels);
    /* A step that leads nowhere still joins its event: a queue with no room blocks arrivals. */
    for (size_t i = 0; i < draft->label_count; i++) {
        uint32_t event = draft->labels[i].arc.event;
        if (draft->reader->model->events[event].synchronises &&
            (i == 0 || event != draft->labels[i - 1].arc.event))
            body->joined[body->joined_count++] = event;
    }
    return make_arcs(draft);
}

static bool read_body(struct automaton_draft *draft) {
    struct san_reader *reader = draft->reader;
    if (!token_is(reader->at, "stt"))
        return EXPECTED(reader, "'stt'");
    while (san_accept(reader, "stt"))
        if (!read_state(draft))
            return false;
    while (san_accept(reader, "from"))
        if (!read_from(draft))
            return false;
    if (token_is(reader->at, "stt"))
        return REFUSE(reader, reader->at, "'from' must come after the automaton's last 'stt'");
    if (!token_is(reader->at, "aut") && !san_at_results(reader))
        return EXPECTED(reader, "'to', 'stt', 'from', 'aut' or 'results'");
    return finish_body(draft);
}

static bool add_copies(struct san_reader *reader, const struct san_token *token,
                       struct san_domain copies) {
    struct san_model *model = reader->model;
    uint64_t total = model->automaton_count + copies.count;
    if (total > SAN_MOST_AUTOMATA)
        return REFUSE(reader, token, "this makes %" PRIu64 " automata; the limit is %d", total,
                      SAN_MOST_AUTOMATA);
    if (!GROW_IN(&model->arena, model->automata, reader->automaton_room, total) ||
        !GROW_IN(&model->arena, model->bodies, reader->body_room, model->body_count + 1))
        return out_of_memory(reader->error);
    for (uint64_t i = 0; i < copies.count; i++) {
        uint32_t name;
        if (!san_add_name(reader, token, copies, i, &name))
            return false;
        if (reader->symbols[name].automaton != NO_INDEX)
            return REFUSE(reader, token, "the automaton '%s' is declared twice",
                          san_name(model, name));
        reader->symbols[name].automaton = model->automaton_count;
        model->automata[model->automaton_count++] = (struct san_automaton){name, model->body_count};
    }
    return true;
}

bool san_read_automaton(struct san_reader *reader) {
    struct san_model *model = reader->model;
    struct automaton_draft draft = {.reader = reader, .number = model->body_count};
    struct san_domain copies;
    if (!san_read_declared(reader, "an automaton's name", &draft.name, &copies) ||
        !add_copies(reader, draft.name, copies))
        return false;
    draft.body = &model->bodies[model->body_count++];
    *draft.body = (struct san_body){.first_state = model->states.count};
    return read_body(&draft);
}

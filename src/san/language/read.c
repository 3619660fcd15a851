/* The blocks of a file, in both readings. Until the second, every field that will hold a node
 * holds the number of the token where its expression starts. */
#include "san/language/read.h"

#include "san/language/reader.h"

#include <inttypes.h>

static uint32_t token_number(const struct san_reader *reader) {
    return (uint32_t)(reader->at - reader->tokens);
}

static bool skip_expression(struct san_reader *reader) {
    uint32_t unused;
    return san_read_expression(reader, &unused) &&
           (san_accept(reader, ";") || EXPECTED(reader, "an operator or ';'"));
}

static bool read_definition(struct san_reader *reader) {
    struct san_definition definition = {.name = reader->at};
    uint32_t name;
    if (!san_read_name(reader, "an identifier or 'events'", &name) || !san_expect(reader, "="))
        return false;
    if (reader->symbols[name].definition != NO_INDEX)
        return REFUSE(reader, definition.name, "'%.*s' is defined twice, first on line %u",
                      SHOWN(definition.name),
                      reader->definitions[reader->symbols[name].definition].name->place.line);
    definition.start = reader->at;
    if (san_accept(reader, "[") ? !san_read_range(reader, &definition.domain) ||
                                      !san_expect(reader, "]") || !san_expect(reader, ";")
                                : !skip_expression(reader))
        return false;
    if (!GROW_IN(&reader->arena, reader->definitions, reader->definition_room,
                 reader->definition_count + 1))
        return out_of_memory(reader->error);
    reader->symbols[name].definition = (uint32_t)reader->definition_count;
    reader->definitions[reader->definition_count++] = definition;
    return true;
}

/* The cursor is on the setting's value. */
static bool apply_setting(struct san_reader *reader, const char *name_text) {
    uint32_t name = dictionary_find(&reader->model->names, name_text, strlen(name_text)), unused;
    const struct san_token *start = reader->at;
    if (name == NO_INDEX || reader->symbols[name].definition == NO_INDEX)
        return REFUSE(reader, start, "the model has no identifier or domain of that name");
    struct san_definition *definition = &reader->definitions[reader->symbols[name].definition];
    if (definition->start->place.line == 0)
        return REFUSE(reader, start, "that name is given a value twice");
    definition->start = start;
    bool bracketed = san_accept(reader, "[");
    if (definition->domain.indexed) {
        if (!san_read_range(reader, &definition->domain) || (bracketed && !san_expect(reader, "]")))
            return false;
    } else if (bracketed || (start->kind == TOKEN_NUMBER && token_is(start + 1, ".."))) {
        return REFUSE(reader, start,
                      "that name is not a domain; give it a number or an expression");
    } else if (!san_read_expression(reader, &unused)) {
        return false;
    }
    if (reader->at->kind != TOKEN_END)
        return EXPECTED(reader, "nothing more");
    reader->at++;
    return true;
}

static bool read_identifiers(struct san_reader *reader, size_t file_tokens,
                             uint32_t setting_count) {
    if (token_reads(reader->at, "identifiers") || token_reads(reader->at, "Identifiers")) {
        for (reader->at++; !token_is(reader->at, "events");)
            if (!read_definition(reader))
                return false;
    } else if (!token_is(reader->at, "events")) {
        return EXPECTED(reader, "'identifiers' or 'events'");
    }
    const struct san_token *events = reader->at;
    reader->at = reader->tokens + file_tokens;
    for (uint32_t i = 0; i < setting_count; i++)
        if (!apply_setting(reader, reader->model->settings[i].name))
            return false;
    reader->at = events + 1;
    return true;
}

static bool read_event(struct san_reader *reader) {
    struct san_model *model = reader->model;
    struct san_event event = {.synchronises = token_is(reader->at++, "syn")};
    const struct san_token *token;
    struct san_domain copies;
    if (!san_read_declared(reader, "an event's name", &token, &copies))
        return false;
    bool bracketed = san_accept(reader, "(");
    event.place = token->place;
    event.rate = token_number(reader);
    if (!san_skip_value(reader, "a number or a name as the rate") ||
        (bracketed && !san_expect(reader, ")")))
        return false;
    san_accept(reader, ";");
    uint64_t total = model->event_count + copies.count;
    if (total > SAN_MOST_EVENTS)
        return REFUSE(reader, token, "this makes %" PRIu64 " events; the limit is %d", total,
                      SAN_MOST_EVENTS);
    if (!GROW_IN(&model->arena, model->events, reader->event_room, total))
        return out_of_memory(reader->error);
    for (uint64_t i = 0; i < copies.count; i++) {
        if (!san_add_name(reader, token, copies, i, &event.name))
            return false;
        if (reader->symbols[event.name].event != NO_INDEX)
            return REFUSE(reader, token, "the event '%s' is declared twice",
                          san_name(model, event.name));
        reader->symbols[event.name].event = model->event_count;
        model->events[model->event_count++] = event;
    }
    return true;
}

static bool read_events(struct san_reader *reader) {
    while (token_is(reader->at, "loc") || token_is(reader->at, "syn"))
        if (!read_event(reader))
            return false;
    return reader->model->event_count > 0 || EXPECTED(reader, "an event, 'loc' or 'syn'");
}

static bool read_reachability(struct san_reader *reader) {
    struct san_model *model = reader->model;
    model->reachability.place = reader->at->place;
    model->partial = san_accept(reader, "partial");
    if (!san_accept(reader, "reachability"))
        return EXPECTED(reader,
                        model->partial ? "'reachability'" : "'loc', 'syn' or 'reachability'");
    if (!san_expect(reader, "="))
        return false;
    model->reachability.node = token_number(reader);
    return skip_expression(reader);
}

static bool read_network(struct san_reader *reader) {
    if (!san_expect(reader, "network") ||
        !san_read_name(reader, "the network's name", &reader->model->name) ||
        !san_expect(reader, "("))
        return false;
    if (token_is(reader->at, "discrete"))
        return REFUSE(reader, reader->at,
                      "discrete networks are not solved; only continuous ones are");
    if (!san_expect(reader, "continuous") || !san_expect(reader, ")") || !san_expect(reader, "aut"))
        return false;
    do {
        if (!san_read_automaton(reader))
            return false;
    } while (san_accept(reader, "aut"));
    return true;
}

static bool read_results(struct san_reader *reader) {
    struct san_model *model = reader->model;
    for (reader->at++; reader->at->kind != TOKEN_END;) {
        const struct san_token *token = reader->at;
        struct san_formula result = {.place = token->place};
        if (!san_read_name(reader, "a result's name", &result.name) || !san_expect(reader, "="))
            return false;
        if (reader->symbols[result.name].result != NO_INDEX)
            return REFUSE(reader, token, "the result '%.*s' is defined twice", SHOWN(token));
        if (!GROW_IN(&model->arena, model->results, reader->result_room, model->result_count + 1))
            return out_of_memory(reader->error);
        result.node = token_number(reader);
        reader->symbols[result.name].result = model->result_count;
        model->results[model->result_count++] = result;
        if (!skip_expression(reader))
            return false;
    }
    return true;
}

static bool resolve_definition(struct san_reader *reader, struct san_definition *definition) {
    uint32_t unused;
    reader->last_named = NO_INDEX;
    return definition->domain.indexed || san_expand(reader, definition, definition->name, &unused);
}

/* Identifiers are expanded in the file's order. Each then finds the earlier ones done, so a long
 * chain of them does not reach the limit of nesting. */
static bool resolve_definitions(struct san_reader *reader) {
    reader->tentative = true;
    for (size_t i = 0; i < reader->definition_count; i++)
        if (!resolve_definition(reader, &reader->definitions[i]))
            return false;
    reader->tentative = false;
    for (size_t i = 0; i < reader->definition_count; i++)
        reader->definitions[i].expanded = !reader->definitions[i].uses_context;
    return true;
}

static bool resolve_at(struct san_reader *reader, uint32_t *start) {
    reader->at = reader->tokens + *start;
    reader->last_named = NO_INDEX;
    return san_read_expression(reader, start);
}

/* For a rate, a probability or a reward, where a name must be an identifier and not a state. */
static bool resolve_value(struct san_reader *reader, uint32_t *start) {
    if (*start == NO_INDEX)
        return san_add_constant(reader, 1, start);
    const struct san_token *token = reader->tokens + *start;
    token += token->kind == TOKEN_FIXED; /* a sign */
    uint32_t name;
    if (token->kind == TOKEN_NAME) {
        if (!san_add_name(reader, token, (struct san_domain){0}, 0, &name))
            return false;
        if (reader->symbols[name].definition == NO_INDEX)
            return san_refuse_undeclared(reader, token, name, "identifier");
    }
    return resolve_at(reader, start);
}

static bool resolve_reward(struct san_reader *reader, const struct pending_reward *reward) {
    struct san_model *model = reader->model;
    uint32_t node = (uint32_t)(reward->value - reader->tokens);
    if (!resolve_value(reader, &node))
        return false;
    if (model->nodes[node].operation != SAN_CONSTANT)
        return REFUSE(reader, reward->value, "a reward must be a constant, not a function");
    if (!isfinite(model->nodes[node].value))
        return REFUSE(reader, reward->value, "this reward is infinite or undefined");
    for (uint32_t i = 0; i < reward->count; i++)
        model->bodies[reward->body].rewards[reward->first + i] = model->nodes[node].value;
    return true;
}

static void bound_rewards(struct san_body *body) {
    body->least_reward = body->most_reward = body->rewards[0];
    for (uint32_t state = 1; state < body->state_count; state++) {
        body->least_reward = fmin(body->least_reward, body->rewards[state]);
        body->most_reward = fmax(body->most_reward, body->rewards[state]);
    }
}

static bool resolve_all(struct san_reader *reader) {
    struct san_model *model = reader->model;
    reader->resolving = true;
    bool ok = resolve_definitions(reader);
    for (uint32_t i = 0; ok && i < model->event_count; i++)
        ok = resolve_value(reader, &model->events[i].rate);
    ok = ok && resolve_at(reader, &model->reachability.node);
    for (struct san_body *body = model->bodies; body < model->bodies + model->body_count; body++)
        for (uint32_t i = 0; ok && i < body->first_arc[body->state_count]; i++)
            ok = resolve_value(reader, &body->arcs[i].probability);
    for (size_t i = 0; ok && i < reader->reward_count; i++)
        ok = resolve_reward(reader, &reader->rewards[i]);
    for (uint32_t i = 0; i < model->body_count; i++)
        bound_rewards(&model->bodies[i]);
    for (uint32_t i = 0; ok && i < model->result_count; i++)
        ok = resolve_at(reader, &model->results[i].node);
    for (size_t i = reader->definition_count; ok && i-- > 0;)
        ok = reader->definitions[i].used || resolve_definition(reader, &reader->definitions[i]);
    return ok;
}

static bool warn_of_lone_participants(struct san_reader *reader) {
    const struct san_model *model = reader->model;
    uint32_t *participants;
    if (!NEW_IN(&reader->arena, participants, model->event_count))
        return out_of_memory(reader->error);
    for (uint32_t i = 0; i < model->automaton_count; i++) {
        uint32_t number = model->automata[i].body;
        const struct san_body *body = &model->bodies[number];
        bool third_copy = i >= 2 && model->automata[i - 2].body == number;
        for (uint32_t k = 0; !third_copy && k < body->joined_count; k++)
            participants[body->joined[k]]++;
    }
    for (uint32_t i = 0; i < model->event_count; i++)
        if (participants[i] == 1)
            SAN_WARN(model, model->events[i].place, reader->warnings,
                     "the synchronising event '%s' has only one participant, so it acts as a local "
                     "one",
                     san_name(model, model->events[i].name));
    return true;
}

static bool read_model(struct san_reader *reader, const struct source *source,
                       uint32_t setting_count) {
    if (source->size > SAN_MOST_FILE_BYTES)
        return FAIL(reader->error, ERROR_INPUT, "%s: the file has %zu bytes; the limit is %d",
                    source->name, source->size, SAN_MOST_FILE_BYTES);
    if (!san_scan(reader, source->text, (struct san_place){1, 1}))
        return false;
    size_t file_tokens = reader->token_count;
    for (uint32_t i = 0; i < setting_count; i++)
        if (!san_scan(reader, reader->model->settings[i].value, (struct san_place){0, i}))
            return false;
    reader->at = reader->tokens;
    return read_identifiers(reader, file_tokens, setting_count) && read_events(reader) &&
           read_reachability(reader) && read_network(reader) && read_results(reader) &&
           resolve_all(reader) && warn_of_lone_participants(reader);
}

bool san_read(struct san_model *model, const struct source *source,
              const struct san_setting *settings, uint32_t setting_count,
              const struct warnings *warnings, struct error *error) {
    *model = (struct san_model){.file = source->name, .settings = settings};
    struct san_reader reader = {.model = model, .warnings = warnings, .error = error};
    bool ok = read_model(&reader, source, setting_count);
    arena_free(&reader.arena);
    dictionary_free(&reader.nodes);
    return ok;
}

bool san_is_domain(const struct source *source, const char *name) {
    struct san_model model = {.file = source->name};
    struct error ignored;
    struct san_reader reader = {.model = &model, .error = &ignored};
    bool found = false;
    if (source->size <= SAN_MOST_FILE_BYTES &&
        san_scan(&reader, source->text, (struct san_place){1, 1}))
        for (const struct san_token *token = reader.tokens; token->kind != TOKEN_END; token++)
            found |=
                token_reads(token, name) && token_is(token + 1, "=") && token_is(token + 2, "[");
    arena_free(&reader.arena);
    return found;
}

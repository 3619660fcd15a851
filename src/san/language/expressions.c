/* From the tokens of an expression to its nodes. */
#include "san/language/reader.h"

enum { MOST_PRECEDENCE_WARNINGS = 100 };

/* The language has no precedence. The usual one serves only for the warning. */
static const struct binary_operator {
    const char *spelling;
    enum san_operation operation;
    int usual_precedence;
} BINARIES[] = {{"*", SAN_MULTIPLY, 9}, {"/", SAN_DIVIDE, 9},    {"+", SAN_ADD, 8},
                {"-", SAN_SUBTRACT, 8}, {"<", SAN_LESS, 7},      {"<=", SAN_AT_MOST, 7},
                {">", SAN_GREATER, 7},  {">=", SAN_AT_LEAST, 7}, {"==", SAN_EQUAL, 6},
                {"!=", SAN_UNEQUAL, 6}, {"^", SAN_XOR, 5},       {"&&", SAN_AND, 4},
                {"||", SAN_OR, 3},      {"->", SAN_IMPLIES, 2},  {"<->", SAN_EQUIVALENT, 1}};

static bool add_node(struct san_reader *reader, struct san_node node, uint32_t *number) {
    struct san_model *model = reader->model;
    *number = 0;
    if (!reader->resolving)
        return true;
    if (!GROW_IN(&model->arena, model->nodes, reader->node_room, model->node_count + 1) ||
        (*number = dictionary_add(&reader->nodes, &node, sizeof node)) == NO_INDEX)
        return out_of_memory(reader->error);
    model->nodes[*number] = node;
    model->node_count = reader->nodes.count;
    return true;
}

bool san_add_constant(struct san_reader *reader, double value, uint32_t *node) {
    return add_node(reader, (struct san_node){SAN_CONSTANT, 0, 0, NO_INDEX, value}, node);
}

static bool add_operation(struct san_reader *reader, enum san_operation operation, uint32_t left,
                          uint32_t right, uint32_t *node) {
    const struct san_node *nodes = reader->model->nodes;
    if (reader->resolving && nodes[left].operation == SAN_CONSTANT &&
        nodes[right].operation == SAN_CONSTANT)
        return san_add_constant(reader, san_apply(operation, nodes[left].value, nodes[right].value),
                                node);
    return add_node(reader, (struct san_node){operation, left, right, NO_INDEX, 0}, node);
}

bool san_expand(struct san_reader *reader, struct san_definition *definition,
                const struct san_token *use, uint32_t *node) {
    if (definition->domain.indexed)
        return REFUSE(reader, use, "'%.*s' is a domain, which has no value", SHOWN(use));
    if (definition->expanding)
        return REFUSE(reader, use, "'%.*s' is defined in terms of itself: a cycle", SHOWN(use));
    bool used_context = reader->uses_context, named_inside = reader->named_inside;
    if (!definition->expanded ||
        (definition->uses_context && definition->named_before != reader->last_named)) {
        const struct san_token *resume = reader->at;
        definition->named_before = reader->last_named;
        definition->expanding = true;
        reader->at = definition->start;
        reader->uses_context = reader->named_inside = false;
        if (!san_read_expression(reader, &definition->node))
            return false;
        reader->at = resume;
        definition->expanding = false;
        definition->expanded = true;
        definition->uses_context = reader->uses_context;
        definition->named_after = reader->named_inside ? reader->last_named : NO_INDEX;
    }
    definition->used |= !reader->tentative;
    reader->uses_context = used_context || (definition->uses_context && !named_inside);
    reader->named_inside = named_inside || definition->named_after != NO_INDEX;
    if (definition->named_after != NO_INDEX)
        reader->last_named = definition->named_after;
    *node = definition->node;
    return true;
}

static bool resolve_state(struct san_reader *reader, const struct san_token *token, uint32_t name,
                          uint32_t *node) {
    const struct san_model *model = reader->model;
    const struct san_symbol *symbol = &reader->symbols[name];
    if (!symbol->positions_differ)
        return san_add_constant(reader, symbol->position, node);
    reader->uses_context |= !reader->named_inside;
    uint32_t position = reader->last_named == NO_INDEX
                            ? NO_INDEX
                            : san_position(model, model->automata[reader->last_named].body, name);
    if (position == NO_INDEX && (reader->named_inside || !reader->tentative))
        return REFUSE(reader, token,
                      "the state '%s' is ambiguous: automata have it in different positions; name "
                      "one of them first, with st",
                      san_name(model, name));
    return san_add_constant(reader, position, node);
}

static bool read_named_value(struct san_reader *reader, uint32_t *node) {
    const struct san_token *token = reader->at;
    uint32_t name;
    if (!san_read_reference(reader, "a value", &name))
        return false;
    if (!reader->resolving)
        return true;
    const struct san_symbol *symbol = &reader->symbols[name];
    if (symbol->definition != NO_INDEX)
        return san_expand(reader, &reader->definitions[symbol->definition], token, node);
    if (symbol->position != NO_INDEX)
        return resolve_state(reader, token, name, node);
    return san_refuse_undeclared(reader, token, name, "identifier or state");
}

static bool read_automaton_name(struct san_reader *reader, uint32_t *automaton) {
    const struct san_token *token = reader->at;
    uint32_t name;
    if (!san_read_reference(reader, "an automaton", &name))
        return false;
    *automaton = reader->symbols[name].automaton;
    return !reader->resolving || *automaton != NO_INDEX ||
           san_refuse_undeclared(reader, token, name, "automaton");
}

static bool read_state_name(struct san_reader *reader, uint32_t *name) {
    const struct san_token *token = reader->at;
    if (!san_read_reference(reader, "a state", name))
        return false;
    return !reader->resolving || reader->symbols[*name].position != NO_INDEX ||
           san_refuse_undeclared(reader, token, *name, "state");
}

static bool read_span(struct san_reader *reader, struct san_node *leaf) {
    const struct san_token *start = reader->at;
    if (!san_expect(reader, "[") || !read_automaton_name(reader, &leaf->left) ||
        !san_expect(reader, "..") || !read_automaton_name(reader, &leaf->right) ||
        !san_expect(reader, "]"))
        return false;
    const struct san_model *model = reader->model;
    return !reader->resolving || leaf->left <= leaf->right ||
           REFUSE(reader, start, "the span ends at '%s', which is declared before its start, '%s'",
                  san_name(model, model->automata[leaf->right].name),
                  san_name(model, model->automata[leaf->left].name));
}

/* After st or rw. */
static bool read_of_one(struct san_reader *reader, enum san_operation operation, uint32_t *node) {
    uint32_t automaton;
    if (!read_automaton_name(reader, &automaton))
        return false;
    reader->last_named = automaton;
    reader->named_inside = true;
    return add_node(reader, (struct san_node){operation, automaton, automaton, NO_INDEX, 0}, node);
}

static bool read_count(struct san_reader *reader, uint32_t *node) {
    struct san_node leaf = {SAN_COUNT, 0, reader->model->automaton_count - 1, NO_INDEX, 0};
    return (!token_is(reader->at, "[") || read_span(reader, &leaf)) &&
           read_state_name(reader, &leaf.state) && add_node(reader, leaf, node);
}

static bool read_rewards(struct san_reader *reader, enum san_operation operation, uint32_t *node) {
    struct san_node leaf = {operation, 0, 0, NO_INDEX, 0};
    bool state_first = operation == SAN_REWARD_PRODUCT && reader->at->kind == TOKEN_NAME;
    if ((state_first && !read_state_name(reader, &leaf.state)) || !read_span(reader, &leaf))
        return false;
    if (!state_first && reader->at->kind == TOKEN_NAME && !read_state_name(reader, &leaf.state))
        return false;
    return add_node(reader, leaf, node);
}

static bool read_extreme(struct san_reader *reader, enum san_operation operation, uint32_t *node) {
    bool square = san_accept(reader, "[");
    uint32_t left, right;
    return (square || san_expect(reader, "(")) && san_read_expression(reader, &left) &&
           san_expect(reader, ",") && san_read_expression(reader, &right) &&
           san_expect(reader, square ? "]" : ")") &&
           add_operation(reader, operation, left, right, node);
}

static bool read_term(struct san_reader *reader, uint32_t *node);

/* !x is 0 == x, and -x is 0 - x. */
static bool read_prefixed(struct san_reader *reader, enum san_operation operation, uint32_t *node) {
    uint32_t zero, operand;
    return san_add_constant(reader, 0, &zero) && read_term(reader, &operand) &&
           add_operation(reader, operation, zero, operand, node);
}

static bool read_any_term(struct san_reader *reader, uint32_t *node) {
    double number;
    if (reader->at->kind == TOKEN_NUMBER)
        return san_read_number(reader, &number) && san_add_constant(reader, number, node);
    if (san_accept(reader, "("))
        return san_read_expression(reader, node) && san_expect(reader, ")");
    if (san_accept(reader, "st"))
        return read_of_one(reader, SAN_POSITION, node);
    if (san_accept(reader, "rw"))
        return read_of_one(reader, SAN_REWARD_SUM, node);
    if (san_accept(reader, "nb"))
        return read_count(reader, node);
    if (san_accept(reader, "sum_rw"))
        return read_rewards(reader, SAN_REWARD_SUM, node);
    if (san_accept(reader, "prod_rw"))
        return read_rewards(reader, SAN_REWARD_PRODUCT, node);
    if (san_accept(reader, "min"))
        return read_extreme(reader, SAN_MIN, node);
    if (san_accept(reader, "max"))
        return read_extreme(reader, SAN_MAX, node);
    if (san_accept(reader, "!"))
        return read_prefixed(reader, SAN_EQUAL, node);
    if (san_accept(reader, "-"))
        return read_prefixed(reader, SAN_SUBTRACT, node);
    if (san_accept(reader, "+"))
        return read_term(reader, node);
    return read_named_value(reader, node);
}

static bool read_term(struct san_reader *reader, uint32_t *node) {
    *node = 0;
    if (reader->depth > SAN_DEEPEST_NESTING)
        return REFUSE(reader, reader->at, "nesting deeper than the limit of %d levels",
                      SAN_DEEPEST_NESTING);
    if (reader->resolving && ++reader->terms > SAN_MOST_TERMS)
        return REFUSE(reader, reader->at, "the expressions expand past the limit of %d terms",
                      SAN_MOST_TERMS);
    reader->depth++;
    bool ok = read_any_term(reader, node);
    reader->depth--;
    return ok;
}

static const struct binary_operator *binary_at(const struct san_token *token) {
    for (size_t i = 0; i < COUNT_OF(BINARIES); i++)
        if (token_is(token, BINARIES[i].spelling))
            return &BINARIES[i];
    return NULL;
}

/* Implication usually groups from the right. */
static bool usually_binds_first(const struct binary_operator *later,
                                const struct binary_operator *earlier) {
    return later->usual_precedence > earlier->usual_precedence ||
           (later == earlier && later->operation == SAN_IMPLIES);
}

bool san_read_expression(struct san_reader *reader, uint32_t *node) {
    if (!read_term(reader, node))
        return false;
    bool warned = reader->resolving;
    for (const struct binary_operator *last = NULL, *next; (next = binary_at(reader->at));
         last = next) {
        if (!warned && last && usually_binds_first(next, last) &&
            reader->precedence_warnings++ < MOST_PRECEDENCE_WARNINGS) {
            SAN_WARN(reader->model, reader->at->place, reader->warnings,
                     "operators have no precedence and apply from left to right, so the '%s' "
                     "before this '%s' applies first; add parentheses to say what is meant",
                     last->spelling, next->spelling);
            warned = true;
        }
        uint32_t right;
        reader->at++;
        if (!read_term(reader, &right) ||
            !add_operation(reader, next->operation, *node, right, node))
            return false;
    }
    return true;
}

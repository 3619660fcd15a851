#include "io/mip/mps_bounds.h"

static const char DEFAULT_MARKED_UPPER[] = "1";

static const struct bound_type {
    const char *spelling;
    bool sets_lower, sets_upper, takes_number;
    enum variable_kind kind;
} BOUND_TYPES[] = {
    {"up", false, true, true, VARIABLE_CONTINUOUS},
    {"bv", false, true, false, VARIABLE_BINARY},
    {"lo", true, false, true, VARIABLE_CONTINUOUS},
    {"fx", true, true, true, VARIABLE_CONTINUOUS},
    {"ui", false, true, true, VARIABLE_INTEGER},
    {"li", true, false, true, VARIABLE_INTEGER},
    {"mi", true, false, false, VARIABLE_CONTINUOUS},
    {"pl", false, true, false, VARIABLE_CONTINUOUS},
    {"fr", true, true, false, VARIABLE_CONTINUOUS},
};

void mps_mark_integer(struct variable *variable) {
    variable->kind = VARIABLE_INTEGER;
    variable->upper = DEFAULT_MARKED_UPPER;
}

static const struct bound_type *bound_type(struct text_span word) {
    for (size_t i = 0; i < COUNT_OF(BOUND_TYPES); i++)
        if (word_is(word, BOUND_TYPES[i].spelling))
            return &BOUND_TYPES[i];
    return NULL;
}

static bool set_bound(struct mip_draft *draft, struct variable *variable,
                      const struct bound_type *type, const char *number) {
    if (variable->upper == DEFAULT_MARKED_UPPER)
        variable->upper = NULL;
    if (type->kind > variable->kind)
        variable->kind = type->kind;
    if (type->kind == VARIABLE_BINARY)
        return true;
    return (!type->sets_lower ||
            draft_set_limit(draft, &variable->lower, -1, number ? number : "-inf")) &&
           (!type->sets_upper ||
            draft_set_limit(draft, &variable->upper, 1, number ? number : "inf"));
}

bool mps_read_bound(struct mps_reader *reader) {
    const struct mps_line *line = &reader->line;
    const struct text_span *fields = line->fields;
    if (word_is(fields[0], "sc") || word_is(fields[0], "si"))
        return refuse_nonlinear(&reader->draft, line->start, "semi-continuous variables");
    const struct bound_type *type = bound_type(fields[0]);
    if (!type || line->count < 2U + type->takes_number || line->count > 4)
        return mps_refuse_fields(reader, "a type such as UP, a set's name, a column and a number");
    bool names_set = line->count == 4 || (line->count == 3 && !type->takes_number);
    if (line->count == 3 && names_set && limit_end(fields[2].at) == fields[2].at + fields[2].length)
        names_set = mps_find_column(reader, fields[2]) != NO_INDEX; /* or it is as in "BV x 1" */
    if (names_set && !mps_is_first_set(reader, fields[1]))
        return true;
    struct text_span name = fields[1 + names_set];
    uint32_t known = reader->draft.names.count, item = draft_variable(&reader->draft, name);
    if (item == NO_INDEX)
        return false;
    if (item == known)
        return MPS_REFUSE(reader, "no column is named \"%.*s\"", SHOWN(name));
    const struct text_span *number = type->takes_number ? &fields[2 + names_set] : NULL;
    return (!number || mps_check_number(reader, *number, true)) &&
           set_bound(&reader->draft, &reader->draft.variables[item], type,
                     number ? number->at : NULL);
}

void mps_free_negative_columns(struct mip_draft *draft) {
    const struct reading *reading = draft->reading;
    bool warned = false;
    for (uint32_t item = 0; item < draft->names.count; item++) {
        struct variable *variable = &draft->variables[item];
        struct decimal upper;
        if (variable->lower != DEFAULT_LOWER || !variable->upper ||
            !decimal_scan(variable->upper, &upper) || !upper.negative)
            continue;
        variable->lower = NULL;
        if (!warned)
            warn_user(reading->warnings,
                      "%s:%zu: \"%.60s\" has a negative upper bound, and so no lower bound of 0",
                      reading->source->name, source_line(reading->source, variable->upper),
                      (const char *)dictionary_key(&draft->names, item));
        warned = true;
    }
}

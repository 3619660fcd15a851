#include "io/mip/draft.h"

const char DEFAULT_LOWER[] = "0";

bool draft_set_limit(struct mip_draft *draft, const char **limit, int side, const char *text) {
    bool is_finite = !is_infinite(text);
    *limit = is_finite ? text : NULL;
    return is_finite || (*text == '-') == (side < 0) ||
           REFUSE_AT(draft->reading, text, "%.*s is infinite, and so cannot be %s limit",
                     (int)min_i64(limit_end(text) - text, 40), text,
                     side < 0 ? "a lower" : "an upper");
}

static bool check_name(const struct mip_draft *draft, struct text_span name) {
    return name.length <= MAX_NAME_LENGTH ||
           REFUSE_AT(draft->reading, name.at, "the name \"%.*s...\" is over the limit of %d bytes",
                     SHOWN(name), MAX_NAME_LENGTH);
}

static bool add_variable(struct mip_draft *draft, struct text_span name, uint32_t item) {
    if (item == MAX_ITEMS)
        return REFUSE_AT(draft->reading, name.at, "over the limit of %u variables", MAX_ITEMS);
    if (item == NO_INDEX || !GROW(draft->variables, draft->variable_room, (size_t)item + 1))
        return out_of_memory(draft->reading->error);
    draft->variables[item] = (struct variable){name.at, DEFAULT_LOWER, NULL, VARIABLE_CONTINUOUS};
    return check_name(draft, name);
}

uint32_t draft_variable(struct mip_draft *draft, struct text_span name) {
    /* Long lists mostly name the variables in order, and looking at the next spares a search. */
    uint32_t known = draft->names.count, item = draft->last_found + 1;
    if (!draft->found_in_order || item >= known ||
        !same_words(name, draft_variable_name(draft, item)))
        item = dictionary_add(&draft->names, name.at, name.length);
    draft->found_in_order = item == draft->last_found + 1;
    draft->last_found = item;
    return item < known || add_variable(draft, name, item) ? item : NO_INDEX;
}

static bool make_room_for_rule(struct mip_draft *draft, struct text_span name) {
    size_t count = (size_t)draft->rule_count + 1;
    if (count > MAX_ROWS)
        return REFUSE_AT(draft->reading, name.at, "over the limit of %u rules", MAX_ROWS);
    return (GROW(draft->rules, draft->rule_room, count) &&
            GROW(draft->rule_names, draft->rule_name_room, count)) ||
           out_of_memory(draft->reading->error);
}

struct written_row *draft_add_rule(struct mip_draft *draft, struct text_span name) {
    if (!check_name(draft, name) || !make_room_for_rule(draft, name))
        return NULL;
    draft->rule_names[draft->rule_count] = name;
    draft->rules[draft->rule_count] = (struct written_row){.origin = name.at};
    return &draft->rules[draft->rule_count++];
}

void draft_free(struct mip_draft *draft) {
    dictionary_free(&draft->names);
    free(draft->variables);
    free(draft->rules);
    free(draft->rule_names);
    free(draft->terms);
}

bool refuse_nonlinear(const struct mip_draft *draft, const char *at, const char *part) {
    return REFUSE_AT(draft->reading, at,
                     "the model has %s, as in \"%.*s\"; mochila takes whole numbers under linear "
                     "rules only",
                     part, SHOWN(line_around(draft->reading->source, at)));
}

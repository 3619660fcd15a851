#include "io/mip/continuous.h"

#include "io/mip/whole.h"

#include <stdio.h>

static bool equals(const char *text, unsigned whole) {
    struct decimal number;
    return text && decimal_scan(text, &number) && number.exponent == 0 && number.digits == whole;
}

/* CPLEX, Gurobi and GLPK write a rule with two limits as an equation with a variable of their own,
 * which runs from 0 to the size of the range, or to its negative. */
static bool is_range_variable(const struct mip_draft *draft, struct term term) {
    const char *name = draft_variable_name(draft, term.item).at;
    const struct variable *variable = &draft->variables[term.item];
    if ((strncmp(name, "Rg", 2) != 0 && strncmp(name, "~r_", 3) != 0) || !equals(term.number, 1) ||
        !variable->lower || !variable->upper)
        return false;
    return equals(variable->lower, 0) ? *variable->upper != '-'
                                      : equals(variable->upper, 0) && *variable->lower == '-';
}

/* The variable stays as an item that is never taken, so that the others keep their numbers. */
static void restore_range(struct mip_draft *draft, struct written_row *rule, struct term term) {
    const struct variable *variable = &draft->variables[term.item];
    struct model *model = &draft->reading->input->model;
    bool rises = equals(variable->lower, 0), adds = term.negated == (*term.number == '-');
    rule->range = rises ? variable->upper : variable->lower;
    *(rises == adds ? &rule->low : &rule->high) = NULL;
    rule->count--;
    model->lower[term.item] = model->upper[term.item] = 0;
}

static bool restore_ranges(struct mip_draft *draft, bool *whole) {
    struct reading *reading = draft->reading;
    uint8_t *uses; /* up to 2 */
    if (!NEW_IN(&reading->arena, uses, draft->names.count))
        return out_of_memory(reading->error);
    for (size_t i = 0; i < draft->term_count; i++) {
        struct term term = draft->terms[i];
        if (term.item != CONSTANT_TERM && uses[term.item] < 2 && !equals(term.number, 0))
            uses[term.item]++;
    }
    for (size_t i = 0; i < reading->pairs.count; i++)
        uses[reading->pairs.terms[i].item] = uses[reading->pairs.partners[i].item] = 2;
    for (uint32_t row = 0; row < draft->rule_count; row++) {
        struct written_row *rule = &draft->rules[row];
        if (rule->count == 0 || !rule->low || rule->low != rule->high)
            continue;
        struct term last = rule->terms[rule->count - 1];
        if (last.item == CONSTANT_TERM || whole[last.item] || uses[last.item] > 1 ||
            !is_range_variable(draft, last))
            continue;
        restore_range(draft, rule, last);
        whole[last.item] = true;
        reading->counts = NULL; /* which marks the preview as out of date */
    }
    return true;
}

static bool refuse_continuous(const struct mip_draft *draft, const bool *whole, uint32_t item) {
    uint32_t others = 0;
    for (uint32_t later = item + 1; later < draft->names.count; later++)
        others += !whole[later];
    char more[48] = "";
    if (others)
        snprintf(more, sizeof more, " (as %s %u more)", others == 1 ? "is" : "are", others);
    return REFUSE_AT(
        draft->reading, draft->variables[item].at,
        "the variable \"%.*s\" is continuous%s, and no equation forces it to be whole; "
        "mochila chooses whole numbers only, so declare it integer or binary",
        SHOWN(draft_variable_name(draft, item)), more);
}

bool settle_continuous(struct mip_draft *draft, struct written_model *written, bool *whole) {
    struct reading *reading = draft->reading;
    if (!memchr(whole, false, draft->names.count))
        return true;
    if (!preview_model(reading, written) ||
        !spread_wholeness(&reading->input->model, whole, reading->error) ||
        !restore_ranges(draft, whole))
        return false;
    const bool *first = memchr(whole, false, draft->names.count);
    return !first || refuse_continuous(draft, whole, (uint32_t)(first - whole));
}

#include "io/rules/row_maker.h"

#include "io/rules/rule.h"

#include <stdarg.h>
#include <stdio.h>

bool maker_reserve(struct row_maker *maker, uint64_t rows, uint64_t items) {
    const struct reading *reading = maker->reading;
    maker->reserved_rows += rows;
    maker->reserved_terms += min_u64(items, MAX_RULE_COEFFICIENTS + 1) * maker->knapsacks;
    if (maker->reserved_rows > MAX_RULE_ROWS)
        return FAIL(reading->error, ERROR_INPUT,
                    "%s: with one for each group, the rules are over the limit of %d",
                    reading->source->name, MAX_RULE_ROWS);
    return maker->reserved_terms <= MAX_RULE_COEFFICIENTS ||
           FAIL(reading->error, ERROR_INPUT,
                "%s: the rules%s are over the limit of %d coefficients", reading->source->name,
                maker->knapsacks > 1 ? " and knapsacks" : "", MAX_RULE_COEFFICIENTS);
}

bool maker_add_term(struct row_maker *maker, struct term term) {
    if (!GROW_IN(&maker->reading->arena, maker->terms, maker->room, maker->count + 1))
        return out_of_memory(maker->reading->error);
    maker->terms[maker->count++] = term;
    return true;
}

bool maker_add_item(struct row_maker *maker, uint32_t item, const char *number, bool negated) {
    for (uint32_t k = 0; k < maker->knapsacks; k++)
        if (!maker_add_term(maker, (struct term){number, item * maker->knapsacks + k, negated}))
            return false;
    return true;
}

bool maker_end_row(struct row_maker *maker, struct written_row limits, const char *name, ...) {
    struct reading *reading = maker->reading;
    char text[MAX_RULE_BYTES + 2 * LONGEST_NAME_IN_ROW];
    va_list arguments;
    va_start(arguments, name);
    vsnprintf(text, sizeof text, name, arguments);
    va_end(arguments);
    limits.terms = maker->terms;
    limits.count = maker->count;
    maker->count = 0;
    return scale_rule(reading, &limits) &&
           names_add(&reading->input->row_names, text, strlen(text), reading->error);
}

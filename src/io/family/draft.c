#include "io/family/draft.h"

#include "io/rules/knapsack_rows.h"
#include "io/written_pairs.h"

#include <stdarg.h>
#include <stdio.h>

static bool create_model(struct family_draft *draft, uint32_t items, uint32_t knapsacks) {
    struct row_maker *maker = &draft->maker;
    struct reading *reading = maker->reading;
    maker->knapsacks = max_u32(knapsacks, 1);
    /* Only knapsacks can make a model much larger than its file. */
    if (knapsacks && !maker_reserve(maker, (uint64_t)knapsacks + items, 2 * (uint64_t)items))
        return false;
    uint32_t count = items * maker->knapsacks;
    bool ok = (NEW_IN(&reading->arena, draft->values, count) || out_of_memory(reading->error)) &&
              model_create(&reading->input->model, count, 1, reading->error);
    for (uint32_t item = 0; ok && item < count; item++)
        draft->values[item] = (struct term){"0", .item = item};
    for (uint32_t knapsack = 0; ok && knapsack < knapsacks; knapsack++)
        ok = name_knapsack(reading, NULL);
    return ok;
}

bool family_begin(struct family_draft *draft, uint32_t items, uint32_t knapsacks) {
    if (draft->walk.arena)
        FAMILY_TRY(draft, create_model(draft, items, knapsacks));
    return draft->walk.arena && !draft->walk.failed;
}

static bool replace_capacities(struct reading *reading, const char **capacities, uint32_t count) {
    if (!reserve_constraints(reading, count))
        return false;
    reading->constraints = count;
    for (uint32_t row = 0; row < count; row++)
        reading->weights[row].capacity = capacities[row];
    bool ok = set_capacities(reading);
    for (uint32_t row = 0; row < count; row++)
        capacities[row] = reading->weights[row].capacity;
    return ok;
}

void family_capacities(struct family_draft *draft, const char **capacities, uint32_t count) {
    FAMILY_TRY(draft, replace_capacities(draft->maker.reading, capacities, count));
}

void family_value(struct family_draft *draft, uint32_t item, const char *field) {
    FAMILY_TRY(draft, check_number(draft->maker.reading, field, "value"));
    draft->values[item].number = field;
}

void family_pair(struct family_draft *draft, uint32_t first, uint32_t second, const char *field) {
    struct reading *reading = draft->maker.reading;
    FAMILY_TRY(draft, check_number(reading, field, "pair value") &&
                          add_pair(reading, (struct term){field, .item = first}, second, false));
}

void family_name(struct family_draft *draft, const char *name, ...) {
    struct reading *reading = draft->maker.reading;
    char text[LABEL_TEXT_SIZE];
    va_list arguments;
    va_start(arguments, name);
    vsnprintf(text, sizeof text, name, arguments);
    va_end(arguments);
    FAMILY_TRY(draft, names_add(&reading->input->item_names, text, strlen(text), reading->error));
}

void family_weight(struct family_draft *draft, uint32_t item, const char *field) {
    FAMILY_TRY(draft, check_amount(draft->maker.reading, field, "weight") &&
                          maker_add_term(&draft->maker, (struct term){field, .item = item}));
}

void family_ones(struct family_draft *draft, uint32_t first, uint32_t count) {
    for (uint32_t item = first; item < first + count; item++)
        FAMILY_TRY(draft, maker_add_term(&draft->maker, (struct term){"1", .item = item}));
}

uint32_t family_index(struct family_draft *draft, const char *field, const char *what,
                      uint32_t base, uint32_t count) {
    struct number_walk *walk = &draft->walk;
    uint32_t number = base;
    FAMILY_TRY(draft, read_count(walk->source, field, what, UINT32_MAX, &number, walk->error));
    if (number < base || number - base >= count)
        WALK_REFUSE(walk, field, "the %s %u is not from %u to %u", what, number, base,
                    base + count - 1);
    return walk->failed ? 0 : number - base;
}

void family_expect(struct family_draft *draft, const char *field, const char *what,
                   uint32_t number) {
    if (family_index(draft, field, what, 0, UINT32_MAX) != number)
        WALK_REFUSE(&draft->walk, field, "expected the %s %u, but found %.*s", what, number,
                    shown_length(field), field);
}

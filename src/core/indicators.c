#include "core/indicators.h"

#include "core/arrays.h"
#include "core/check.h"

static void append(struct selection *selection, uint32_t item, int64_t count) {
    if (selection->counts)
        selection->counts[selection->count] = count;
    selection->items[selection->count++] = item;
}

bool add_indicators(const struct input *input, const struct selection *choice,
                    struct selection *whole, struct error *error) {
    const struct indicators *indicators = &input->indicators;
    uint32_t knapsacks = knapsack_count(input), items = user_items(input);
    if (!selection_create(whole, choice->count + indicators->count, choice->counts != NULL, error))
        return false;
    for (uint32_t i = 0; i < choice->count; i++) {
        if (choice->items[i] / knapsacks >= items)
            return FAIL(error, ERROR_RUN, "there is no item %u: the instance has %u",
                        choice->items[i] / knapsacks + 1, items);
        append(whole, choice->items[i], selection_count(choice, i));
    }
    for (uint32_t i = 0, place = 0; i < indicators->count; i++) {
        bool taken = false;
        for (; place < choice->count && choice->items[place] / knapsacks <= indicators->of[i];
             place++)
            taken |= choice->items[place] / knapsacks == indicators->of[i] &&
                     selection_count(choice, place) > 0;
        if (taken)
            append(whole, (items + i) * knapsacks, 1);
    }
    return true;
}

void drop_indicators(const struct input *input, struct selection *selection) {
    while (selection->count > 0 &&
           selection->items[selection->count - 1] / knapsack_count(input) >= user_items(input))
        selection->count--;
}

bool check_choice(const struct input *input, const struct selection *choice, int64_t *totals,
                  struct error *error) {
    struct selection whole = {0};
    bool ok =
        add_indicators(input, choice, &whole, error) && check_rules(input, &whole, totals, error);
    selection_free(&whole);
    return ok;
}

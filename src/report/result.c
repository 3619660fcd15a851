#include "report/result.h"

#include "core/arrays.h"

#include <inttypes.h>

const char *rule_name(const struct input *input, uint32_t row, char text[RULE_NUMBER_SIZE]) {
    const char *name = name_at(&input->row_names, row);
    snprintf(text, RULE_NUMBER_SIZE, "rule %u", row + 1);
    return name && *name ? name : text;
}

uint32_t distinct_items(const struct input *input, const struct selection *selection) {
    uint32_t knapsacks = knapsack_count(input), count = 0;
    for (uint32_t i = 0; i < selection->count; i++)
        count += i == 0 || selection->items[i] / knapsacks != selection->items[i - 1] / knapsacks;
    return count;
}

bool name_conflict(const struct input *input, const struct conflict *conflict, struct names *names,
                   struct error *error) {
    char text[2 * LABEL_TEXT_SIZE], label[LABEL_TEXT_SIZE];
    if (conflict->item != NO_INDEX) {
        snprintf(text, sizeof text, "the bounds of %s: at least %" PRId64 " and at most %" PRId64,
                 item_label(input, conflict->item, label),
                 stated_lower(&input->model, conflict->item),
                 stated_upper(&input->model, conflict->item));
        return names_add(names, text, strlen(text), error);
    }
    for (uint32_t i = 0; i < conflict->rows.count; i++) {
        const char *name = rule_name(input, conflict->rows.items[i], text);
        if (!names_add(names, name, strlen(name), error))
            return false;
    }
    return true;
}

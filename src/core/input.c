#include "core/input.h"

#include "core/arrays.h"

#include <stdio.h>

const char *item_label(const struct input *input, uint32_t item, char text[LABEL_TEXT_SIZE]) {
    uint32_t knapsacks = knapsack_count(input);
    const char *name = name_at(&input->item_names, item / knapsacks);
    int length = name && *name ? snprintf(text, LABEL_TEXT_SIZE, "\"%.60s\"", name)
                               : snprintf(text, LABEL_TEXT_SIZE, "item %u", item / knapsacks + 1);
    if (input->knapsack_names.count)
        snprintf(text + length, LABEL_TEXT_SIZE - (size_t)length, " in \"%.40s\"",
                 name_at(&input->knapsack_names, item % knapsacks));
    return text;
}

const char *row_label(const struct input *input, uint32_t row, char text[LABEL_TEXT_SIZE]) {
    const char *name = name_at(&input->row_names, row);
    if (name && *name)
        snprintf(text, LABEL_TEXT_SIZE, "the rule \"%.100s\"", name);
    else
        snprintf(text, LABEL_TEXT_SIZE, "rule %u", row + 1);
    return text;
}

bool column_uses_add(struct column_uses *uses, size_t column, enum column_use use,
                     struct error *error) {
    if (!GROW(uses->at, uses->room, uses->count + 1))
        return out_of_memory(error);
    uses->at[uses->count++] = (struct used_column){column, use};
    return true;
}

void input_free(struct input *input) {
    model_free(&input->model);
    names_free(&input->item_names);
    names_free(&input->row_names);
    names_free(&input->objective_names);
    names_free(&input->knapsack_names);
    free(input->indicators.of);
    free(input->columns.at);
    names_free(&input->columns.titles);
    free(input->front.at);
    *input = (struct input){0};
}

#include "report/changes.h"

#include "core/text.h"

#include <stdlib.h>

const char *describe_changes(const struct input *input, const struct selection *changes,
                             uint32_t most, char text[CHANGES_TEXT_SIZE]) {
    *text = '\0';
    for (uint32_t i = 0; i < min_u32(changes->count, most); i++) {
        char label[LABEL_TEXT_SIZE];
        int64_t change = selection_count(changes, i);
        text_append(text, CHANGES_TEXT_SIZE, "%s%c", i ? ", " : "", change > 0 ? '+' : '-');
        if (input->model.upper || llabs(change) > 1)
            text_append(text, CHANGES_TEXT_SIZE, "%lld x ", llabs(change));
        text_append(text, CHANGES_TEXT_SIZE, "%s", item_label(input, changes->items[i], label));
    }
    if (changes->count > most)
        text_append(text, CHANGES_TEXT_SIZE, ", and %u more", changes->count - most);
    return text_make_one_line(text);
}

const char *describe_step(const struct input *input, const struct selection *from,
                          const struct selection *to, uint32_t most, char text[CHANGES_TEXT_SIZE]) {
    struct selection changes;
    if (!selection_sum(&changes, to, -1, from, &(struct error){0}))
        return "(no memory to say how it differs)";
    describe_changes(input, &changes, most, text);
    selection_free(&changes);
    return text;
}

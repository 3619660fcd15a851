#include "presolve/decisions.h"

#include "core/arrays.h"

bool decisions_open(struct decisions *decisions, uint32_t items, uint32_t most) {
    *decisions = (struct decisions){.items = items};
    return NEW_ARRAY(decisions->starts, (size_t)most + 1) && NEW_ARRAY(decisions->base, items);
}

void decisions_free(struct decisions *decisions) {
    free(decisions->starts);
    free(decisions->base);
    row_list_free(&decisions->options);
    *decisions = (struct decisions){0};
}

bool add_option(struct decisions *decisions, const struct entry *counts, size_t size) {
    struct entry *entries = row_list_reserve(&decisions->options, size);
    if (!entries)
        return false;
    for (size_t i = 0; i < size; i++)
        entries[i] = counts[i];
    row_list_commit(&decisions->options, size, NO_LOW, NO_HIGH);
    return true;
}

bool are_choices(const struct decisions *decisions, const uint16_t *choices) {
    for (uint32_t decision = 0; decision < decisions->count; decision++)
        if (decisions->starts[decision] + choices[decision] >= decisions->starts[decision + 1])
            return false;
    return true;
}

void counts_of_choices(const struct decisions *decisions, const uint16_t *choices,
                       int64_t *counts) {
    memcpy(counts, decisions->base, decisions->items * sizeof *counts);
    for (uint32_t decision = 0; decision < decisions->count; decision++)
        FOR_OPTION (entry, &decisions->options, decisions->starts[decision] + choices[decision])
            counts[entry->index] = entry->coefficient;
}

/* Its size, or -1 if the counts differ from it. */
static int64_t match_size(const struct row_list *options, uint32_t option, const int64_t *counts) {
    FOR_OPTION (entry, options, option)
        if (counts[entry->index] != entry->coefficient)
            return -1;
    return (int64_t)(options->rows[option].end - options->rows[option].first);
}

void choices_of_counts(const struct decisions *decisions, const int64_t *counts,
                       uint16_t *choices) {
    for (uint32_t decision = 0; decision < decisions->count; decision++) {
        uint32_t first = decisions->starts[decision], best = first;
        int64_t longest = -1;
        for (uint32_t option = first; option < decisions->starts[decision + 1]; option++) {
            int64_t size = match_size(&decisions->options, option, counts);
            best = size > longest ? option : best;
            longest = max_i64(longest, size);
        }
        choices[decision] = (uint16_t)(best - first);
    }
}

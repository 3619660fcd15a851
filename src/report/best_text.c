/* The list of --best for people. Each solution is shown by how it differs from the first. */
#include "core/decimal.h"
#include "report/parts.h"
#include "report/result.h"

#include <stdlib.h>

enum { SHOWN_SOLUTIONS = 10, SHOWN_CHANGES = 6 };

static void print_change(FILE *file, const struct input *input, uint32_t item, int64_t change) {
    char label[LABEL_TEXT_SIZE];
    fputs(change > 0 ? "+" : "-", file);
    if (input->model.upper || llabs(change) > 1)
        fprintf(file, "%lld x ", llabs(change));
    print_user_line(file, item_label(input, item, label));
}

static uint32_t item_at(const struct selection *selection, uint32_t place) {
    return place < selection->count ? selection->items[place] : UINT32_MAX;
}

static void print_changes(FILE *file, const struct input *input, const struct selection *from,
                          const struct selection *to) {
    uint32_t changes = 0;
    for (uint32_t before = 0, after = 0; before < from->count || after < to->count;) {
        uint32_t item = min_u32(item_at(from, before), item_at(to, after));
        int64_t change = item_at(to, after) == item ? selection_count(to, after++) : 0;
        change -= item_at(from, before) == item ? selection_count(from, before++) : 0;
        if (change != 0 && changes++ < SHOWN_CHANGES) {
            fputs(changes > 1 ? ", " : "  ", file);
            print_change(file, input, item, change);
        }
    }
    if (changes > SHOWN_CHANGES)
        fprintf(file, ", and %u more", changes - SHOWN_CHANGES);
}

static void print_listed(FILE *file, const struct input *input, const struct shortlist *list,
                         size_t place) {
    const struct objective *objective = &input->model.objectives[0];
    const struct solution *solution = &list->entries[place].solution;
    char value[DECIMAL_TEXT_SIZE];
    fprintf(
        file, "%10zu  %s", place + 1,
        decimal_format(in_own_sign(objective, solution->value), objective->scale.places, value));
    if (place == 0)
        fputs("  the items above", file);
    else
        print_changes(file, input, &list->entries[0].solution.selection, &solution->selection);
    fputc('\n', file);
}

void print_best(FILE *file, const struct input *input, const struct result *result) {
    const struct shortlist *list = &result->best;
    fprintf(file, "best     %zu solution%s (%s):\n", list->count, plural(list->count),
            !result->best_proved         ? "not proved: others may be better"
            : list->count < list->wanted ? "proved: there are no others"
                                         : "proved: no other beats the last");
    for (size_t place = 0; place < min_u64(list->count - 1, SHOWN_SOLUTIONS); place++)
        print_listed(file, input, list, place);
    if (list->count - 1 > SHOWN_SOLUTIONS)
        fprintf(file, "         ... %s\n", ALL_IN_JSON);
    print_listed(file, input, list, list->count - 1);
}

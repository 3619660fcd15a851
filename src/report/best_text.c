/* The list of --best for people. Each solution is shown by how it differs from the first. */
#include "core/decimal.h"
#include "report/changes.h"
#include "report/parts.h"
#include "report/result.h"

enum { SHOWN_SOLUTIONS = 10, SHOWN_CHANGES = 6 };

static void print_listed(FILE *file, const struct input *input, const struct shortlist *list,
                         size_t place) {
    const struct objective *objective = &input->model.objectives[0];
    const struct solution *solution = &list->entries[place].solution;
    char value[DECIMAL_TEXT_SIZE], changes[CHANGES_TEXT_SIZE];
    fprintf(
        file, "%10zu  %s", place + 1,
        decimal_format(in_own_sign(objective, solution->value), objective->scale.places, value));
    fprintf(file, "  %s\n",
            place == 0 ? "the items above"
                       : describe_step(input, &list->entries[0].solution.selection,
                                       &solution->selection, SHOWN_CHANGES, changes));
}

const char *describe_list(const struct result *result) {
    return !result->best_proved                       ? "not proved: others may be better"
           : result->best.count < result->best.wanted ? "proved: there are no others"
                                                      : "proved: no other beats the last";
}

void print_best(FILE *file, const struct input *input, const struct result *result) {
    const struct shortlist *list = &result->best;
    fprintf(file, "best     %zu solution%s (%s):\n", list->count, plural(list->count),
            describe_list(result));
    for (size_t place = 0; place < min_u64(list->count - 1, SHOWN_SOLUTIONS); place++)
        print_listed(file, input, list, place);
    if (list->count - 1 > SHOWN_SOLUTIONS)
        fprintf(file, "         ... %s\n", ALL_IN_JSON);
    print_listed(file, input, list, list->count - 1);
}

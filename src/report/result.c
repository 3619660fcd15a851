#include "report/result.h"

#include "core/arrays.h"
#include "core/sort.h"
#include "io/output.h"

#include <inttypes.h>

mochila_format format_of_path(const char *path) {
    if (path && (has_extension(path, ".html") || has_extension(path, ".htm")))
        return MOCHILA_FORMAT_HTML;
    return path && has_extension(path, ".csv") ? MOCHILA_FORMAT_CSV : MOCHILA_FORMAT_JSON;
}

bool check_fits_csv(bool has_list, bool has_sweep, bool has_explanations, struct error *error) {
    return has_list + has_sweep + has_explanations <= 1 ||
           FAIL(error, ERROR_INPUT,
                "a CSV result holds only one of --best, --sweep and --explain; save it as .json or "
                ".html");
}

const char *rule_name(const struct input *input, uint32_t row, char text[RULE_NUMBER_SIZE]) {
    const char *name = name_at(&input->row_names, row);
    snprintf(text, RULE_NUMBER_SIZE, "rule %u", row + 1);
    return name && *name ? name : text;
}

const char *describe_limits(const struct row *row, char text[LIMITS_SIZE]) {
    char low[DECIMAL_TEXT_SIZE], high[DECIMAL_TEXT_SIZE];
    decimal_format(row->low, row->scale.places, low);
    decimal_format(row->high, row->scale.places, high);
    if (row->low == NO_LOW && row->high == NO_HIGH)
        return "no limit";
    if (row->low == NO_LOW)
        snprintf(text, LIMITS_SIZE, "at most %s", high);
    else if (row->high == NO_HIGH || row->low == row->high)
        snprintf(text, LIMITS_SIZE, "%s %s", row->high == NO_HIGH ? "at least" : "exactly", low);
    else
        snprintf(text, LIMITS_SIZE, "%s to %s", low, high);
    return text;
}

uint32_t choose_rules(const struct model *model, uint32_t most, uint64_t *shown) {
    uint32_t count = 0;
    for (uint32_t row = 0; row < model->row_count; row++) {
        uint32_t place = count;
        for (; place > 0 && model->rows[shown[place - 1]].size < model->rows[row].size; place--)
            if (place < most)
                shown[place] = shown[place - 1];
        if (place < most)
            shown[place] = row;
        count = min_u32(count + 1, most);
    }
    qsort(shown, count, sizeof *shown, compare_u64);
    return count;
}

const char *describe_stop(enum stop stop) {
    static const char *const reasons[] = {
        [STOP_PROOF] = "proof complete",    [STOP_ITERATIONS] = "all iterations done",
        [STOP_TIME] = "time limit reached", [STOP_TARGET] = "target reached",
        [STOP_SIGNAL] = "interrupted",      [STOP_MEMORY] = "memory limit reached",
        [STOP_GAP] = "gap reached",         [STOP_GPU] = "no GPU left"};
    return reasons[stop];
}

int64_t coefficient_of(const struct row *row, uint32_t item) {
    uint32_t entry = row->items && row->size ? count_below(row->items, row->size, item) : item;
    return entry < row->size && row_item(row, entry) == item ? row->coefficients[entry] : 0;
}

uint32_t distinct_items(const struct input *input, const struct selection *selection) {
    uint32_t knapsacks = knapsack_count(input), count = 0;
    for (uint32_t i = 0; i < selection->count; i++)
        count += i == 0 || selection->items[i] / knapsacks != selection->items[i - 1] / knapsacks;
    return count;
}

mochila_what_if what_if_at(const mochila_result *answer, uint32_t number) {
    const struct answers *answers = &answer->what_ifs;
    const struct known_solution *known = solution_of(answers, number);
    int64_t sign = answer->minimised ? -1 : 1, bound = answers->at[number].bound;
    mochila_what_if what_if = {(mochila_outcome)status_of(answers, number),
                               .value = known ? sign * known->value : MOCHILA_NO_VALUE,
                               .bound = bound == INT64_MAX ? MOCHILA_NO_VALUE : sign * bound};
    if (known)
        what_if.changes =
            (mochila_choice){known->changes.count, known->changes.items, known->changes.counts};
    while (what_if.changes.size > 0 && /* indicators */
           what_if.changes.items[what_if.changes.size - 1] / answer->knapsacks >= answer->items)
        what_if.changes.size--;
    if (number < answers->sweep.count) {
        what_if.limit = sweep_limit(&answers->sweep, number);
        what_if.limit_decimals = answers->sweep.places;
    }
    return what_if;
}

bool what_if_selection(const mochila_result *answer, mochila_what_if what_if,
                       struct selection *selection) {
    struct selection changes = as_selection(what_if.changes);
    *selection = (struct selection){0};
    return what_if.value == MOCHILA_NO_VALUE ||
           selection_sum(selection, &answer->result.selection, 1, &changes, &(struct error){0});
}

int64_t what_if_loss(const mochila_result *answer, mochila_what_if what_if) {
    if (what_if.value == MOCHILA_NO_VALUE || !has_solution(&answer->result))
        return 0;
    return answer->result.value - (answer->minimised ? -what_if.value : what_if.value);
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

#include "io/rules/any_layout.h"

#include "io/rules/rule_rows.h"

static bool check_only_counts(struct rule *rule, const struct reading *reading) {
    rule->column = rule->group_column = NO_COLUMN;
    return (!rule->title && !rule->group_title) ||
           FAIL_IN_RULE(rule, reading->error,
                        "%s is no table, so it has no column \"%.40s\" and a rule can only limit "
                        "the count",
                        reading->source->name, rule->title ? rule->title : rule->group_title);
}

bool apply_to_any_layout(struct reading *reading) {
    struct input *input = reading->input;
    struct rule_list rules = {0};
    if (reading->options->minimize)
        objective_minimise(&input->model.objectives[0], input->model.items);
    bool ok = rule_list_read(&rules, reading);
    for (size_t i = 0; ok && i < rules.count; i++)
        ok = check_only_counts(&rules.at[i], reading);
    while (ok && rules.count > 0 && input->row_names.count < input->model.row_count)
        ok = names_add(&input->row_names, "", 0, reading->error);
    struct row_maker maker = {reading, input->model.items, .knapsacks = 1};
    struct table_cells no_columns = {.header = &(struct header){0}};
    reading->is_general |= rules.count > 0;
    return ok && add_rule_rows(&maker, &rules, &no_columns);
}

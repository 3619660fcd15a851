#include "io/rules/rule_rows.h"

#include "core/decimal.h"
#include "io/rules/groups.h"
#include "io/rules/nearest.h"
#include "io/table/titles.h"

#include <stdio.h>

struct rule_job {
    struct row_maker *maker;
    const struct table_cells *cells;
    struct groups *groups; /* by column, each made when a rule first needs it */
    struct error *error;
    /* The rule at hand. */
    const struct rule *rule;
    char low[MAX_RULE_BYTES + 1], high[MAX_RULE_BYTES + 1];
};

#define REFUSE(job, ...) FAIL_IN_RULE((job)->rule, (job)->error, __VA_ARGS__)

static const char *title_of(const struct rule_job *job, size_t column) {
    return column_title(job->cells->header, column);
}

/* Items whose lookup failed would else make a group of their own, and escape their real one. */
static bool check_values(const struct rule_job *job, size_t column) {
    const struct groups *groups = &job->groups[column];
    for (uint32_t group = 0; group < groups->values.count; group++) {
        const char *value = groups->values.text + groups->values.starts[group];
        if (is_formula_error(value))
            return FAIL_AT_ITEM(job->cells, group_items(groups, group).at[0], job->error,
                                "\"%s\" in column \"%.40s\" is a formula's error; mend it, or "
                                "empty the cell if the item is in no group",
                                value, title_of(job, column));
    }
    return true;
}

static const struct groups *groups_of(struct rule_job *job, size_t column) {
    const struct table_cells *cells = job->cells;
    const struct names *texts = &cells->columns[column].texts;
    struct groups *groups = &job->groups[column];
    bool lists = cells->columns[column].holds_lists;
    if (groups->starts)
        return groups;
    if (!groups_make(groups, texts, lists ? GROUP_LISTS : GROUP_ALIKE, job->error) ||
        !check_values(job, column))
        return NULL;
    if (groups->respelt_item != NO_INDEX)
        warn_user(job->maker->reading->warnings,
                  "%s:%zu: \"%.40s\" in column \"%.40s\" is taken for \"%.40s\"",
                  cells->staged.name,
                  source_line(&cells->staged, cells->rows[groups->respelt_item]),
                  name_at(texts, groups->respelt_item), title_of(job, column),
                  name_at(&groups->values, groups->respelt_group));
    return groups;
}

/* A rule that touches no item is nearly always a slip, and would pass unnoticed. */
static bool reserve_rule(struct rule_job *job) {
    const struct rule *rule = job->rule;
    if (rule->group_column == NO_COLUMN)
        return maker_reserve(job->maker, 1, job->maker->items);
    const struct groups *groups = groups_of(job, rule->group_column);
    if (!groups)
        return false;
    size_t count = groups->values.count;
    if (count == 0 && !rule->may_be_idle)
        return REFUSE(job, "no item has a value in column \"%.40s\"",
                      title_of(job, rule->group_column));
    if (!rule->group)
        return maker_reserve(job->maker, count, groups->starts[count]);
    uint32_t group = groups_find(groups, span_of(rule->group));
    if (group != NO_INDEX)
        return maker_reserve(job->maker, 1, group_items(groups, group).count);
    if (rule->may_be_idle)
        return true;
    char hint[2 * NEAREST_SIZE];
    struct nearest nearest = nearest_among(&groups->values, rule->group);
    return REFUSE(job, "no item has \"%.40s\" in column \"%.40s\"%s", rule->group,
                  title_of(job, rule->group_column), nearest_hint(&nearest, hint));
}

/* For 1.234 and 1,234. A point is a decimal point, as in other options, unless the column's cells
 * or a final zero speak for thousands. A comma is read as the column's own are. */
static enum decimal_mark doubtful_mark(const struct numeral *numeral, enum decimal_mark shown) {
    if (numeral->only_mark == ',' || shown == MARK_POINT)
        return shown;
    return shown == MARK_AUTO && numeral->end[-1] != '0' ? MARK_POINT : MARK_AUTO;
}

static bool make_plain(const struct rule_job *job, const char *typed, char *plain) {
    static const struct column_marks of_count = {0};
    size_t column = job->rule->column;
    const struct column_marks *marks =
        column == NO_COLUMN ? &of_count : job->cells->columns[column].marks;
    struct numeral numeral;
    if (!typed || !numeral_parse(typed, &numeral))
        return true;
    enum decimal_mark mark = numeral.only_mark  ? doubtful_mark(&numeral, marks->shown)
                             : numeral.by_point ? MARK_POINT
                                                : MARK_COMMA;
    if (mark == MARK_AUTO)
        return REFUSE(job,
                      "%s could have decimals or thousands; write thousands with no separator, or "
                      "decimals with more or fewer than three places",
                      typed);
    if (*numeral.currency && *marks->currency && strcmp(numeral.currency, marks->currency) != 0)
        return REFUSE(job, "%s is in another currency than the %s of column \"%.40s\"", typed,
                      marks->currency, marks->title);
    *numeral_write(&numeral, mark, plain) = '\0';
    return true;
}

static bool add_items(struct rule_job *job, struct item_list items) {
    size_t column = job->rule->column;
    for (uint32_t i = 0; i < items.count; i++) {
        uint32_t item = items.at ? items.at[i] : i;
        const char *number =
            column == NO_COLUMN ? "1" : cell_number(job->cells, column, item, job->error);
        if (!number || !maker_add_item(job->maker, item, number, false))
            return false;
    }
    return true;
}

/* Scaled totals are whole, so a strict limit is the next one in, unless it has too many places and
 * was rounded inward already. */
static bool is_reached(const struct row *row, const char *limit) {
    struct decimal number;
    return row->scale.rounded ||
           (decimal_parse(limit, &number) && decimal_places(&number) <= row->scale.places);
}

/* `value` is that of the group, for a rule that stands for each. */
static bool add_row(struct rule_job *job, struct item_list items, const char *value) {
    const struct rule *rule = job->rule;
    struct written_row limits = {.low = rule->low.number ? job->low : NULL,
                                 .high = rule->high.number ? job->high : NULL,
                                 .origin = rule->text};
    int split = (int)(value ? rule->group_end : 0);
    if (!add_items(job, items) ||
        !maker_end_row(job->maker, limits, "%.*s%s%.*s%s", split, rule->text, value ? "=" : "",
                       LONGEST_NAME_IN_ROW, value ? value : "", rule->text + split))
        return false;
    struct model *model = &job->maker->reading->input->model;
    struct row *row = &model->rows[model->row_count - 1];
    row->low += rule->low.strict && is_reached(row, job->low);
    row->high -= rule->high.strict && is_reached(row, job->high);
    return true;
}

static bool add_rule(struct rule_job *job) {
    const struct rule *rule = job->rule;
    if (!make_plain(job, rule->low.number, job->low) ||
        !make_plain(job, rule->high.number, job->high))
        return false;
    if (rule->group_column == NO_COLUMN)
        return add_row(job, (struct item_list){NULL, job->maker->items}, NULL);
    const struct groups *groups = &job->groups[rule->group_column];
    if (rule->group) {
        uint32_t group = groups_find(groups, span_of(rule->group));
        return group == NO_INDEX || add_row(job, group_items(groups, group), NULL);
    }
    bool ok = true;
    for (uint32_t group = 0; ok && group < groups->values.count; group++)
        ok = add_row(job, group_items(groups, group), name_at(&groups->values, group));
    return ok;
}

bool add_rule_rows(struct row_maker *maker, const struct rule_list *rules,
                   const struct table_cells *cells) {
    struct rule_job job = {maker, cells, .error = maker->reading->error};
    size_t columns = cells->header->cells.count;
    bool ok = NEW_IN(&maker->reading->arena, job.groups, columns) || out_of_memory(job.error);
    for (size_t i = 0; ok && i < rules->count; i++) {
        job.rule = &rules->at[i];
        ok = reserve_rule(&job);
    }
    for (size_t i = 0; ok && i < rules->count; i++) {
        job.rule = &rules->at[i];
        ok = add_rule(&job);
    }
    for (size_t column = 0; job.groups && column < columns; column++)
        groups_free(&job.groups[column]);
    return ok;
}

#include "core/arrays.h"
#include "report/changes.h"
#include "report/parts.h"
#include "report/what_ifs.h"

static const struct table_size PRINTED_SWEEP = {200, 3}, PRINTED_EXPLANATIONS = {20, 4};

struct explained_item {
    uint32_t item;
    int order; /* those with a value, then those with none yet, and then the impossible */
    int64_t loss;
};

static void add_value(struct text_table *table, mochila_what_if what_if, int places) {
    if (what_if.value != MOCHILA_NO_VALUE)
        table_decimal(table, what_if.value, places);
    else
        table_cell(table, "%s", what_if.outcome == MOCHILA_INFEASIBLE ? "impossible" : "unknown");
}

/* The column stays empty, and so is left out, if all is proved. */
static void add_open_bound(struct text_table *table, mochila_what_if what_if, int places) {
    bool is_open = what_if.outcome == MOCHILA_FEASIBLE || what_if.outcome == MOCHILA_UNKNOWN;
    if (is_open && what_if.bound != MOCHILA_NO_VALUE)
        table_decimal(table, what_if.bound, places);
    else
        table_cell(table, "%s", is_open ? "none" : "");
}

static void add_remainder(struct text_table *table, uint32_t count, uint32_t shown) {
    char text[LABEL_TEXT_SIZE];
    snprintf(text, sizeof text, "  ... and %u more, which a JSON or CSV result lists",
             count - shown);
    if (count > shown)
        table_heading(table, text);
}

struct text_table sweep_table(const struct solve_report *report, struct table_size size) {
    const mochila_result *answer = report->answer;
    const struct input *input = report->input;
    struct text_table table = {{"limit", "value", "bound", "difference", "from the row above"},
                               .kinds = {COLUMN_NUMBER, [4] = COLUMN_TEXT}};
    uint32_t count = answer->what_ifs.sweep.count;
    int places = input->model.objectives[0].scale.places;
    mochila_what_if last = {.value = MOCHILA_NO_VALUE};
    for (uint32_t place = 0; place < min_u32(count, size.rows); place++) {
        mochila_what_if what_if = what_if_at(answer, place);
        struct selection from = as_selection(last.changes), to = as_selection(what_if.changes);
        char changes[CHANGES_TEXT_SIZE];
        table_decimal(&table, what_if.limit, what_if.limit_decimals);
        add_value(&table, what_if, places);
        add_open_bound(&table, what_if, places);
        if (last.value != MOCHILA_NO_VALUE && what_if.value != MOCHILA_NO_VALUE) {
            table_cell(&table, "%s%s", what_if.value > last.value ? "+" : "",
                       decimal_format(what_if.value - last.value, places, changes));
            table_cell(&table, "%s", describe_step(input, &from, &to, size.changes, changes));
        } else {
            table_blank(&table);
            table_blank(&table);
        }
        last = what_if;
    }
    add_remainder(&table, count, size.rows);
    return table;
}

static int compare_explained(const void *left, const void *right) {
    const struct explained_item *a = left, *b = right;
    if (a->order != b->order)
        return a->order - b->order;
    if (a->loss != b->loss)
        return a->loss < b->loss ? -1 : 1;
    return a->item < b->item ? -1 : 1;
}

static void add_explanation(struct text_table *table, const struct solve_report *report,
                            uint32_t item, uint32_t most_changes) {
    const mochila_result *answer = report->answer;
    mochila_what_if what_if = what_if_at(answer, answer->what_ifs.sweep.count + item);
    struct selection changes = as_selection(what_if.changes);
    int places = report->input->model.objectives[0].scale.places;
    const char *name = name_at(&report->input->item_names, item);
    char text[CHANGES_TEXT_SIZE];
    table_cell(table, "%u", item + 1);
    table_cell(table, "%.100s", name ? name : "");
    add_value(table, what_if, places);
    add_open_bound(table, what_if, places);
    if (what_if.value != MOCHILA_NO_VALUE)
        table_decimal(table, what_if_loss(answer, what_if), places);
    else
        table_blank(table);
    table_cell(table, "%s", describe_changes(report->input, &changes, most_changes, text));
}

struct text_table explain_table(const struct solve_report *report, bool taken,
                                struct table_size size) {
    const mochila_result *answer = report->answer;
    struct text_table table = {
        {"item", "name", taken ? "value without it" : "value with it", "bound", "loss", "changes"},
        .kinds = {COLUMN_NUMBER, COLUMN_TEXT, [5] = COLUMN_TEXT}};
    struct explained_item *items;
    uint32_t count = 0;
    table.failed = !NEW_ARRAY(items, answer->what_ifs.explained);
    for (uint32_t item = 0; items && item < answer->what_ifs.explained; item++) {
        mochila_what_if what_if = what_if_at(answer, answer->what_ifs.sweep.count + item);
        int order = (what_if.value == MOCHILA_NO_VALUE) + (what_if.outcome == MOCHILA_INFEASIBLE);
        if ((taken_count(answer, item) != 0) == taken)
            items[count++] = (struct explained_item){item, order, what_if_loss(answer, what_if)};
    }
    if (items)
        qsort(items, count, sizeof *items, compare_explained);
    for (uint32_t i = 0; i < min_u32(count, size.rows); i++)
        add_explanation(&table, report, items[i].item, size.changes);
    add_remainder(&table, count, size.rows);
    free(items);
    return table;
}

const char *describe_proved(const mochila_result *answer, uint32_t first, uint32_t end,
                            char text[LABEL_TEXT_SIZE]) {
    uint32_t open = 0;
    for (uint32_t number = first; number < end; number++) {
        enum status status = status_of(&answer->what_ifs, number);
        open += status == STATUS_FEASIBLE || status == STATUS_UNKNOWN;
    }
    snprintf(text, LABEL_TEXT_SIZE, "%u not proved, which %s a bound", open,
             open == 1 ? "shows" : "show");
    return open ? text : "all proved";
}

static void print_explained(FILE *file, const struct solve_report *report, bool taken) {
    struct text_table table = explain_table(report, taken, PRINTED_EXPLANATIONS);
    if (table.cell_count == 0)
        return;
    fputs(taken ? "  taken:\n" : "  left out:\n", file);
    table_print(file, &table);
}

void print_what_ifs(FILE *file, const struct solve_report *report) {
    const mochila_result *answer = report->answer;
    const struct sweep *sweep = &answer->what_ifs.sweep;
    uint32_t explained = has_solution(&answer->result) ? answer->what_ifs.explained : 0;
    char proved[LABEL_TEXT_SIZE];
    if (sweep->count > 0) {
        struct text_table table = sweep_table(report, PRINTED_SWEEP);
        fprintf(file, "sweep    %u limit%s%s", sweep->count, plural(sweep->count),
                *sweep->name ? " of " : "");
        print_user_text(file, sweep->name);
        fprintf(file, " (%s):\n", describe_proved(answer, 0, sweep->count, proved));
        table_print(file, &table);
    }
    if (explained > 0) {
        fprintf(file, "explain  the best with each item's choice reversed (%s):\n",
                describe_proved(answer, sweep->count, sweep->count + explained, proved));
        print_explained(file, report, false);
        print_explained(file, report, true);
    }
}

/* A result as one page, for the person who decides. */
#include "core/check.h"
#include "io/output.h"
#include "mochila/version.h"
#include "report/changes.h"
#include "report/html.h"
#include "report/parts.h"
#include "report/what_ifs.h"

#include <inttypes.h>

/* A browser slows down on more, and nobody reads them. */
enum { MOST_LINES = 2000, MOST_SHOWN_RULES = 300, MOST_ALTERNATIVES = 200, SHOWN_CHANGES = 12 };

/* Of the items' table. */
enum { FIXED_COLUMNS = 5, RULE_COLUMNS = 5 };

static void write_table(FILE *file, struct text_table table) {
    if (!table_to_html(file, &table))
        output_abandon(file);
}

static void note_rest(FILE *file, size_t count, size_t shown) {
    if (count > shown)
        fprintf(file, "<p>That is %zu of %zu. A JSON result has them all.</p>\n", shown, count);
}

static void write_verdict(FILE *file, const struct solve_report *report) {
    const struct result *result = &report->answer->result;
    const struct objective *objective = &report->input->model.objectives[0];
    char value[DECIMAL_TEXT_SIZE], bound[DECIMAL_TEXT_SIZE];
    decimal_format(in_own_sign(objective, result->value), objective->scale.places, value);
    decimal_format(in_own_sign(objective, result->bound), objective->scale.places, bound);
    const char *better = objective->minimised ? "less" : "more";
    if (result->status == STATUS_INFEASIBLE)
        fputs("<p class=\"note\">It is proved that no choice keeps every rule.</p>\n", file);
    else if (result->status == STATUS_UNKNOWN)
        fputs("<p class=\"note\">No choice that keeps every rule was found, but there may be one. "
              "Give the run more time.</p>\n",
              file);
    else
        fprintf(file, "<p>This choice takes %u of the %u items, and its total is <b>%s</b>. ",
                distinct_items(report->input, &result->selection), user_items(report->input),
                value);
    if (result->status == STATUS_OPTIMAL)
        fprintf(file, "It is optimal: no choice that keeps the rules gives %s.</p>\n", better);
    else if (result->status == STATUS_FEASIBLE)
        fprintf(
            file,
            "It keeps every rule, but is not proved to be the best. No choice gives %s than %s, "
            "which is %.3g%% away.</p>\n",
            better, bound, 100 * result_gap(result));
    if (is_rounded(&report->input->model))
        fputs("<p class=\"note\">Some of the input's numbers were rounded.</p>\n", file);
}

static void write_conflict(FILE *file, const struct names *names) {
    html_section(file, "Rules that clash", "At least one of these has to give.");
    fputs("<ul>\n", file);
    for (size_t i = 0; i < min_u64(names->count, MOST_LINES); i++) {
        fputs("<li>", file);
        html_text(file, name_at(names, i));
        fputs("</li>\n", file);
    }
    fputs("</ul>\n", file);
    note_rest(file, names->count, MOST_LINES);
}

/* The rules over most items, but not those that only count them. */
static uint32_t choose_columns(const struct input *input, uint64_t rows[RULE_COLUMNS]) {
    const struct model *model = &input->model;
    uint32_t kept = 0, count = choose_rules(model, RULE_COLUMNS, rows);
    for (uint32_t i = 0; i < count; i++) {
        const struct row *row = &model->rows[rows[i]];
        bool weighs = false;
        for (uint32_t entry = 0; entry < row->size; entry++)
            weighs |= row->coefficients[entry] != 1;
        if (weighs && (uint64_t)row->size * 2 >= model->items)
            rows[kept++] = rows[i];
    }
    return kept;
}

static void write_choice(FILE *file, const struct input *input, const struct selection *selection) {
    const struct objective *objective = &input->model.objectives[0];
    const char *value_title = name_at(&input->objective_names, 0);
    struct text_table table = {
        {"item", "name", "knapsack", "count", value_title && *value_title ? value_title : "value"},
        .kinds = {COLUMN_NUMBER, COLUMN_TEXT, COLUMN_TEXT}};
    uint64_t rows[RULE_COLUMNS];
    char titles[RULE_COLUMNS][RULE_NUMBER_SIZE];
    uint32_t knapsacks = knapsack_count(input), columns = choose_columns(input, rows);
    for (uint32_t i = 0; i < columns; i++)
        table.titles[FIXED_COLUMNS + i] = rule_name(input, (uint32_t)rows[i], titles[i]);
    for (uint32_t place = 0; place < min_u32(selection->count, MOST_LINES); place++) {
        uint32_t item = selection->items[place];
        int64_t count = selection_count(selection, place);
        const char *name = name_at(&input->item_names, item / knapsacks);
        const char *knapsack = name_at(&input->knapsack_names, item % knapsacks);
        table_cell(&table, "%u", item / knapsacks + 1);
        table_cell(&table, "%s", name ? name : "");
        table_cell(&table, "%s", knapsack ? knapsack : "");
        if (input->model.upper || count != 1)
            table_decimal(&table, count, 0);
        else
            table_blank(&table);
        table_decimal(&table, in_own_sign(objective, count * objective->values[item]),
                      objective->scale.places);
        for (const uint64_t *row = rows; row < rows + columns; row++)
            table_decimal(&table, count * coefficient_of(&input->model.rows[*row], item),
                          input->model.rows[*row].scale.places);
    }
    html_section(file, "The choice", selection->count ? NULL : "It takes no item.");
    if (selection->count)
        write_table(file, table);
    note_rest(file, selection->count, MOST_LINES);
    char pairs[DECIMAL_TEXT_SIZE];
    if (has_pairs(&input->model))
        fprintf(file, "<p>Pairs of these items add %s.</p>\n",
                decimal_format(in_own_sign(objective, pairs_value(objective->pairs, selection)),
                               objective->scale.places, pairs));
}

static void add_rule(struct text_table *table, const struct input *input, uint32_t number,
                     int64_t total) {
    const struct row *row = &input->model.rows[number];
    char name[RULE_NUMBER_SIZE], limits[LIMITS_SIZE];
    int128 room = (int128)row->high - total, above = (int128)total - row->low;
    int128 slack = row->high == NO_HIGH || (row->low != NO_LOW && above < room) ? above : room;
    table_cell(table, "%s", rule_name(input, number, name));
    table_decimal(table, total, row->scale.places);
    table_cell(table, "%s", describe_limits(row, limits));
    if (slack == 0)
        table_cell(table, "at its limit");
    else if (slack <= INT64_MAX && (row->low != NO_LOW || row->high != NO_HIGH))
        table_decimal(table, (int64_t)slack, row->scale.places);
    else
        table_blank(table);
    if (row->high > 0 && row->high != NO_HIGH && total >= 0)
        table_cell(table, "%d%%", (int)((int128)100 * total / row->high));
    else
        table_blank(table);
}

static void write_rules(FILE *file, const struct input *input, const int64_t *totals) {
    struct text_table table = {{"rule", "total", "limit", "to spare", "used"},
                               .kinds = {COLUMN_TEXT, [4] = COLUMN_PERCENT}};
    uint64_t shown[MOST_SHOWN_RULES];
    uint32_t count = choose_rules(&input->model, MOST_SHOWN_RULES, shown);
    if (count == 0)
        return;
    for (uint32_t i = 0; i < count; i++)
        add_rule(&table, input, (uint32_t)shown[i], totals[shown[i]]);
    html_section(file, "The rules", NULL);
    write_table(file, table);
    note_rest(file, input->model.row_count, count);
}

static void write_sweep(FILE *file, const struct solve_report *report) {
    const struct sweep *sweep = &report->answer->what_ifs.sweep;
    char proved[LABEL_TEXT_SIZE];
    struct error why_not;
    html_section(file, "What another limit would give", NULL);
    fputs("<p>Each row has the best total if the limit", file);
    fputs(*sweep->name ? " on <b>" : "", file);
    html_text(file, sweep->name);
    fprintf(file, "%s were another, and all other rules stayed (%s).</p>\n",
            *sweep->name ? "</b>" : "", describe_proved(report->answer, 0, sweep->count, proved));
    char *picture = draw_sweep(report, &why_not);
    if (picture) {
        fputs("<div class=\"figures\">\n", file);
        html_figure(file, 1, picture, "The best total at each limit.");
        fputs("</div>\n", file);
    } else {
        fputs("<p class=\"note\">The plot is missing: ", file);
        html_text(file, why_not.message);
        fputs(".</p>\n", file);
    }
    free(picture);
    write_table(file, sweep_table(report, (struct table_size){MOST_LINES, SHOWN_CHANGES}));
}

static void write_alternatives(FILE *file, const struct input *input, const struct result *result) {
    const struct objective *objective = &input->model.objectives[0];
    struct text_table table = {{"place", "value", "loss", "changes"},
                               .kinds = {COLUMN_NUMBER, [3] = COLUMN_TEXT}};
    for (size_t place = 0; place < min_u64(result->best.count, MOST_ALTERNATIVES); place++) {
        const struct solution *solution = &result->best.entries[place].solution;
        char changes[CHANGES_TEXT_SIZE];
        table_cell(&table, "%zu", place + 1);
        table_decimal(&table, in_own_sign(objective, solution->value), objective->scale.places);
        table_decimal(&table, result->value - solution->value, objective->scale.places);
        table_cell(&table, "%s",
                   place == 0 ? "the choice above"
                              : describe_step(input, &result->selection, &solution->selection,
                                              SHOWN_CHANGES, changes));
    }
    html_section(file, "Alternatives", NULL);
    fprintf(file, "<p>These are the best distinct choices (%s).</p>\n", describe_list(result));
    write_table(file, table);
    note_rest(file, result->best.count, MOST_ALTERNATIVES);
}

static void write_explanations(FILE *file, const struct solve_report *report) {
    static const char *const titles[] = {"What it would cost to take another item",
                                         "What it would cost to lose an item"};
    for (int taken = 0; taken < 2; taken++) {
        struct text_table table =
            explain_table(report, taken, (struct table_size){MOST_LINES, SHOWN_CHANGES});
        if (table.cell_count == 0 && !table.failed)
            continue;
        html_section(file, titles[taken], NULL);
        fprintf(file,
                "<p>Each row has the best choice %s that item, and the closest calls come first. A "
                "row that shows a bound is not proved, and its loss may be smaller.</p>\n",
                taken ? "without" : "with");
        write_table(file, table);
    }
}

static void write_run(FILE *file, const struct solve_report *report) {
    const struct result *result = &report->answer->result;
    html_section(file, "The run", NULL);
    fprintf(file,
            "<dl>\n<dt>Instance</dt><dd>%u items and %u rules; hash <code>%s</code></dd>\n"
            "<dt>Method</dt><dd>%s, seed %" PRIu64 "; %s</dd>\n<dt>Time</dt><dd>",
            user_items(report->input), report->input->model.row_count, report->answer->hash,
            result->method, result->seed, describe_stop(result->stop));
    print_hardware(file, report->answer->run.total_seconds, result->ranks, result->rank_count);
    fputs("</dd>\n<dt>Solver</dt><dd>mochila " MOCHILA_VERSION "</dd>\n</dl>\n", file);
}

void report_page(FILE *file, const struct solve_report *report) {
    const mochila_result *answer = report->answer;
    const struct result *result = &answer->result;
    const char *slash = report->path ? strrchr(report->path, '/') : NULL;
    const char *title = slash ? slash + 1 : report->path ? report->path : "The result";
    html_begin(file, title);
    fputs("<h1>", file);
    html_text(file, title);
    fputs("</h1>\n", file);
    write_verdict(file, report);
    if (answer->conflict_names.count)
        write_conflict(file, &answer->conflict_names);
    if (has_solution(result)) {
        write_choice(file, report->input, &result->selection);
        write_rules(file, report->input, result->totals);
    }
    if (answer->what_ifs.sweep.count)
        write_sweep(file, report);
    if (result->best.count > 1)
        write_alternatives(file, report->input, result);
    if (has_solution(result))
        write_explanations(file, report);
    write_run(file, report);
    html_end(file);
}

/* A result as a table: a row for each item taken, whose columns add up to the result's. */
#include "core/check.h"
#include "core/pairs.h"
#include "io/csv_text.h"
#include "report/instance.h"
#include "report/what_ifs.h"

#include <inttypes.h>
#include <strings.h>

/* Past FEW_RULES, a rule gets a column only if it holds one item in SPARSEST or more. A column for
 * each of thousands of groups would be mostly zeros, and larger than the model. */
enum { FEW_RULES = 16, SPARSEST = 4, MOST_RULE_COLUMNS = 256 };

struct rule_columns {
    bool has_solution_column;
    uint32_t count, rows[MOST_RULE_COLUMNS];
};

static struct rule_columns choose_columns(const struct input *input, bool has_solution_column) {
    const struct model *model = &input->model;
    struct rule_columns columns = {.has_solution_column = has_solution_column};
    for (uint32_t row = 0; row < model->row_count && columns.count < MOST_RULE_COLUMNS; row++)
        if (model->row_count <= FEW_RULES ||
            (uint64_t)model->rows[row].size * SPARSEST >= model->items / knapsack_count(input))
            columns.rows[columns.count++] = row;
    return columns;
}

/* Whether another of the result's columns has, or may get, this title. */
static bool is_taken(const struct input *input, const struct rule_columns *columns, uint32_t row) {
    static const char *const fixed[] = {"item", "name", "count", "value"};
    const struct names *names = &input->row_names;
    const char *name = name_at(names, row);
    bool taken = input->knapsack_names.count && strcasecmp(name, "knapsack") == 0;
    taken |= columns->has_solution_column && strcasecmp(name, "solution") == 0;
    for (size_t i = 0; i < COUNT_OF(fixed); i++)
        taken |= strcasecmp(name, fixed[i]) == 0;
    for (uint32_t i = 0; i < columns->count; i++) {
        uint32_t other = columns->rows[i];
        char numbered[TITLE_SIZE];
        snprintf(numbered, sizeof numbered, "weight%u", other + 1);
        taken |= other != row && strcasecmp(name, numbered) == 0 && !*name_at(names, other);
        taken |= other < row && strcasecmp(name, name_at(names, other)) == 0;
    }
    return taken;
}

static void write_rule_title(FILE *file, const struct input *input,
                             const struct rule_columns *columns, uint32_t row) {
    const char *name = name_at(&input->row_names, row);
    char title[2 * TITLE_SIZE];
    if (input->model.row_count == 1) {
        fputs("weight", file);
    } else if (!name || !*name) {
        fprintf(file, "weight%u", row + 1);
    } else {
        snprintf(title, sizeof title, "%.*s (weight%u)", TITLE_SIZE, name, row + 1);
        csv_write_text(file, is_taken(input, columns, row) ? title : name);
    }
}

static void write_item(FILE *file, const struct input *input, const struct rule_columns *columns,
                       const struct selection *selection, uint32_t place) {
    uint32_t item = selection->items[place];
    int64_t count = selection_count(selection, place);
    const struct objective *objective = &input->model.objectives[0];
    uint32_t knapsacks = knapsack_count(input);
    const char *name = name_at(&input->item_names, item / knapsacks);
    fprintf(file, "%u,", item / knapsacks + 1);
    csv_write_name(file, name ? name : "");
    if (input->knapsack_names.count) {
        fputc(',', file);
        csv_write_name(file, name_at(&input->knapsack_names, item % knapsacks));
    }
    fprintf(file, ",%" PRId64 ",", count);
    write_decimal(file, in_own_sign(objective, count * objective->values[item]), objective->scale);
    if (has_pairs(&input->model)) {
        int64_t with_later = pairs_value(pairs_from(objective->pairs, item), selection);
        fputc(',', file);
        write_decimal(file, in_own_sign(objective, with_later), objective->scale);
    }
    for (uint32_t i = 0; i < columns->count; i++) {
        const struct row *row = &input->model.rows[columns->rows[i]];
        fputc(',', file);
        write_decimal(file, count * coefficient_of(row, item), row->scale);
    }
    fputc('\n', file);
}

/* One that takes nothing still gets a row, or it would be missing from the table. */
static void write_listed(FILE *file, const struct input *input, const struct rule_columns *columns,
                         size_t number, const struct selection *selection) {
    for (uint32_t i = 0; i < selection->count; i++) {
        fprintf(file, "%zu,", number);
        write_item(file, input, columns, selection, i);
    }
    if (selection->count > 0)
        return;
    fprintf(file, "%zu,,,%s0,0", number, input->knapsack_names.count ? "," : "");
    for (uint32_t i = 0; i < columns->count + has_pairs(&input->model); i++)
        fputs(",0", file);
    fputc('\n', file);
}

static void write_choice(FILE *file, const struct solve_report *report) {
    const struct input *input = report->input;
    const struct selection *selection = &report->answer->result.selection;
    const struct shortlist *best = &report->answer->result.best;
    struct rule_columns columns = choose_columns(input, best->wanted > 0);
    fprintf(file, "%sitem,name,%scount,value%s", best->wanted ? "solution," : "",
            input->knapsack_names.count ? "knapsack," : "",
            has_pairs(&input->model) ? ",pairs" : "");
    for (uint32_t i = 0; i < columns.count; i++) {
        fputc(',', file);
        write_rule_title(file, input, &columns, columns.rows[i]);
    }
    fputc('\n', file);
    for (size_t place = 0; place < best->count; place++)
        write_listed(file, input, &columns, place + 1, &best->entries[place].solution.selection);
    for (uint32_t i = 0; !best->wanted && i < selection->count; i++)
        write_item(file, input, &columns, selection, i);
}

void report_csv(FILE *file, const struct solve_report *report) {
    const struct answers *what_ifs = &report->answer->what_ifs;
    (what_ifs->sweep.count ? write_sweep_csv
     : what_ifs->explained ? write_explain_csv
                           : write_choice)(file, report);
}

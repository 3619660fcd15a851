/* A result as a table: a row for each item taken, whose columns add up to the result's. */
#include "io/csv_text.h"
#include "report/instance.h"
#include "report/result.h"

#include <inttypes.h>
#include <strings.h>

/* Whether another of the result's columns has, or may get, this title. */
static bool is_taken(const struct names *names, uint32_t row) {
    static const char *const fixed[] = {"item", "name", "count", "value"};
    const char *name = name_at(names, row);
    bool taken = false;
    for (size_t i = 0; i < COUNT_OF(fixed); i++)
        taken |= strcasecmp(name, fixed[i]) == 0;
    for (uint32_t other = 0; other < names->count; other++) {
        char numbered[TITLE_SIZE];
        snprintf(numbered, sizeof numbered, "weight%u", other + 1);
        taken |= other != row && strcasecmp(name, numbered) == 0 && !*name_at(names, other);
        taken |= other < row && strcasecmp(name, name_at(names, other)) == 0;
    }
    return taken;
}

static void write_weight_title(FILE *file, const struct input *input, uint32_t row) {
    const char *name = name_at(&input->row_names, row);
    char title[2 * TITLE_SIZE];
    if (input->model.row_count == 1) {
        fputs("weight", file);
    } else if (!name || !*name) {
        fprintf(file, "weight%u", row + 1);
    } else {
        snprintf(title, sizeof title, "%.*s (weight%u)", TITLE_SIZE, name, row + 1);
        csv_write_text(file, is_taken(&input->row_names, row) ? title : name);
    }
}

void report_csv(FILE *file, const struct solve_report *report) {
    const struct model *items = &report->input->model;
    const struct selection *choice = &report->answer->result.selection;
    fputs("item,name,count,value", file);
    for (uint32_t row = 0; row < items->row_count; row++) {
        fputc(',', file);
        write_weight_title(file, report->input, row);
    }
    fputc('\n', file);
    for (uint32_t place = 0; place < choice->count; place++) {
        uint32_t item = choice->items[place];
        const char *name = name_at(&report->input->item_names, item);
        int64_t count = selection_count(choice, place);
        fprintf(file, "%u,", item + 1);
        csv_write_name(file, name ? name : "");
        fprintf(file, ",%" PRId64 ",", count);
        write_decimal(file, count * items->objectives[0].values[item], items->objectives[0].scale);
        for (uint32_t row = 0; row < items->row_count; row++) {
            const struct row *constraint = &items->rows[row];
            fputc(',', file);
            write_decimal(file, count * constraint->coefficients[item], constraint->scale);
        }
        fputc('\n', file);
    }
}

/* A result as a table: a row for each item taken, whose columns add up to the result's. */
#include "cli/report.h"
#include "io/csv_text.h"
#include "io/write.h"

#include <inttypes.h>

void report_csv(FILE *file, const struct report *report) {
    const struct instance *items = input_items(report->input);
    const struct choice *choice = report->choice;
    char titles[MAX_CONSTRAINTS][TITLE_SIZE];
    weight_titles(report->input, titles);
    fputs("item,name,count,value", file);
    for (uint32_t row = 0; row < items->constraint_count; row++)
        fprintf(file, ",%s", titles[row]);
    fputc('\n', file);
    for (uint32_t place = 0; place < choice->selection.count; place++) {
        uint32_t item = choice->selection.items[place];
        const char *name = name_at(&report->input->item_names, item);
        int64_t count = choice_count(choice, place);
        fprintf(file, "%u,", item + 1);
        csv_write_name(file, name ? name : "");
        fprintf(file, ",%" PRId64 ",", count);
        write_decimal(file, count * items->values[item], items->value_scale);
        for (uint32_t row = 0; row < items->constraint_count; row++) {
            const struct constraint *constraint = &items->constraints[row];
            fputc(',', file);
            write_decimal(file, count * constraint->weights[item], constraint->scale);
        }
        fputc('\n', file);
    }
}

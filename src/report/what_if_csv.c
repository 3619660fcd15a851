#include "io/csv_text.h"
#include "io/output.h"
#include "report/instance.h"
#include "report/what_ifs.h"

#include <inttypes.h>
#include <stdlib.h>

static void write_verdict(FILE *file, mochila_what_if what_if, struct scale scale) {
    fprintf(file, ",%s,", status_names[what_if.outcome]);
    if (what_if.value != MOCHILA_NO_VALUE)
        write_decimal(file, what_if.value, scale);
    fputc(',', file);
    if (what_if.bound != MOCHILA_NO_VALUE && what_if.outcome != MOCHILA_INFEASIBLE)
        write_decimal(file, what_if.bound, scale);
}

/* One cell with those items whose count has the sign, or with 0 all of them. */
static void write_items(FILE *file, const struct input *input, const struct selection *selection,
                        int sign) {
    uint32_t knapsacks = knapsack_count(input);
    char *text = NULL;
    size_t size;
    FILE *cell = open_memstream(&text, &size);
    for (uint32_t i = 0; cell && i < selection->count; i++) {
        int64_t count = selection_count(selection, i) * (sign ? sign : 1);
        const char *name = name_at(&input->item_names, selection->items[i] / knapsacks);
        if (sign && count < 0)
            continue;
        fputs(ftell(cell) ? "; " : "", cell);
        if (count != 1)
            fprintf(cell, "%" PRId64 " x ", count);
        if (name && *name)
            fputs(name, cell);
        else
            fprintf(cell, "item %u", selection->items[i] / knapsacks + 1);
        if (input->knapsack_names.count)
            fprintf(cell, " in %s",
                    name_at(&input->knapsack_names, selection->items[i] % knapsacks));
    }
    fputc(',', file);
    if (cell && fclose(cell) == 0)
        csv_write_name(file, text);
    else
        output_abandon(file);
    free(text);
}

void write_sweep_csv(FILE *file, const struct solve_report *report) {
    fputs("limit,status,value,bound,items\n", file);
    for (uint32_t place = 0; place < report->answer->what_ifs.sweep.count; place++) {
        mochila_what_if what_if = what_if_at(report->answer, place);
        struct selection chosen;
        if (!what_if_selection(report->answer, what_if, &chosen))
            output_abandon(file);
        write_decimal(file, what_if.limit, (struct scale){.places = what_if.limit_decimals});
        write_verdict(file, what_if, report->input->model.objectives[0].scale);
        write_items(file, report->input, &chosen, 0);
        fputc('\n', file);
        selection_free(&chosen);
    }
}

void write_explain_csv(FILE *file, const struct solve_report *report) {
    const mochila_result *answer = report->answer;
    struct scale scale = report->input->model.objectives[0].scale;
    fputs("item,name,count,status,value,bound,loss,adds,drops\n", file);
    for (uint32_t item = 0; item < answer->what_ifs.explained; item++) {
        mochila_what_if what_if = what_if_at(answer, answer->what_ifs.sweep.count + item);
        struct selection changes = as_selection(what_if.changes);
        const char *name = name_at(&report->input->item_names, item);
        fprintf(file, "%u,", item + 1);
        csv_write_name(file, name ? name : "");
        fprintf(file, ",%" PRId64, taken_count(answer, item));
        write_verdict(file, what_if, scale);
        fputc(',', file);
        if (what_if.value != MOCHILA_NO_VALUE)
            write_decimal(file, what_if_loss(answer, what_if), scale);
        write_items(file, report->input, &changes, 1);
        write_items(file, report->input, &changes, -1);
        fputc('\n', file);
    }
}

#include "core/decimal.h"
#include "io/csv_text.h"
#include "io/table/titles.h"
#include "report/instance.h"

#include <inttypes.h>
#include <string.h>

static bool can_title_weights(const char *name) {
    /* Anything else might need quoting in a shell, a table or --capacity. */
    static const char letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789";
    size_t rank;
    if (!name || strlen(name) >= TITLE_SIZE || name[strspn(name, letters)] || *name <= '9')
        return false;
    enum role role = title_role(name, &rank);
    return (role == ROLE_WEIGHT || role == NO_ROLE) && strcmp(name, "count") != 0;
}

void weight_titles(const struct input *input, char titles[MAX_CONSTRAINTS][TITLE_SIZE]) {
    const struct names *names = &input->row_names;
    uint32_t count = input->model.row_count;
    bool usable = true;
    for (uint32_t row = 0; usable && row < count; row++) {
        usable = can_title_weights(name_at(names, row));
        for (uint32_t earlier = 0; usable && earlier < row; earlier++)
            usable = strcmp(name_at(names, earlier), name_at(names, row)) != 0;
    }
    for (uint32_t row = 0; row < count; row++) {
        const char *name = count == 1 ? "weight" : usable ? name_at(names, row) : NULL;
        if (name)
            snprintf(titles[row], TITLE_SIZE, "%s", name);
        else
            snprintf(titles[row], TITLE_SIZE, "weight%u", row + 1);
    }
}

void write_csv_instance(const struct input *input, FILE *file) {
    const struct model *items = &input->model;
    char titles[MAX_CONSTRAINTS][TITLE_SIZE];
    weight_titles(input, titles);
    fputs(input->item_names.count ? "name,value" : "value", file);
    for (uint32_t row = 0; row < items->row_count; row++)
        fprintf(file, ",%s", titles[row]);
    fputs(input->model.upper ? ",quantity\n" : "\n", file);
    for (uint32_t item = 0; item < items->items; item++) {
        if (input->item_names.count) {
            csv_write_name(file, name_at(&input->item_names, item));
            fputc(',', file);
        }
        write_decimal(file, items->objectives[0].values[item], items->objectives[0].scale);
        for (uint32_t row = 0; row < items->row_count; row++) {
            fputc(',', file);
            write_decimal(file, items->rows[row].coefficients[item], items->rows[row].scale);
        }
        if (input->model.upper)
            fprintf(file, ",%" PRId64, input->model.upper[item]);
        fputc('\n', file);
    }
}

static bool could_pass_for_totals(const struct names *names) {
    for (size_t item = 0; item < names->count; item++)
        if (!*name_at(names, item) || summary_label(name_at(names, item)) != NO_LABEL)
            return true;
    return false;
}

/* Not through warn_user, as the list can be longer than a message. */
void warn_of_lost_capacities(const struct input *input, const struct warnings *warnings) {
    const struct model *model = &input->model;
    char titles[MAX_CONSTRAINTS][TITLE_SIZE];
    char message[(MAX_CONSTRAINTS + 1) * (TITLE_SIZE + DECIMAL_TEXT_SIZE)];
    if (!warnings->say)
        return;
    weight_titles(input, titles);
    char *end = message + sprintf(message, "a table holds no capacity; solve it with %s--capacity ",
                                  could_pass_for_totals(&input->item_names) ? "--lines 1- " : "");
    for (uint32_t row = 0; row < model->row_count; row++) {
        const struct row *constraint = &model->rows[row];
        if (model->row_count > 1)
            end += sprintf(end, "%s%s=", row ? "," : "", titles[row]);
        end += strlen(decimal_format(constraint->high, constraint->scale.places, end));
    }
    warnings->say(message, warnings->context);
}

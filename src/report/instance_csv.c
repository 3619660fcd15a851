#include "core/arrays.h"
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

/* The user's titles, if those are sure to be read back. */
static bool keeps_titles(const struct input *input) {
    for (uint32_t row = 0; row < input->model.row_count; row++)
        if (!can_title_weights(name_at(&input->row_names, row)))
            return false;
    return names_are_distinct(&input->row_names);
}

static void write_title(FILE *file, const struct input *input, uint32_t row, bool kept) {
    if (input->model.row_count == 1)
        fputs("weight", file);
    else if (kept)
        fputs(name_at(&input->row_names, row), file);
    else
        fprintf(file, "weight%u", row + 1);
}

/* `entries` has each row's next one. */
static void write_item(FILE *file, const struct input *input, uint32_t item, uint32_t *entries) {
    const struct model *model = &input->model;
    if (input->item_names.count) {
        csv_write_name(file, name_at(&input->item_names, item));
        fputc(',', file);
    }
    write_decimal(file, model->objectives[0].values[item], model->objectives[0].scale);
    for (uint32_t row = 0; row < model->row_count; row++) {
        fputc(',', file);
        write_decimal(file, next_coefficient(&model->rows[row], item, &entries[row]),
                      model->rows[row].scale);
    }
    if (model->upper)
        fprintf(file, ",%" PRId64, model->upper[item]);
    fputc('\n', file);
}

static bool could_pass_for_totals(const struct names *names) {
    for (size_t item = 0; item < names->count; item++)
        if (!*name_at(names, item) || summary_label(name_at(names, item)) != NO_LABEL)
            return true;
    return false;
}

/* Not through warn_user, as the list can be longer than a message. */
static bool warn_of_lost_capacities(const struct input *input, bool kept_titles,
                                    const struct warnings *warnings) {
    const struct model *model = &input->model;
    char *message = NULL;
    size_t size;
    FILE *stream = open_memstream(&message, &size);
    if (!stream)
        return false;
    fprintf(stream, "a table holds no capacity; solve it with %s--capacity ",
            could_pass_for_totals(&input->item_names) ? "--lines 1- " : "");
    for (uint32_t row = 0; row < model->row_count; row++) {
        fputs(row ? "," : "", stream);
        if (model->row_count > 1) {
            write_title(stream, input, row, kept_titles);
            fputc('=', stream);
        }
        write_decimal(stream, model->rows[row].high, model->rows[row].scale);
    }
    bool ok = fclose(stream) == 0;
    if (ok && warnings->say)
        warnings->say(message, warnings->context);
    free(message);
    return ok;
}

bool write_csv_instance(const struct input *input, FILE *file, const struct warnings *warnings,
                        struct error *error) {
    const struct model *model = &input->model;
    uint32_t *entries;
    if (!check_dense_format(input, "a table", error))
        return false;
    if (!NEW_ARRAY(entries, model->row_count))
        return out_of_memory(error);
    bool kept_titles = keeps_titles(input);
    fputs(input->item_names.count ? "name,value" : "value", file);
    for (uint32_t row = 0; row < model->row_count; row++) {
        fputc(',', file);
        write_title(file, input, row, kept_titles);
    }
    fputs(model->upper ? ",quantity\n" : "\n", file);
    for (uint32_t item = 0; item < model->items; item++)
        write_item(file, input, item, entries);
    free(entries);
    return warn_of_lost_capacities(input, kept_titles, warnings) || out_of_memory(error);
}

#include "report/instance.h"

#include "core/decimal.h"
#include "io/load.h"
#include "presolve/knapsack.h"

void write_decimal(FILE *file, int64_t scaled, struct scale scale) {
    char text[DECIMAL_TEXT_SIZE];
    fputs(decimal_format(scaled, scale.places, text), file);
}

static void write_number(FILE *file, int64_t scaled, struct scale scale, bool ends_line) {
    write_decimal(file, scaled, scale);
    fputc(ends_line ? '\n' : ' ', file);
}

static void write_plain(const struct instance *instance, FILE *file) {
    const struct constraint *constraint = &instance->constraints[0];
    fprintf(file, "%u ", instance->items);
    write_number(file, constraint->capacity, constraint->scale, true);
    for (uint32_t i = 0; i < instance->items; i++) {
        write_number(file, instance->values[i], instance->value_scale, false);
        write_number(file, constraint->weights[i], constraint->scale, true);
    }
}

static void write_row(FILE *file, const int64_t *row, uint32_t count, struct scale scale) {
    for (uint32_t i = 0; i < count; i++)
        write_number(file, row[i], scale, i + 1 == count);
}

static void write_orlib(const struct instance *instance, FILE *file) {
    const struct constraint *rows = instance->constraints;
    fprintf(file, "1\n%u %u 0\n", instance->items, instance->constraint_count);
    write_row(file, instance->values, instance->items, instance->value_scale);
    for (uint32_t row = 0; row < instance->constraint_count; row++)
        write_row(file, rows[row].weights, instance->items, rows[row].scale);
    for (uint32_t row = 0; row < instance->constraint_count; row++)
        write_number(file, rows[row].capacity, rows[row].scale,
                     row + 1 == instance->constraint_count);
}

void instance_write(const struct instance *instance, FILE *file) {
    (instance->constraint_count == 1 ? write_plain : write_orlib)(instance, file);
}

bool fits_densely(const struct model *model) {
    return (uint64_t)model->items * model->row_count < MAX_INPUT_BYTES / 2;
}

bool check_dense_format(const struct input *input, const char *format, struct error *error) {
    const char *obstacle = knapsack_count(input) > 1      ? "several knapsacks"
                           : !fits_densely(&input->model) ? "so many items under so many rules"
                                                          : packing_obstacle(&input->model);
    return !obstacle ||
           FAIL(error, ERROR_INPUT, "%s cannot hold %s; write JSON, LP or MPS", format, obstacle);
}

bool write_text_instance(const struct input *input, FILE *file, const struct warnings *warnings,
                         struct error *error) {
    if (!check_dense_format(input, "plain text", error))
        return false;
    struct knapsack knapsack;
    bool ok = knapsack_open(&knapsack, &input->model, error);
    if (ok)
        instance_write(&knapsack.instance, file);
    knapsack_close(&knapsack);
    if (ok && input->model.upper)
        warn_user(warnings, "plain text holds no quantities: its items are bundles of 1, 2, 4, "
                            "... copies, which have the same optimum");
    return ok;
}

#include "report/instance.h"

#include "core/decimal.h"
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

bool write_text_instance(const struct input *input, FILE *file, struct error *error) {
    const char *obstacle = knapsack_obstacle(&input->model);
    if (obstacle)
        return FAIL(error, ERROR_INPUT, "plain text cannot hold %s; write .json or .lp", obstacle);
    struct knapsack knapsack;
    bool ok = knapsack_open(&knapsack, &input->model, error);
    if (ok)
        instance_write(&knapsack.instance, file);
    knapsack_close(&knapsack);
    return ok;
}

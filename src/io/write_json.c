#include "io/json_text.h"
#include "io/write.h"

static void write_list(FILE *file, const int64_t *row, uint32_t count, struct scale scale) {
    fputc('[', file);
    for (uint32_t i = 0; i < count; i++) {
        fputs(i ? ", " : "", file);
        write_decimal(file, row[i], scale);
    }
    fputc(']', file);
}

static void write_constraint(const struct input *input, uint32_t row, FILE *file) {
    const struct instance *items = input_items(input);
    const struct constraint *constraint = &items->constraints[row];
    const char *name = name_at(&input->constraint_names, row);
    fputs(row ? ",\n    {" : "\n    {", file);
    if (name && *name) {
        fputs("\"name\": ", file);
        json_write_text(file, name);
        fputs(", ", file);
    }
    fputs("\"capacity\": ", file);
    write_decimal(file, constraint->capacity, constraint->scale);
    fputs(", \"weights\": ", file);
    write_list(file, constraint->weights, items->items, constraint->scale);
    fputc('}', file);
}

void write_json_instance(const struct input *input, FILE *file) {
    const struct instance *items = input_items(input);
    fprintf(file, "{\n  \"format\": %d,\n", JSON_INSTANCE_FORMAT);
    for (size_t item = 0; item < input->item_names.count; item++) {
        fputs(item ? ", " : "  \"names\": [", file);
        json_write_text(file, name_at(&input->item_names, item));
    }
    fputs(input->item_names.count ? "],\n  \"values\": " : "  \"values\": ", file);
    write_list(file, items->values, items->items, items->value_scale);
    if (input->stock.quantities) {
        fputs(",\n  \"quantities\": ", file);
        write_list(file, input->stock.quantities, items->items, (struct scale){0});
    }
    fputs(",\n  \"constraints\": [", file);
    for (uint32_t row = 0; row < items->constraint_count; row++)
        write_constraint(input, row, file);
    fputs("\n  ]\n}\n", file);
}

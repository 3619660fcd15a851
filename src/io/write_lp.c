#include "core/text.h"
#include "io/write.h"

#include <inttypes.h>

/* Some readers take no line over 255 characters, and a number can have 80. */
enum { TERMS_PER_LINE = 2, NAMES_PER_LINE = 16, COMMENT_SIZE = 200 };

/* A name may hold anything, so it only ever appears in a comment. */
static void write_comments(FILE *file, char letter, const struct names *names) {
    char text[COMMENT_SIZE];
    for (size_t i = 0; i < names->count; i++) {
        snprintf(text, sizeof text, "%s", name_at(names, i));
        if (*text)
            fprintf(file, "\\ %c%zu: %s\n", letter, i + 1, text_make_printable(text));
    }
}

static void write_sum(FILE *file, const int64_t *row, uint32_t count, struct scale scale) {
    if (count == 0) /* the format has no empty sum */
        fputs(" 0 x1", file);
    for (uint32_t i = 0; i < count; i++) {
        fputs(i > 0 && i % TERMS_PER_LINE == 0 ? "\n   " : "", file);
        fputs(row[i] < 0 ? " - " : " + ", file);
        write_decimal(file, row[i] < 0 ? -row[i] : row[i], scale);
        fprintf(file, " x%u", i + 1);
    }
}

void write_lp_instance(const struct input *input, FILE *file) {
    const struct instance *items = input_items(input);
    const int64_t *quantities = input->stock.quantities;
    write_comments(file, 'c', &input->constraint_names);
    write_comments(file, 'x', &input->item_names);
    fputs("Maximize\n value:", file);
    write_sum(file, items->values, items->items, items->value_scale);
    fputs("\nSubject To\n", file);
    for (uint32_t row = 0; row < items->constraint_count; row++) {
        const struct constraint *constraint = &items->constraints[row];
        fprintf(file, " c%u:", row + 1);
        write_sum(file, constraint->weights, items->items, constraint->scale);
        fputs(" <= ", file);
        write_decimal(file, constraint->capacity, constraint->scale);
        fputc('\n', file);
    }
    for (uint32_t i = 0; quantities && i < items->items; i++)
        fprintf(file, "%s 0 <= x%u <= %" PRId64 "\n", i ? "" : "Bounds\n", i + 1, quantities[i]);
    fputs(quantities ? "General" : "Binary", file);
    for (uint32_t i = 0; i < max_u32(items->items, 1); i++)
        fprintf(file, "%s x%u", i % NAMES_PER_LINE ? "" : "\n", i + 1);
    fputs("\nEnd\n", file);
}

#include "core/decimal.h"
#include "core/text.h"
#include "report/instance.h"

#include <inttypes.h>

/* Some readers take no line over 255 characters, and a number can have 80. */
enum { TERMS_PER_LINE = 2, NAMES_PER_LINE = 16, COMMENT_SIZE = 200 };

/* The defaults of HiGHS's small_matrix_value and large_matrix_value, as powers of ten. */
enum { SMALL_EXPONENT = -9, LARGE_EXPONENT = 15 };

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
    const struct model *items = &input->model;
    const int64_t *quantities = input->model.upper;
    write_comments(file, 'c', &input->row_names);
    write_comments(file, 'x', &input->item_names);
    fputs("Maximize\n value:", file);
    write_sum(file, items->objectives[0].values, items->items, items->objectives[0].scale);
    fputs("\nSubject To\n", file);
    for (uint32_t row = 0; row < items->row_count; row++) {
        const struct row *constraint = &items->rows[row];
        fprintf(file, " c%u:", row + 1);
        write_sum(file, constraint->coefficients, items->items, constraint->scale);
        fputs(" <= ", file);
        write_decimal(file, constraint->high, constraint->scale);
        fputc('\n', file);
    }
    for (uint32_t i = 0; quantities && i < items->items; i++)
        fprintf(file, "%s 0 <= x%u <= %" PRId64 "\n", i ? "" : "Bounds\n", i + 1, quantities[i]);
    fputs(quantities ? "General" : "Binary", file);
    for (uint32_t i = 0; i < max_u32(items->items, 1); i++)
        fprintf(file, "%s x%u", i % NAMES_PER_LINE ? "" : "\n", i + 1);
    fputs("\nEnd\n", file);
}

/* The size of 10^exponent in a row's scale: 0 if no number is so small, and past 63 bits if none is
 * so large. */
static uint64_t scaled_power(int exponent, struct scale scale) {
    uint64_t power = exponent + scale.places >= 0;
    for (int i = 0; i < exponent + scale.places && power <= INT64_MAX; i++)
        power *= 10;
    return power;
}

static bool warn_of_row(const int64_t *row, uint32_t count, struct scale scale, bool large,
                        const char *label, const struct warnings *warnings) {
    uint64_t limit = scaled_power(large ? LARGE_EXPONENT : SMALL_EXPONENT, scale);
    char text[DECIMAL_TEXT_SIZE];
    for (uint32_t i = 0; i < count; i++) {
        uint64_t size = (uint64_t)(row[i] < 0 ? -row[i] : row[i]);
        if (size == 0 || (large ? size < limit : size > limit))
            continue;
        warn_user(warnings,
                  "x%u has the coefficient %s in %s, and MIP solvers %s; change the column's unit",
                  i + 1, decimal_format(row[i], scale.places, text), label,
                  large ? "may refuse those of 1e15 or more" : "may drop those of 1e-9 or less");
        return true;
    }
    return false;
}

void warn_of_lp_coefficients(const struct input *input, const struct warnings *warnings) {
    const struct model *items = &input->model;
    for (int large = 0; large <= 1; large++) {
        bool warned = warn_of_row(items->objectives[0].values, items->items,
                                  items->objectives[0].scale, large, "the objective", warnings);
        for (uint32_t row = 0; !warned && row < items->row_count; row++) {
            const struct row *constraint = &items->rows[row];
            char label[16];
            snprintf(label, sizeof label, "c%u", row + 1);
            warned = warn_of_row(constraint->coefficients, items->items, constraint->scale, large,
                                 label, warnings);
        }
    }
}

#include "report/mip_file.h"

#include "core/decimal.h"
#include "core/text.h"
#include "io/mip/name_comments.h"
#include "presolve/knapsack.h"

#include <ctype.h>

/* Some readers take no line over 255 characters. */
enum { COMMENT_WIDTH = 200 };

/* The defaults of HiGHS's small_matrix_value and large_matrix_value, as powers of ten. */
enum { SMALL_EXPONENT = -9, LARGE_EXPONENT = 15 };

static bool is_reserved(const char *name) {
    size_t length = strlen(name), suffix = strlen(HIGH_HALF);
    return strcmp(name, MIP_OBJECTIVE_NAME) == 0 ||
           (length >= suffix && strcmp(name + length - suffix, HIGH_HALF) == 0);
}

static bool can_hold_all(const struct names *names, bool are_rules,
                         bool (*can_hold)(const char *name)) {
    for (size_t i = 0; i < names->count; i++) {
        const char *name = name_at(names, i);
        if (!*name || strlen(name) >= MIP_NAME_SIZE || !can_hold(name) ||
            (are_rules && is_reserved(name)))
            return false;
    }
    return names->count > 0 && names_are_distinct(names);
}

static bool has_numbered_name(const struct names *names, char letter) {
    for (size_t i = 0; i < names->count; i++) {
        const char *name = name_at(names, i);
        if (*name == letter && !name[1 + strspn(name + 1, "0123456789")])
            return true;
    }
    return false;
}

struct mip_file mip_file_plan(const struct input *input, FILE *file,
                              bool (*can_hold)(const char *name)) {
    const struct model *model = &input->model;
    bool from_solver =
        input->format && (strcmp(input->format, "lp") == 0 || strcmp(input->format, "mps") == 0);
    bool items = from_solver && !input->knapsack_names.count &&
                 can_hold_all(&input->item_names, false, can_hold);
    bool rules = from_solver && can_hold_all(&input->row_names, true, can_hold);
    /* A comment's key must not be a name that is kept, too. */
    if (items ? !rules && has_numbered_name(&input->item_names, 'c')
              : rules && has_numbered_name(&input->row_names, 'x'))
        items = rules = false;
    return (struct mip_file){input, file, items, rules,
                             model->upper && !model->stated_upper && has_knapsack_shape(model)};
}

static void write_comment(FILE *file, char mark, const char *key, size_t number, const char *text) {
    do {
        int width = fprintf(file, "%c %s%zu: ", mark, key, number);
        while (*text && width >= 0 && width < COMMENT_WIDTH) {
            size_t length = text_printable_length(text);
            bool is_last_blank = *text == ' ' && (!text[1] || width + 1 == COMMENT_WIDTH);
            bool is_plain =
                length && !is_last_blank && !(*text == '%' && isxdigit((uint8_t)text[1]));
            width += is_plain ? (int)fwrite(text, 1, length, file)
                              : fprintf(file, "%%%02X", (uint8_t)*text);
            text += is_plain ? length : 1;
        }
        fputc('\n', file);
    } while (*text && !ferror(file));
}

void mip_write_comments(const struct mip_file *mip, char mark) {
    const struct input *input = mip->input;
    fprintf(mip->file, "%c%s\n", mark, NAME_COMMENTS_TITLE);
    for (size_t k = 0; k < input->knapsack_names.count; k++)
        write_comment(mip->file, mark, KNAPSACK_KEY, k + 1, name_at(&input->knapsack_names, k));
    for (size_t row = 0; !mip->keeps_rule_names && row < input->row_names.count; row++)
        write_comment(mip->file, mark, "c", row + 1, name_at(&input->row_names, row));
    size_t knapsacks = knapsack_count(input), named = input->item_names.count * knapsacks;
    for (size_t item = 0; !mip->keeps_item_names && item < named; item++)
        write_comment(mip->file, mark, "x", item + 1,
                      name_at(&input->item_names, item / knapsacks));
}

static const char *numbered(char letter, uint32_t index, char text[MIP_NAME_SIZE]) {
    *text = letter;
    decimal_format((int64_t)index + 1, 0, text + 1);
    return text;
}

const char *mip_item_name(const struct mip_file *mip, uint32_t item, char text[MIP_NAME_SIZE]) {
    return mip->keeps_item_names ? name_at(&mip->input->item_names, item)
                                 : numbered('x', item, text);
}

const char *mip_rule_name(const struct mip_file *mip, uint32_t row, char text[MIP_NAME_SIZE]) {
    return mip->keeps_rule_names ? name_at(&mip->input->row_names, row) : numbered('c', row, text);
}

struct mip_variable mip_variable(const struct mip_file *mip, uint32_t item) {
    int64_t lower = stated_lower(&mip->input->model, item);
    int64_t upper = stated_upper(&mip->input->model, item);
    return (struct mip_variable){lower, upper, .has_lower = lower != NO_LOW,
                                 .has_upper = upper != NO_HIGH || mip->has_quantities,
                                 .is_binary = lower == 0 && upper == 1 && !mip->has_quantities};
}

/* The size of 10^exponent in a row's scale: 0 if no number is so small, and past 63 bits if none is
 * so large. */
static uint64_t scaled_power(int exponent, struct scale scale) {
    uint64_t power = exponent + scale.places >= 0;
    for (int i = 0; i < exponent + scale.places && power <= INT64_MAX; i++)
        power *= 10;
    return power;
}

static bool warn_of_row(const struct mip_file *mip, const struct row *row, const char *label,
                        bool large, const struct warnings *warnings) {
    uint64_t limit = scaled_power(large ? LARGE_EXPONENT : SMALL_EXPONENT, row->scale);
    char name[MIP_NAME_SIZE], text[DECIMAL_TEXT_SIZE];
    for (uint32_t entry = 0; entry < row->size; entry++) {
        uint64_t size = (uint64_t)llabs(row->coefficients[entry]);
        if (size == 0 || (large ? size < limit : size > limit))
            continue;
        bool is_negated = !label && mip->input->model.objectives[0].minimised;
        warn_user(warnings,
                  "%s has the coefficient %s in %s, and MIP solvers %s; change the column's unit",
                  mip_item_name(mip, row_item(row, entry), name),
                  decimal_format(row->coefficients[entry] * (is_negated ? -1 : 1),
                                 row->scale.places, text),
                  label ? label : "the objective",
                  large ? "may refuse those of 1e15 or more" : "may drop those of 1e-9 or less");
        return true;
    }
    return false;
}

void warn_of_mip_coefficients(const struct mip_file *mip, const struct warnings *warnings) {
    const struct model *model = &mip->input->model;
    struct row values = {model->items, NULL, model->objectives[0].values,
                         .scale = model->objectives[0].scale};
    char name[MIP_NAME_SIZE];
    for (int large = 0; large <= 1; large++) {
        bool warned = warn_of_row(mip, &values, NULL, large, warnings);
        for (uint32_t row = 0; !warned && row < model->row_count; row++)
            warned =
                warn_of_row(mip, &model->rows[row], mip_rule_name(mip, row, name), large, warnings);
    }
}

/* Free MPS, which keeps to the fixed format's columns as far as its names and numbers fit them. */
#include "core/arena.h"
#include "core/decimal.h"
#include "io/mip/mps_line.h"
#include "io/mip/name_comments.h"
#include "report/instance.h"
#include "report/mip_file.h"

#include <ctype.h>

enum { ROW_NAME_SIZE = MIP_NAME_SIZE + sizeof HIGH_HALF };

/* The coefficients that are not 0, item by item. */
struct by_item {
    size_t *starts;
    uint32_t *rows;
    int64_t *coefficients;
};

static bool can_hold(const char *name) {
    for (const char *at = name; *at; at++)
        if (!isgraph((uint8_t)*at))
            return false;
    bool names_a_set = strcmp(name, "RNG") == 0 || strcmp(name, "BND") == 0;
    return !strchr("$*'", *name) && !names_a_set && !mps_keyword(span_of(name));
}

static bool sort_by_item(const struct model *model, struct arena *arena, struct by_item *sorted) {
    if (!NEW_IN(arena, sorted->starts, (size_t)model->items + 1))
        return false;
    size_t *starts = sorted->starts;
    for (uint32_t number = 0; number < model->row_count; number++) {
        const struct row *row = &model->rows[number];
        for (uint32_t entry = 0; entry < row->size; entry++)
            starts[row_item(row, entry)] += row->coefficients[entry] != 0;
    }
    for (uint32_t item = 0; item < model->items; item++)
        starts[item + 1] += starts[item];
    if (!NEW_IN(arena, sorted->rows, starts[model->items]) ||
        !NEW_IN(arena, sorted->coefficients, starts[model->items]))
        return false;
    for (uint32_t number = model->row_count; number-- > 0;) {
        const struct row *row = &model->rows[number];
        for (uint32_t entry = 0; entry < row->size; entry++) {
            if (row->coefficients[entry] == 0)
                continue;
            size_t at = --starts[row_item(row, entry)];
            sorted->rows[at] = number;
            sorted->coefficients[at] = row->coefficients[entry];
        }
    }
    return true;
}

static bool has_two_limits(const struct row *row) {
    return row->low != NO_LOW && row->high != NO_HIGH && row->low != row->high;
}

/* A range cannot be negative, so limits that cross take a row each. */
static bool takes_two_rows(const struct row *row) {
    int64_t range;
    return has_two_limits(row) &&
           (__builtin_sub_overflow(row->high, row->low, &range) || range < 0);
}

static const char *high_half_name(const struct mip_file *mip, uint32_t row,
                                  char text[ROW_NAME_SIZE]) {
    char name[MIP_NAME_SIZE];
    snprintf(text, ROW_NAME_SIZE, "%s%s", mip_rule_name(mip, row, name), HIGH_HALF);
    return text;
}

static void write_line(FILE *file, const char *type, const char *first, const char *second,
                       const char *number) {
    if (number)
        fprintf(file, " %-2s %-8s  %-8s  %s\n", type, first, second, number);
    else
        fprintf(file, " %-2s %-8s  %s\n", type, first, second);
}

static void write_number(FILE *file, const char *first, const char *row, int64_t scaled,
                         struct scale scale) {
    char text[DECIMAL_TEXT_SIZE];
    write_line(file, "", first, row, decimal_format(scaled, scale.places, text));
}

static void write_rows(const struct mip_file *mip) {
    const struct model *model = &mip->input->model;
    char name[ROW_NAME_SIZE];
    fprintf(mip->file, "ROWS\n N  %s\n", MIP_OBJECTIVE_NAME);
    for (uint32_t number = 0; number < model->row_count; number++) {
        const struct row *row = &model->rows[number];
        int type = row->low == NO_LOW ? 'L' : row->low == row->high ? 'E' : 'G';
        fprintf(mip->file, " %c  %s\n", type, mip_rule_name(mip, number, name));
        if (takes_two_rows(row))
            fprintf(mip->file, " L  %s\n", high_half_name(mip, number, name));
    }
}

static void write_columns(const struct mip_file *mip, const struct by_item *sorted) {
    const struct model *model = &mip->input->model;
    const struct objective *objective = &model->objectives[0];
    char item_text[MIP_NAME_SIZE], row_text[ROW_NAME_SIZE];
    fputs("COLUMNS\n    MARKER    'MARKER'                 'INTORG'\n", mip->file);
    for (uint32_t item = 0; item < model->items; item++) {
        const char *name = mip_item_name(mip, item, item_text);
        write_number(mip->file, name, MIP_OBJECTIVE_NAME,
                     objective->values[item] * (objective->minimised ? -1 : 1), objective->scale);
        for (size_t at = sorted->starts[item]; at < sorted->starts[item + 1]; at++) {
            uint32_t number = sorted->rows[at];
            const struct row *row = &model->rows[number];
            write_number(mip->file, name, mip_rule_name(mip, number, row_text),
                         sorted->coefficients[at], row->scale);
            if (takes_two_rows(row))
                write_number(mip->file, name, high_half_name(mip, number, row_text),
                             sorted->coefficients[at], row->scale);
        }
    }
    fputs("    MARKER    'MARKER'                 'INTEND'\n", mip->file);
}

static void write_right_sides(const struct mip_file *mip) {
    const struct model *model = &mip->input->model;
    const struct objective *objective = &model->objectives[0];
    char text[ROW_NAME_SIZE];
    fputs("RHS\n", mip->file);
    if (objective->constant != 0)
        write_number(mip->file, "RHS", MIP_OBJECTIVE_NAME,
                     objective->constant * (objective->minimised ? 1 : -1), objective->scale);
    for (uint32_t number = 0; number < model->row_count; number++) {
        const struct row *row = &model->rows[number];
        const char *name = mip_rule_name(mip, number, text);
        if (row->low == NO_LOW && row->high == NO_HIGH)
            write_line(mip->file, "", "RHS", name, "1e+30");
        else
            write_number(mip->file, "RHS", name, row->low == NO_LOW ? row->high : row->low,
                         row->scale);
        if (takes_two_rows(row))
            write_number(mip->file, "RHS", high_half_name(mip, number, text), row->high,
                         row->scale);
    }
}

static void write_ranges(const struct mip_file *mip) {
    const struct model *model = &mip->input->model;
    const char *heading = "RANGES\n";
    for (uint32_t number = 0; number < model->row_count; number++) {
        const struct row *row = &model->rows[number];
        char name[MIP_NAME_SIZE];
        if (!has_two_limits(row) || takes_two_rows(row))
            continue;
        fputs(heading, mip->file);
        heading = "";
        write_number(mip->file, "RNG", mip_rule_name(mip, number, name), row->high - row->low,
                     row->scale);
    }
}

/* Both sides are stated, as solvers differ on what an integer's other side then is. */
static void write_bounds(const struct mip_file *mip, uint32_t item) {
    struct mip_variable variable = mip_variable(mip, item);
    char item_text[MIP_NAME_SIZE], text[DECIMAL_TEXT_SIZE];
    const char *name = mip_item_name(mip, item, item_text);
    if (variable.is_binary || (!variable.has_lower && !variable.has_upper)) {
        write_line(mip->file, variable.is_binary ? "BV" : "FR", "BND", name, NULL);
        return;
    }
    write_line(mip->file, variable.has_lower ? "LO" : "MI", "BND", name,
               variable.has_lower ? decimal_format(variable.lower, 0, text) : NULL);
    write_line(mip->file, variable.has_upper ? "UP" : "PL", "BND", name,
               variable.has_upper ? decimal_format(variable.upper, 0, text) : NULL);
}

static void write_pairs(const struct mip_file *mip) {
    const struct objective *objective = &mip->input->model.objectives[0];
    char first[MIP_NAME_SIZE], second[MIP_NAME_SIZE], text[DECIMAL_TEXT_SIZE];
    if (objective->pairs.count > 0)
        fputs("QUADOBJ\n", mip->file);
    for (size_t i = 0; i < objective->pairs.count; i++) {
        struct item_pair pair = objective->pairs.at[i];
        int64_t entry = in_own_sign(objective, pair.value) * (pair.first == pair.second ? 2 : 1);
        write_line(mip->file, "", mip_item_name(mip, pair.first, first),
                   mip_item_name(mip, pair.second, second),
                   decimal_format(entry, objective->scale.places, text));
    }
}

static void write_sections(const struct mip_file *mip, const struct by_item *sorted) {
    const struct model *model = &mip->input->model;
    mip_write_comments(mip, '*');
    fputs("NAME          mochila\n", mip->file);
    if (!model->objectives[0].minimised)
        fputs("OBJSENSE\n    MAX\n", mip->file);
    write_rows(mip);
    write_columns(mip, sorted);
    write_right_sides(mip);
    write_ranges(mip);
    fputs("BOUNDS\n", mip->file);
    for (uint32_t item = 0; item < model->items; item++)
        write_bounds(mip, item);
    write_pairs(mip);
    fputs("ENDATA\n", mip->file);
}

bool write_mps_instance(const struct input *input, FILE *file, const struct warnings *warnings,
                        struct error *error) {
    struct mip_file mip = mip_file_plan(input, file, can_hold);
    struct arena arena = {0};
    struct by_item sorted;
    bool ok = sort_by_item(&input->model, &arena, &sorted);
    if (ok) {
        write_sections(&mip, &sorted);
        warn_of_mip_coefficients(&mip, warnings);
    }
    arena_free(&arena);
    return ok || out_of_memory(error);
}

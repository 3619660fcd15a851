/* The part of CPLEX's LP format that all the well-known solvers read alike. */
#include "core/decimal.h"
#include "io/mip/lp_words.h"
#include "io/mip/name_comments.h"
#include "report/instance.h"
#include "report/mip_file.h"

#include <ctype.h>
#include <inttypes.h>
#include <strings.h>

/* Some readers take no line over 255 characters, and a number and a name can have 190. */
enum { LINE_WIDTH = 60 };

struct lp_writer {
    struct mip_file mip;
    size_t width; /* of the line so far */
};

static bool can_hold(const char *name) {
    static const char *const others[] = {"free", "subject", "such", "lazy",
                                         "user", "sos1",    "sos2", CONSTANT_ONE};
    for (const char *at = name; *at; at++)
        if (!isalpha((uint8_t)*at) && *at != '_' && (at == name || !strchr("0123456789.,#()", *at)))
            return false;
    for (size_t i = 0; i < COUNT_OF(others); i++)
        if (strcasecmp(name, others[i]) == 0)
            return false;
    bool resembles_number = strncasecmp(name, "inf", 3) == 0 || strncasecmp(name, "nan", 3) == 0 ||
                            (tolower((uint8_t)*name) == 'e' && isdigit((uint8_t)name[1]));
    return !resembles_number && !lp_keyword(name).section;
}

static void write_word(struct lp_writer *writer, const char *word) {
    fputc(' ', writer->mip.file);
    fputs(word, writer->mip.file);
    writer->width += 1 + strlen(word);
}

static void end_line(struct lp_writer *writer) {
    fputc('\n', writer->mip.file);
    writer->width = 0;
}

static void wrap(struct lp_writer *writer) {
    if (writer->width >= LINE_WIDTH) {
        end_line(writer);
        write_word(writer, " ");
    }
}

static void write_label(struct lp_writer *writer, const char *name, const char *suffix) {
    writer->width = (size_t)fprintf(writer->mip.file, " %s%s:", name, suffix);
}

static void write_term(struct lp_writer *writer, int64_t number, struct scale scale,
                       const char *name) {
    char text[DECIMAL_TEXT_SIZE];
    wrap(writer);
    write_word(writer, number < 0 ? "-" : "+");
    write_word(writer, decimal_format(number, scale.places, text) + (number < 0));
    write_word(writer, name);
}

static void write_pairs(struct lp_writer *writer, const struct objective *objective) {
    char name[MIP_NAME_SIZE];
    if (objective->pairs.count == 0)
        return;
    write_word(writer, "+ [");
    for (size_t i = 0; i < objective->pairs.count; i++) {
        struct item_pair pair = objective->pairs.at[i];
        write_term(writer, 2 * in_own_sign(objective, pair.value), objective->scale,
                   mip_item_name(&writer->mip, pair.first, name));
        bool is_square = pair.first == pair.second;
        write_word(writer, is_square ? "^" : "*");
        write_word(writer, is_square ? "2" : mip_item_name(&writer->mip, pair.second, name));
    }
    write_word(writer, "] / 2");
}

/* It names every item, as their first appearance gives their order. */
static void write_objective(struct lp_writer *writer) {
    const struct model *model = &writer->mip.input->model;
    const struct objective *objective = &model->objectives[0];
    int64_t sign = objective->minimised ? -1 : 1;
    char name[MIP_NAME_SIZE];
    fputs(objective->minimised ? "Minimize\n" : "Maximize\n", writer->mip.file);
    write_label(writer, MIP_OBJECTIVE_NAME, "");
    for (uint32_t item = 0; item < model->items; item++)
        write_term(writer, sign * objective->values[item], objective->scale,
                   mip_item_name(&writer->mip, item, name));
    if (objective->constant != 0)
        write_term(writer, sign * objective->constant, objective->scale, CONSTANT_ONE);
    write_pairs(writer, objective);
    end_line(writer);
}

static void write_side(struct lp_writer *writer, uint32_t number, const char *suffix,
                       const char *relation, int64_t limit) {
    const struct model *model = &writer->mip.input->model;
    const struct row *row = &model->rows[number];
    char name[MIP_NAME_SIZE], text[DECIMAL_TEXT_SIZE];
    bool is_empty = true;
    write_label(writer, mip_rule_name(&writer->mip, number, name), suffix);
    for (uint32_t entry = 0; entry < row->size; entry++) {
        if (row->coefficients[entry] == 0)
            continue;
        write_term(writer, row->coefficients[entry], row->scale,
                   mip_item_name(&writer->mip, row_item(row, entry), name));
        is_empty = false;
    }
    if (is_empty && model->items > 0) /* not every solver takes an empty sum */
        write_term(writer, 0, row->scale, mip_item_name(&writer->mip, 0, name));
    wrap(writer);
    write_word(writer, relation);
    bool is_free = row->low == NO_LOW && row->high == NO_HIGH;
    write_word(writer, is_free ? "1e+30" : decimal_format(limit, row->scale.places, text));
    end_line(writer);
}

/* The solvers share no way to give one row two limits. */
static void write_rule(struct lp_writer *writer, uint32_t number) {
    const struct row *row = &writer->mip.input->model.rows[number];
    if (row->low != NO_LOW)
        write_side(writer, number, "", row->low == row->high ? "=" : ">=", row->low);
    if (row->low == NO_LOW || (row->high != NO_HIGH && row->high != row->low))
        write_side(writer, number, row->low == NO_LOW ? "" : HIGH_HALF, "<=", row->high);
}

static void write_bounds(const struct mip_file *mip) {
    const char *heading = "Bounds\n";
    for (uint32_t item = 0; item < mip->input->model.items; item++) {
        struct mip_variable variable = mip_variable(mip, item);
        char name[MIP_NAME_SIZE], lower[DECIMAL_TEXT_SIZE], upper[DECIMAL_TEXT_SIZE];
        if (variable.is_binary)
            continue;
        fprintf(mip->file, "%s %s <= %s <= %s\n", heading,
                variable.has_lower ? decimal_format(variable.lower, 0, lower) : "-inf",
                mip_item_name(mip, item, name),
                variable.has_upper ? decimal_format(variable.upper, 0, upper) : "+inf");
        heading = "";
    }
    if (mip->input->model.objectives[0].constant != 0)
        fprintf(mip->file, "%s %s = 1\n", heading, CONSTANT_ONE);
}

static void write_declarations(struct lp_writer *writer, bool binaries) {
    for (uint32_t item = 0; item < writer->mip.input->model.items; item++) {
        char name[MIP_NAME_SIZE];
        if (mip_variable(&writer->mip, item).is_binary != binaries)
            continue;
        if (writer->width == 0)
            fputs(binaries ? "Binary\n" : "General\n", writer->mip.file);
        if (writer->width >= LINE_WIDTH)
            end_line(writer);
        write_word(writer, mip_item_name(&writer->mip, item, name));
    }
    if (writer->width > 0)
        end_line(writer);
}

bool write_lp_instance(const struct input *input, FILE *file, const struct warnings *warnings,
                       struct error *error) {
    (void)error;
    struct lp_writer writer = {.mip = mip_file_plan(input, file, can_hold)};
    mip_write_comments(&writer.mip, '\\');
    write_objective(&writer);
    fputs("Subject To\n", file);
    for (uint32_t row = 0; row < input->model.row_count; row++)
        write_rule(&writer, row);
    write_bounds(&writer.mip);
    write_declarations(&writer, false);
    write_declarations(&writer, true);
    fputs("End\n", file);
    warn_of_mip_coefficients(&writer.mip, warnings);
    return true;
}

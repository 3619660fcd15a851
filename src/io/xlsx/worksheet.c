#include "io/xlsx/worksheet.h"

#include "core/arrays.h"
#include "io/xlsx/numbers.h"
#include "io/xlsx/strings.h"

#include <stdio.h>

enum cell_type { CELL_NUMBER, CELL_SHARED, CELL_BOOLEAN, CELL_ISO_DATE, CELL_TEXT };

/** Both from 1. */
struct cell_address {
    uint32_t row, column;
};

struct sheet_cell {
    enum cell_type type;
    enum shown_as shown;
    bool has_formula, has_value;
};

struct worksheet_pass {
    struct workbook *workbook;
    const struct tab *tab;
    uint32_t last_row;
    bool doubts_zeros; /* XlsxWriter stores 0 for a formula whose value it was not told */
    struct source text;
    size_t room;
    struct cell_address at, written; /* the cell at hand, and the one that the text has reached */
    struct sheet_cell cell;
    struct cell_text content;
    bool in_cells, in_cell, row_is_hidden, reached_last_row;
    bool has_doubted_zero, has_calculated_formula;
    uint32_t hidden_rows, last_hidden_row, first_hidden_row;
};

static bool refuse_cell(const struct worksheet_pass *pass, const char *cause) {
    return package_damaged(&pass->workbook->package, "in sheet \"%s\", row %u, %s", pass->tab->name,
                           pass->at.row, cause);
}

/* Makes the text longer by `length` bytes, and returns where they begin, or NULL. */
static char *extend(struct worksheet_pass *pass, size_t length) {
    struct package *package = &pass->workbook->package;
    struct source *text = &pass->text;
    if (!package_spend(package, length) ||
        !(GROW(text->text, pass->room, text->size + length + 1) || out_of_memory(package->error)))
        return NULL;
    text->size += length;
    text->text[text->size] = '\0';
    return text->text + text->size - length;
}

static bool repeat(struct worksheet_pass *pass, char byte, size_t count) {
    char *out = extend(pass, count);
    return out && memset(out, byte, count);
}

static bool append(struct worksheet_pass *pass, const char *text, size_t length) {
    char *out = extend(pass, length);
    return out && memcpy(out, text, length);
}

static bool move_to_cell(struct worksheet_pass *pass) {
    struct cell_address at = pass->at, from = pass->written;
    if (pass->row_is_hidden && pass->last_hidden_row != at.row) {
        pass->last_hidden_row = at.row;
        if (pass->hidden_rows++ == 0)
            pass->first_hidden_row = at.row;
    }
    pass->written = at;
    return repeat(pass, '\n', at.row - from.row) &&
           repeat(pass, '\t', at.column - (at.row == from.row ? from.column : 1));
}

static bool write_text(struct worksheet_pass *pass, const char *text) {
    if (!*text)
        return true;
    if (!strpbrk(text, "\"\t"))
        return move_to_cell(pass) && append(pass, text, strlen(text));
    bool ok = move_to_cell(pass) && append(pass, "\"", 1);
    for (const char *quote; ok && (quote = strchr(text, '"')); text = quote + 1)
        ok = append(pass, text, (size_t)(quote + 1 - text)) && append(pass, "\"", 1);
    return ok && append(pass, text, strlen(text)) && append(pass, "\"", 1);
}

static bool write_number(struct worksheet_pass *pass, const char *stored) {
    char text[DECIMAL_TEXT_SIZE];
    struct decimal number;
    double days;
    if (!decimal_parse(stored, &number)) /* such as NaN, from a script */
        return write_text(pass, stored);
    if (pass->cell.shown != SHOWN_AS_NUMBER && scan_real(stored, &days) &&
        format_moment(days, pass->cell.shown, pass->workbook->dates_from_1904, text))
        return write_text(pass, text);
    const char *plain = format_number(&number, text) ? text : stored;
    return move_to_cell(pass) && repeat(pass, SHEET_NUMBER, strchr(plain, '.') != NULL) &&
           append(pass, plain, strlen(plain));
}

static bool write_iso_date(struct worksheet_pass *pass, const char *stored) {
    char date[sizeof "2024-03-01"];
    bool at_midnight = strstr(stored, "T00:00:00") && sscanf(stored, "%10[0-9-]", date) == 1;
    return write_text(pass, at_midnight ? date : stored);
}

static bool is_uncalculated(struct worksheet_pass *pass, const char *stored) {
    if (!pass->cell.has_formula)
        return false;
    if (!*stored) /* a formula may well give an empty text */
        return pass->cell.type != CELL_TEXT || !pass->cell.has_value;
    bool doubted = pass->doubts_zeros && strcmp(stored, "0") == 0;
    pass->has_doubted_zero |= doubted;
    pass->has_calculated_formula |= !doubted;
    return doubted;
}

static bool write_cell(struct worksheet_pass *pass) {
    const char *stored = cell_text_take(&pass->content), *shared;
    if (is_uncalculated(pass, stored))
        return write_text(pass, SHEET_UNCALCULATED);
    switch (*stored ? pass->cell.type : CELL_TEXT) {
    case CELL_NUMBER:
        return write_number(pass, stored);
    case CELL_SHARED:
        shared = name_at(&pass->workbook->strings, xml_index(stored));
        return shared ? write_text(pass, shared) : refuse_cell(pass, "a cell's text is missing");
    case CELL_BOOLEAN:
        return write_text(pass, strchr("1tT", *stored) ? "TRUE" : "FALSE");
    case CELL_ISO_DATE:
        return write_iso_date(pass, stored);
    default:
        return write_text(pass, stored);
    }
}

/* Reads "AB12" from the start of `text`. A part that is too large stays so. */
static struct cell_address parse_address(const char *text) {
    struct cell_address address = {0};
    for (; *text >= 'A' && *text <= 'Z' && address.column <= MAX_SHEET_COLUMNS; text++)
        address.column = address.column * 26 + (uint32_t)(*text - 'A' + 1);
    for (; *text >= '0' && *text <= '9' && address.row <= MAX_SHEET_ROWS; text++)
        address.row = address.row * 10 + (uint32_t)(*text - '0');
    return address;
}

static bool refuse_size(const struct worksheet_pass *pass) {
    const struct package *package = &pass->workbook->package;
    return FAIL(package->error, ERROR_INPUT,
                "%s: the sheet \"%s\" is over the limit of %d rows and %d columns", package->name,
                pass->tab->name, MAX_SHEET_ROWS, MAX_SHEET_COLUMNS);
}

static bool move_to_row(struct worksheet_pass *pass, uint32_t row) {
    if (row > MAX_SHEET_ROWS)
        return refuse_size(pass);
    if (row < max_u32(pass->at.row, 1))
        return refuse_cell(pass, "the rows are out of order");
    if (row > pass->at.row)
        pass->at = (struct cell_address){row, 0};
    pass->reached_last_row = row > pass->last_row;
    return !pass->reached_last_row;
}

static bool open_row(struct worksheet_pass *pass, const char **attributes) {
    const char *number = xml_attribute(attributes, "r");
    pass->row_is_hidden = xml_flag(attributes, "hidden");
    return move_to_row(pass, *number ? xml_index(number) : pass->at.row + 1);
}

static enum cell_type type_named(const char *name) {
    static const char *const names[CELL_TEXT] = {"n", "s", "b", "d"};
    enum cell_type type = CELL_NUMBER;
    while (*name && type < CELL_TEXT && strcmp(name, names[type]) != 0)
        type++;
    return type;
}

static bool open_cell(struct worksheet_pass *pass, const char **attributes) {
    const char *reference = xml_attribute(attributes, "r");
    struct cell_address address = *reference
                                      ? parse_address(reference)
                                      : (struct cell_address){pass->at.row, pass->at.column + 1};
    if (address.column > MAX_SHEET_COLUMNS)
        return refuse_size(pass);
    if (!move_to_row(pass, address.row))
        return false;
    if (address.column <= pass->at.column)
        return refuse_cell(pass, "the cells are out of order");
    pass->at = address;
    const struct styles *styles = &pass->workbook->styles;
    uint32_t style = xml_index(xml_attribute(attributes, "s"));
    pass->cell = (struct sheet_cell){type_named(xml_attribute(attributes, "t")),
                                     .shown = style < styles->count ? styles->shown[style]
                                                                    : SHOWN_AS_NUMBER};
    pass->in_cell = true;
    return true;
}

static bool note_merged(struct worksheet_pass *pass, const char *range) {
    const char *colon = strchr(range, ':');
    struct cell_address first = parse_address(range),
                        last = parse_address(colon ? colon + 1 : range);
    struct merged_cells *merged = &pass->text.merged;
    if (last.row <= first.row)
        return true;
    if (!GROW(merged->at, merged->room, merged->count + 1))
        return out_of_memory(pass->workbook->package.error);
    merged->at[merged->count++] = (struct merged_cell){first.column, first.row, last.row};
    return true;
}

static bool open_element(void *context, const char *element, const char **attributes) {
    struct worksheet_pass *pass = context;
    if (pass->in_cell) {
        pass->cell.has_formula |= strcmp(element, "f") == 0;
        cell_text_pass(&pass->content, element, true);
        pass->cell.has_value |= pass->content.gathering;
    } else if (pass->in_cells && strcmp(element, "c") == 0) {
        return open_cell(pass, attributes);
    } else if (pass->in_cells && strcmp(element, "row") == 0) {
        return open_row(pass, attributes);
    } else if (strcmp(element, "sheetData") == 0) {
        pass->in_cells = true;
    } else if (strcmp(element, "mergeCell") == 0) {
        return note_merged(pass, xml_attribute(attributes, "ref"));
    }
    return true;
}

static bool close_element(void *context, const char *element) {
    struct worksheet_pass *pass = context;
    if (!pass->in_cell) {
        pass->in_cells &= strcmp(element, "sheetData") != 0;
        return true;
    }
    cell_text_pass(&pass->content, element, false);
    pass->in_cell = strcmp(element, "c") != 0;
    return pass->in_cell || write_cell(pass);
}

static bool add_text(void *context, const char *text, size_t length) {
    struct worksheet_pass *pass = context;
    return cell_text_add(&pass->content, text, length, pass->workbook->package.error);
}

/* The name lies past the text's NUL, and so is freed with it. */
static bool add_name(struct worksheet_pass *pass) {
    const char *file = pass->workbook->package.name;
    size_t size = pass->text.size, length = strlen(file) + strlen(pass->tab->name) + sizeof "[]";
    char *end = extend(pass, length);
    if (!end)
        return false;
    *end = '\0';
    snprintf(end + 1, length, "%s[%s]", file, pass->tab->name);
    pass->text.name = end + 1;
    pass->text.size = size;
    return true;
}

static bool run_pass(struct worksheet_pass *pass) {
    static const struct xml_reader reader = {open_element, close_element, add_text};
    pass->text.is_sheet = true;
    pass->written = (struct cell_address){1, 1};
    bool ok = (package_read(&pass->workbook->package, pass->tab->part, &reader, pass) ||
               pass->reached_last_row) &&
              add_name(pass);
    free(pass->content.text);
    if (!ok)
        source_free(&pass->text);
    return ok;
}

bool worksheet_read(struct workbook *workbook, const struct tab *tab, uint32_t last_row,
                    const struct warnings *warnings, struct source *source) {
    struct worksheet_pass pass = {workbook, tab, last_row,
                                  .doubts_zeros = workbook->wants_calculating};
    bool ok = run_pass(&pass);
    if (ok && pass.has_doubted_zero && pass.has_calculated_formula) { /* so the zeros are true */
        source_free(&pass.text);
        pass = (struct worksheet_pass){workbook, tab, last_row, .doubts_zeros = false};
        ok = run_pass(&pass);
    }
    merged_cells_sort(&pass.text.merged);
    *source = pass.text;
    if (ok && pass.hidden_rows)
        warn_user(warnings, "%s:%u: hidden or filtered rows are read like any other (%u of them)",
                  source->name, pass.first_hidden_row, pass.hidden_rows);
    if (ok && source->merged.count > 0)
        warn_user(warnings,
                  "%s:%u: a cell that is merged down counts for all its rows if it holds a group "
                  "or a rule, and else for the first alone",
                  source->name, source->merged.at->first_row);
    return ok;
}

#include "io/table/staging.h"

#include "io/csv_text.h"
#include "io/table/titles.h"

#include <string.h>

enum { LONGEST_MERGED_TEXT = 1000 }; /* as each of its rows gets a copy */

/* The merged cell that a column has in the row at hand, and its text; or two NULLs. */
struct merged_text {
    const struct merged_cell *cell;
    char *text;
};

struct staging_pass {
    struct reading *reading;
    const struct header *header;
    struct staging *staging;
    struct rows rows;
    bool after_gap;
    size_t usual_width; /* cells of the first item */
    /* The first row of notes since the last item, and whether it is plainly one. */
    const char *note;
    bool note_is_plain;
    bool *perhaps_quantity;     /* for each of the header's columns */
    struct merged_text *merged; /* for each of its textual ones */
};

#define REFUSE_ROW(pass, row, ...) \
    FAIL_AT((pass)->header->source, row, (pass)->reading->error, __VA_ARGS__)
#define REFUSE(pass, ...) REFUSE_ROW(pass, (pass)->rows.place.at, __VA_ARGS__)

static bool append(struct staging_pass *pass, const char *text, size_t length, char end) {
    struct source *cells = &pass->staging->cells;
    if (!GROW_IN(&pass->reading->arena, cells->text, pass->staging->room, cells->size + length + 2))
        return out_of_memory(pass->reading->error);
    memcpy(cells->text + cells->size, text, length);
    cells->size += length;
    cells->text[cells->size++] = end;
    cells->text[cells->size] = '\0';
    return true;
}

/* An unquoted 1,200 or a comma in a name moves the cells after it, perhaps into other numbers. */
static bool check_width(struct staging_pass *pass) {
    const struct header *header = pass->header;
    size_t width = pass->rows.cells.count, titles = header->cells.count;
    if (pass->rows.source->is_sheet) /* its cells cannot move */
        return true;
    if (header->delimiter == ' ') /* an empty cell leaves no trace, and so moves the others too */
        return width == titles || summary_label(row_cell(&pass->rows, 0)) == SAYS_TOTAL ||
               REFUSE(pass,
                      "the row has %zu cells between its blanks, and the table %zu columns; fill "
                      "every cell, and put quotes around those that contain a blank",
                      width, titles);
    if (!pass->usual_width)
        pass->usual_width = width;
    size_t after_numbers = 0;
    for (uint32_t i = 0; width > titles && i < header->numeric_count; i++)
        after_numbers = max_u64(after_numbers, header->numeric[i] + 1);
    bool shifted = width > titles && is_numeral(row_cell(&pass->rows, after_numbers));
    bool uneven = width != pass->usual_width && max_u64(width, pass->usual_width) > titles &&
                  !is_numeric(header, titles - 1);
    if (row_extent(&pass->rows) <= titles && !shifted && !uneven)
        return true;
    return REFUSE(pass,
                  "the row has %zu cells, the header %zu and the first item %zu; give every column "
                  "a title, and put quotes around cells that contain the delimiter",
                  width, titles, pass->usual_width);
}

/* Outside the column of names, "total" may be a remark or a category. It counts only in a row that
 * has no name. */
static enum row_kind classify(const struct staging_pass *pass) {
    const struct rows *rows = &pass->rows;
    size_t name_column = pass->header->name_column;
    const char *name = row_cell(rows, name_column == NO_COLUMN ? 0 : name_column);
    enum label label = summary_label(name);
    for (size_t column = 0; !*name && label == NO_LABEL && column < rows->cells.count; column++)
        if ((label = summary_label(row_cell(rows, column))) != NO_LABEL && name_column != NO_COLUMN)
            label = SAYS_TOTAL;
    if (label != NO_LABEL)
        return label == SAYS_TOTAL ? KIND_SAYS_TOTAL : KIND_MENTIONS_TOTAL;
    return !*name ? KIND_NAMELESS : pass->after_gap ? KIND_SET_APART : KIND_ITEM;
}

static bool stage_cell(struct staging_pass *pass, uint32_t column) {
    const char *cell = row_numeral(&pass->rows, pass->header->numeric[column]);
    const char *title = numeric_name(pass->header, column);
    struct numeral numeral;
    size_t length = strlen(cell);
    /* An empty cell is judged later, as a row of totals may have some. */
    if (length > 0 && !numeral_parse(cell, &numeral))
        return REFUSE(pass, "\"%.40s\" in column \"%.40s\" is not a number%s", cell, title,
                      cell[length - 1] == '%' ? "; write a percentage as a plain number"
                      : pass->after_gap       ? lines_hint(pass->header)
                                              : "");
    return (length == 0 || marks_observe(&pass->staging->marks[column], &numeral, cell, &pass->rows,
                                         pass->reading->error)) &&
           append(pass, cell, length, CELL_END);
}

/* A title such as "stock" may mean a quantity only if its column has numbers. */
static bool look_at_other_columns(struct staging_pass *pass) {
    const struct header *header = pass->header;
    for (size_t column = 0; column < min_u64(header->cells.count, pass->rows.cells.count);
         column++) {
        const char *cell = row_cell(&pass->rows, column);
        pass->staging->filled[column] |= *cell != '\0';
        if (pass->perhaps_quantity[column] && is_numeral(cell))
            return REFUSE_ROW(
                pass, header->place.at,
                "column %zu, \"%.40s\", could be how many of each item there are; say "
                "so with --quantity-column %zu, or take each item at most once with "
                "--quantity-column none",
                column + 1, name_at(&header->cells, column), column + 1);
    }
    return true;
}

static bool prepare_columns(struct staging_pass *pass) {
    const struct header *header = pass->header;
    struct arena *arena = &pass->reading->arena;
    struct staging *staging = pass->staging;
    if (!NEW_IN(arena, staging->texts, header->textual_count) ||
        !NEW_IN(arena, pass->merged, header->textual_count) ||
        !NEW_IN(arena, staging->marks, header->numeric_count) ||
        !NEW_IN(arena, staging->filled, header->cells.count) ||
        !NEW_IN(arena, pass->perhaps_quantity, header->cells.count))
        return out_of_memory(pass->reading->error);
    for (uint32_t column = 0; column < header->numeric_count; column++)
        staging->marks[column].title = numeric_name(header, column);
    for (size_t column = 0; header->asks_for_quantity && column < header->cells.count; column++)
        pass->perhaps_quantity[column] =
            !is_used(header, column) && may_be_quantity(name_at(&header->cells, column));
    return true;
}

static bool stage_item(struct staging_pass *pass) {
    struct staging *staging = pass->staging;
    const struct header *header = pass->header;
    uint32_t most = header->value_count > 1 ? MAX_VARIABLES : MAX_ITEMS;
    if (staging->row_count++ == most)
        return REFUSE(pass, "over the limit of %u items", most);
    bool ok = check_width(pass);
    for (; ok && staging->line < pass->rows.place.line; staging->line++)
        ok = append(pass, "", 0, '\n');
    ok = ok && append(pass, "", 0, (char)classify(pass));
    for (uint32_t column = 0; ok && column < header->numeric_count; column++)
        ok = stage_cell(pass, column);
    for (uint32_t i = 0; ok && i < header->textual_count; i++) {
        const char *merged = pass->merged[i].text;
        const char *text = csv_unguard(merged ? merged : row_cell(&pass->rows, header->textual[i]));
        ok = names_add(&staging->texts[i], text, strlen(text), pass->reading->error);
    }
    return ok && look_at_other_columns(pass);
}

static bool refuse_note(const struct staging_pass *pass) {
    const struct header *header = pass->header;
    if (header->amount_count == 1)
        return REFUSE_ROW(pass, pass->note, "the row has no number for \"%.40s\"%s",
                          numeric_name(header, 0), lines_hint(header));
    return REFUSE_ROW(pass, pass->note, "the row has no number for \"%.40s\" or \"%.40s\"%s",
                      numeric_name(header, 0), numeric_name(header, 1), lines_hint(header));
}

static bool reads_as_note(const struct staging_pass *pass) {
    const char *first = row_cell(&pass->rows, 0), *space = strchr(first, ' ');
    size_t name_column = pass->header->name_column;
    bool is_sentence =
        row_extent(&pass->rows) == 1 && (strchr(first, ':') || (space && strchr(space + 1, ' ')));
    /* A row with no name is not an item either: it has a running number, or a formula that was
     * filled down. */
    return pass->staging->row_count > 0 &&
           (is_sentence || (name_column != NO_COLUMN && !*row_cell(&pass->rows, name_column)));
}

static bool is_row_of_units(const struct staging_pass *pass) {
    const struct header *header = pass->header;
    bool units = pass->rows.place.at == header->body.at;
    for (size_t column = 0; units && column < pass->rows.cells.count; column++)
        units = !*row_cell(&pass->rows, column) || is_unit(row_cell(&pass->rows, column));
    return units;
}

static bool check_calculated(const struct staging_pass *pass) {
    const struct names *titles = &pass->header->cells;
    for (size_t column = 0; column < min_u64(titles->count, pass->rows.cells.count); column++)
        if (is_used(pass->header, column) &&
            !row_check_calculated(&pass->rows, column, name_at(titles, column),
                                  pass->reading->error))
            return false;
    return true;
}

/* A sheet stores a merged cell in its first row alone, but shows a group or a rule for them all. */
static bool follow_merged_cells(struct staging_pass *pass) {
    const struct header *header = pass->header;
    size_t row = pass->rows.place.line;
    for (uint32_t i = 0; header->source->merged.count > 0 && i < header->textual_count; i++) {
        size_t column = header->textual[i];
        const struct merged_cell *cell = merged_cell_at(&header->source->merged, column + 1, row);
        struct merged_text *merged = &pass->merged[i];
        if (cell == merged->cell || header->uses[column] == 1U << USE_NAME)
            continue;
        *merged = (struct merged_text){cell, NULL};
        if (!cell || cell->first_row != row)
            continue;
        const char *text = row_cell(&pass->rows, column);
        size_t length = strlen(text);
        if (length > LONGEST_MERGED_TEXT)
            return REFUSE(pass, "the merged cell in column \"%.40s\" is over the limit of %d bytes",
                          column_title(header, column), LONGEST_MERGED_TEXT);
        if (!NEW_IN(&pass->reading->arena, merged->text, length + 1))
            return out_of_memory(pass->reading->error);
        memcpy(merged->text, text, length + 1);
    }
    return true;
}

/* A caller's table has no notes, gaps or repeated titles, and its rows must keep their numbers. */
static bool take_sure_row(struct staging_pass *pass) {
    const struct header *header = pass->header;
    for (uint32_t i = 0; i < header->numeric_count; i++) {
        const char *cell = row_numeral(&pass->rows, header->numeric[i]);
        if (cell[0] == SHEET_NUMBER && !cell[1])
            return REFUSE(pass, "the cell in column \"%.40s\" is NaN", numeric_name(header, i));
    }
    return stage_item(pass);
}

static bool take_row(struct staging_pass *pass) {
    if (pass->rows.source->has_only_rows)
        return take_sure_row(pass);
    if (row_extent(&pass->rows) == 0) {
        pass->after_gap = pass->staging->row_count > 0;
        return true;
    }
    const struct header *header = pass->header;
    if (row_is_comment(&pass->rows, header->numeric, header->numeric_count) ||
        row_repeats(&pass->rows, &header->cells) || row_is_decoration(&pass->rows))
        return true;
    if (pass->rows.source->is_sheet && !check_calculated(pass))
        return false;
    if (!row_has_numbers(&pass->rows, header->numeric, header->numeric_count)) {
        if (!pass->note && !is_row_of_units(pass)) {
            pass->note = pass->rows.place.at;
            pass->note_is_plain = pass->after_gap || reads_as_note(pass);
        }
        return true;
    }
    bool ok = pass->note ? refuse_note(pass) : stage_item(pass);
    pass->after_gap = false;
    return ok;
}

bool stage_rows(struct reading *reading, const struct header *header, struct staging *staging) {
    struct staging_pass pass = {reading, header, .staging = staging};
    staging->cells.name = header->source->name;
    staging->cells.cancelled = header->source->cancelled;
    staging->line = 1;
    rows_open(&pass.rows, header->source, header->body, header->delimiter);
    bool ok = prepare_columns(&pass) && append(&pass, "", 0, ' ');
    for (enum row_status status; ok && pass.rows.next.line <= header->last_line &&
                                 (status = rows_next(&pass.rows, reading->error)) != ROWS_OVER;)
        ok = status == ROW_READ && source_goes_on(header->source, reading->error) &&
             follow_merged_cells(&pass) && take_row(&pass);
    rows_close(&pass.rows);
    if (!ok || !pass.note)
        return ok;
    if (!pass.note_is_plain)
        return refuse_note(&pass);
    warn_user(reading->warnings, "%s:%zu: from here on the rows have no numbers, and are left out",
              header->source->name, source_line(header->source, pass.note));
    return true;
}

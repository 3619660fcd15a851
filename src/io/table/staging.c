#include "io/table/staging.h"

#include "core/grow.h"
#include "io/csv_text.h"
#include "io/table/titles.h"

#include <string.h>

const char LINES_HINT[] = "; if the table ends before this line, say so with --lines FIRST-LAST";

struct pass {
    const struct reading *reading;
    const struct header *header;
    struct staging *staging;
    struct rows rows;
    struct error *error;
    bool after_gap, any_nameless;
    size_t usual_width; /* cells of the first item */
    /* The first row of notes since the last item, and whether it is plainly one. */
    const char *note;
    bool note_is_plain;
};

#define REFUSE(pass, ...) \
    FAIL_AT((pass)->reading->source, (pass)->rows.place.at, (pass)->error, __VA_ARGS__)

static bool append(struct pass *pass, const char *text, size_t length, char end) {
    struct source *cells = &pass->staging->cells;
    if (!GROW(cells->text, pass->staging->room, cells->size + length + 2))
        return out_of_memory(pass->error);
    memcpy(cells->text + cells->size, text, length);
    cells->size += length;
    cells->text[cells->size++] = end;
    cells->text[cells->size] = '\0';
    return true;
}

static bool is_numeric(const struct header *header, size_t column) {
    for (uint32_t i = 0; i < header->numeric_count; i++)
        if (header->numeric[i] == column)
            return true;
    return false;
}

/* Files that were joined, and printed pages, have it more than once. */
static bool repeats_header(const struct pass *pass) {
    for (size_t column = 0; column < pass->header->cells.count; column++)
        if (strcmp(row_cell(&pass->rows, column), name_at(&pass->header->cells, column)) != 0)
            return false;
    return true;
}

static bool has_numbers(const struct pass *pass) {
    struct numeral numeral;
    for (uint32_t i = 0; i < pass->header->numeric_count; i++)
        if (numeral_parse(row_cell(&pass->rows, pass->header->numeric[i]), &numeral))
            return true;
    return false;
}

/* An unquoted 1,200 or a comma in a name moves the cells after it, perhaps into other numbers. */
static bool check_width(struct pass *pass) {
    const struct header *header = pass->header;
    size_t width = pass->rows.cells.count, titles = header->cells.count;
    if (!pass->usual_width)
        pass->usual_width = width;
    bool could_hide_shift = !is_numeric(header, titles - 1) && width != pass->usual_width &&
                            max_u64(width, pass->usual_width) > titles;
    if (row_extent(&pass->rows) <= titles && !could_hide_shift)
        return true;
    return REFUSE(pass,
                  "the row has %zu cells, the header %zu and the first item %zu; put quotes around "
                  "names and numbers that contain the delimiter",
                  width, titles, pass->usual_width);
}

static enum row_kind classify(struct pass *pass) {
    const struct header *header = pass->header;
    if (pass->reading->options->lines)
        return KIND_ITEM;
    enum label label = NO_LABEL;
    for (size_t column = 0; column < pass->rows.cells.count; column++) {
        enum label found = summary_label(row_cell(&pass->rows, column));
        /* In a column of remarks or of categories, the word alone proves nothing. */
        bool leads =
            column == 0 || column == header->name_column ||
            !*row_cell(&pass->rows, header->name_column == NO_COLUMN ? 0 : header->name_column);
        if (found > label)
            label = leads ? found : MENTIONS_TOTAL;
    }
    if (label != NO_LABEL)
        return label == SAYS_TOTAL ? KIND_SAYS_TOTAL : KIND_MENTIONS_TOTAL;
    if (header->name_column != NO_COLUMN && !*row_cell(&pass->rows, header->name_column) &&
        !pass->any_nameless) {
        pass->any_nameless = true;
        return KIND_NAMELESS;
    }
    return pass->after_gap ? KIND_SET_APART : KIND_ITEM;
}

static bool stage_cell(struct pass *pass, uint32_t column) {
    const char *cell = row_cell(&pass->rows, pass->header->numeric[column]);
    const char *title = numeric_name(pass->header, column);
    struct evidence *evidence = &pass->staging->evidence.columns[column];
    struct numeral numeral;
    size_t length = strlen(cell);
    /* An empty cell is judged later, as a row of totals may have some. */
    if (length > 0 && !numeral_parse(cell, &numeral))
        return REFUSE(pass, "\"%.40s\" in column \"%.40s\" is not a number%s", cell, title,
                      cell[length - 1] == '%' ? "; write a percentage as a plain number"
                      : pass->after_gap       ? LINES_HINT
                                              : "");
    if (length > 0 && !evidence_add(evidence, &numeral, cell, pass->rows.place.at))
        return REFUSE(pass, "\"%.40s\" is in another currency than the %s of column \"%.40s\"",
                      cell, evidence->currency, title);
    return append(pass, cell, length, CELL_END);
}

/* Other columns may hold codes such as 1.2, so they only ever back the delimiter's custom. */
static void look_at_other_columns(struct pass *pass) {
    struct numeral numeral;
    bool *backed = &pass->staging->evidence.custom_is_backed;
    for (size_t column = 0; !*backed && column < pass->rows.cells.count; column++) {
        const char *cell = row_cell(&pass->rows, column);
        bool by_comma = pass->header->delimiter == ';';
        *backed = *cell >= '0' && *cell <= '9' && column != pass->header->name_column &&
                  strchr(cell, by_comma ? ',' : '.') && numeral_parse(cell, &numeral) &&
                  numeral.by_comma == by_comma && numeral.by_point != by_comma;
    }
}

static bool stage_item(struct pass *pass) {
    struct staging *staging = pass->staging;
    const struct header *header = pass->header;
    if (staging->row_count++ == MAX_ITEMS)
        return REFUSE(pass, "over the limit of %u items", MAX_ITEMS);
    bool ok = check_width(pass);
    for (; ok && staging->line < pass->rows.place.line; staging->line++)
        ok = append(pass, "", 0, '\n');
    ok = ok && append(pass, "", 0, (char)classify(pass));
    for (uint32_t column = 0; ok && column < header->numeric_count; column++)
        ok = stage_cell(pass, column);
    look_at_other_columns(pass);
    const char *name = csv_unguard(row_cell(&pass->rows, header->name_column));
    return ok && (header->name_column == NO_COLUMN ||
                  names_add(&staging->names, name, strlen(name), pass->error));
}

static bool refuse_note(const struct pass *pass) {
    return FAIL_AT(pass->reading->source, pass->note, pass->error,
                   "the row has no number for \"%.40s\" or \"%.40s\"%s",
                   numeric_name(pass->header, pass->header->weight_count),
                   numeric_name(pass->header, 0), LINES_HINT);
}

static bool reads_as_note(const struct pass *pass) {
    const char *first = row_cell(&pass->rows, 0), *space = strchr(first, ' ');
    return row_extent(&pass->rows) == 1 && pass->staging->row_count > 0 &&
           (strchr(first, ':') || (space && strchr(space + 1, ' ')));
}

/* A rule, as under a printed header, or the fence around text that was pasted. */
static bool is_decoration(const struct pass *pass) {
    for (size_t column = 0; column < pass->rows.cells.count; column++) {
        const char *cell = row_cell(&pass->rows, column);
        if (*cell && (strlen(cell) < 3 || cell[strspn(cell, "-=:+`_")]))
            return false;
    }
    return true;
}

static bool is_row_of_units(const struct pass *pass) {
    const struct header *header = pass->header;
    bool units = pass->rows.place.at == header->body.at;
    for (size_t column = 0; units && column < pass->rows.cells.count; column++)
        units = !*row_cell(&pass->rows, column) || is_unit(row_cell(&pass->rows, column));
    return units;
}

static bool take_row(struct pass *pass) {
    if (row_extent(&pass->rows) == 0) {
        pass->after_gap = pass->staging->row_count > 0;
        return true;
    }
    bool remark = *pass->rows.place.at == '#' && row_extent(&pass->rows) == 1;
    if (remark || repeats_header(pass) || is_decoration(pass))
        return true;
    if (!has_numbers(pass)) {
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

bool stage_rows(const struct reading *reading, const struct header *header, struct staging *staging,
                struct error *error) {
    struct pass pass = {reading, header, staging, .error = error};
    staging->cells.name = reading->source->name;
    staging->line = 1;
    rows_open(&pass.rows, reading->source, header->body, header->delimiter);
    bool ok = append(&pass, "", 0, ' ');
    for (enum row_status status; ok && pass.rows.next.line <= header->last_line &&
                                 (status = rows_next(&pass.rows, error)) != ROWS_OVER;)
        ok = status == ROW_READ && take_row(&pass);
    rows_close(&pass.rows);
    if (!ok || !pass.note)
        return ok;
    if (!pass.note_is_plain)
        return refuse_note(&pass);
    warn_user(reading->warnings, "%s:%zu: from here on the rows have no numbers, and are left out",
              reading->source->name, source_line(reading->source, pass.note));
    return true;
}

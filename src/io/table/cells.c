#include "io/table/cells.h"

#include "io/table/totals.h"

#include <stdio.h>

/* The second pass over the body, which has the staged rows. */
struct collection {
    struct table_cells *cells;
    struct staging staging;
    const char **numbers; /* of the row at hand; NULL where empty */
    struct running_totals totals;
};

/* Rewrites the row's cells as plain numbers, in place, and returns its end. */
static char *make_plain(struct collection *pass, char *at) {
    for (uint32_t i = 0; i < pass->cells->header->numeric_count; i++) {
        char *end = strchr(at, CELL_END), *written = at;
        struct numeral numeral;
        *end = '\0';
        if (numeral_parse(at, &numeral))
            written = numeral_write(&numeral, pass->staging.marks[i].mark, at);
        pass->numbers[i] = written > at ? at : NULL;
        memset(written, ' ', (size_t)(end + 1 - written));
        at = end + 1;
    }
    return at;
}

/* `index` counts the totals too. */
static void keep_item(struct collection *pass, const char *row, size_t index) {
    struct table_cells *cells = pass->cells;
    const struct header *header = cells->header;
    for (uint32_t i = 0; i < header->numeric_count; i++)
        cells->columns[header->numeric[i]].numbers[cells->items] = pass->numbers[i];
    for (uint32_t i = 0; i < header->textual_count; i++)
        pass->staging.texts[i].starts[cells->items] = pass->staging.texts[i].starts[index];
    cells->rows[cells->items++] = row;
}

static bool make_room(struct collection *pass, struct arena *arena) {
    struct table_cells *cells = pass->cells;
    const struct header *header = cells->header;
    size_t rows = pass->staging.row_count;
    bool ok = NEW_IN(arena, cells->rows, rows) &&
              NEW_IN(arena, pass->numbers, header->numeric_count) &&
              NEW_IN(arena, pass->totals.columns, header->numeric_count);
    for (uint32_t i = 0; ok && i < header->numeric_count; i++) {
        struct column_cells *column = &cells->columns[header->numeric[i]];
        column->marks = &pass->staging.marks[i];
        ok = NEW_IN(arena, column->numbers, rows);
    }
    return ok;
}

static bool collect_items(struct collection *pass, struct reading *reading) {
    struct staging *staging = &pass->staging;
    if (!make_room(pass, &reading->arena))
        return out_of_memory(reading->error);
    char *at = staging->cells.text;
    for (size_t index = 0; index < staging->row_count; index++) {
        char *row = at + strspn(at, " \n");
        at = make_plain(pass, row + 1);
        bool is_total;
        if (!source_goes_on(&staging->cells, reading->error) ||
            !totals_judge(&pass->totals, row, pass->numbers, index + 1 == staging->row_count,
                          &is_total))
            return false;
        if (!is_total)
            keep_item(pass, row, index);
    }
    return totals_finish(&pass->totals, reading->warnings);
}

bool cells_read(struct table_cells *cells, const struct header *header, struct reading *reading) {
    *cells = (struct table_cells){.header = header};
    if (!NEW_IN(&reading->arena, cells->columns, header->cells.count))
        return out_of_memory(reading->error);
    struct collection pass = {cells, .totals = {header, &cells->staged, .error = reading->error}};
    bool ok = stage_rows(reading, header, &pass.staging) &&
              marks_decide(pass.staging.marks, header->numeric_count, header->marks,
                           header->delimiter, header->source, reading->warnings, reading->error);
    cells->staged = pass.staging.cells;
    cells->filled = pass.staging.filled;
    ok = ok && collect_items(&pass, reading);
    for (uint32_t i = 0; pass.staging.texts && i < header->textual_count; i++) {
        cells->columns[header->textual[i]].texts = pass.staging.texts[i];
        cells->columns[header->textual[i]].texts.count = cells->items;
    }
    return ok;
}

void cells_free(struct table_cells *cells) {
    for (uint32_t i = 0; cells->columns && i < cells->header->textual_count; i++)
        names_free(&cells->columns[cells->header->textual[i]].texts);
}

const char *cell_number(const struct table_cells *cells, size_t column, uint32_t item,
                        struct error *error) {
    const char *number = cells->columns[column].numbers[item], *row = cells->rows[item];
    if (!number)
        source_error(&cells->staged, row, error, "the cell in column \"%.40s\" is empty%s",
                     column_title(cells->header, column),
                     *row == KIND_ITEM ? "; write 0 if it is nothing" : lines_hint(cells->header));
    return number;
}

const char *cell_label(const struct table_cells *cells, uint32_t item,
                       char label[ITEM_LABEL_SIZE]) {
    const struct names *names = cell_names(cells);
    if (names && *name_at(names, item))
        return name_at(names, item);
    snprintf(label, ITEM_LABEL_SIZE, "item %u", item + 1);
    return label;
}

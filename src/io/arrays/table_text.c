#include "io/arrays/table_text.h"

#include "core/arrays.h"
#include "io/arrays/array.h"
#include "io/csv_text.h"

struct table_writer {
    struct source *source;
    size_t room;
};

/* Quoted, so that no text is taken for a comment. The reader takes off a guard against formulas. */
static char *write_text(char *out, const char *text) {
    *out++ = '"';
    if (csv_unguard(text) != text)
        *out++ = '\'';
    for (; *text; text++) {
        if (*text == '"')
            *out++ = '"';
        *out++ = (char)(*text == '\n' || *text == '\r' ? SHEET_LINE_BREAK : *text);
    }
    *out++ = '"';
    return out;
}

static bool write_cell(struct table_writer *writer, mochila_array column, size_t row, char end) {
    struct source *source = writer->source;
    char spare[DECIMAL_TEXT_SIZE];
    const char *text = array_text(column, row, spare);
    if (!GROW(source->text, writer->room, source->size + 2 * strlen(text) + sizeof "\"'\"\t"))
        return false;
    char *out = source->text + source->size;
    if (column.type == MOCHILA_TEXT) {
        out = *text ? write_text(out, text) : out;
    } else if (strcmp(text, "NaN") == 0) {
        *out++ = SHEET_NUMBER;
    } else {
        if (strchr(text, '.'))
            *out++ = SHEET_NUMBER;
        out = stpcpy(out, text);
    }
    *out++ = end;
    *out = '\0';
    source->size = (size_t)(out - source->text);
    return true;
}

static bool check_table(const mochila_table *table, const char *name, struct error *error) {
    if (table->column_count == 0 || !table->titles || !table->columns)
        return FAIL(error, ERROR_INPUT, "%s has no columns", name);
    for (size_t column = 0; column < table->column_count; column++)
        if (!array_check(table->columns[column], table->columns[0].size, "cells of a column",
                         error))
            return false;
    return true;
}

bool source_from_table(struct source *source, const mochila_table *table, struct error *error) {
    struct table_writer writer = {source, 0};
    size_t columns = table->column_count;
    if (!check_table(table, source->name, error))
        return false;
    source->is_sheet = source->has_only_rows = true;
    mochila_array titles = {MOCHILA_TEXT, columns, table->titles};
    for (size_t line = 0; line <= table->columns[0].size; line++) {
        if (!source_goes_on(source, error))
            return false;
        for (size_t column = 0; column < columns; column++)
            if (!write_cell(&writer, line ? table->columns[column] : titles,
                            line ? line - 1 : column, column + 1 < columns ? '\t' : '\n'))
                return out_of_memory(error);
    }
    return true;
}

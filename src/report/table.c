#include "report/table.h"

#include "core/arrays.h"
#include "core/decimal.h"
#include "core/text.h"
#include "report/html.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

void table_cell(struct text_table *table, const char *format, ...) {
    char *text = NULL;
    va_list arguments;
    va_start(arguments, format);
    table->failed = table->failed || !GROW(table->cells, table->room, table->cell_count + 1) ||
                    vasprintf(&text, format, arguments) < 0;
    va_end(arguments);
    if (!table->failed)
        table->cells[table->cell_count++] = text_make_one_line(text);
}

void table_blank(struct text_table *table) {
    table_cell(table, "%s", "");
}

void table_decimal(struct text_table *table, int64_t scaled, int places) {
    char text[DECIMAL_TEXT_SIZE];
    table_cell(table, "%s", decimal_format(scaled, places, text));
}

static size_t count_columns(const struct text_table *table) {
    size_t count = 1;
    while (table->titles[count])
        count++;
    return count;
}

void table_heading(struct text_table *table, const char *text) {
    table_cell(table, "%s", text);
    for (size_t column = 1; column < count_columns(table); column++)
        table_blank(table);
}

static size_t width_of(const char *text) {
    size_t width = 0;
    for (; *text; text++)
        width += (*text & 0xc0) != 0x80;
    return width;
}

static bool is_heading(char *const *row, size_t columns) {
    for (size_t column = 1; column < columns; column++)
        if (*row[column])
            return false;
    return true;
}

/* Returns the count of columns. An empty one gets the width 0. */
static size_t measure(const struct text_table *table, size_t widths[MOST_COLUMNS]) {
    size_t columns = count_columns(table);
    for (size_t first = 0; first + columns <= table->cell_count; first += columns)
        for (size_t i = 0; i < columns && !is_heading(table->cells + first, columns); i++)
            if (*table->cells[first + i])
                widths[i] = max_u64(widths[i], max_u64(width_of(table->cells[first + i]),
                                                       width_of(table->titles[i])));
    return columns;
}

static bool release(struct text_table *table) {
    for (size_t i = 0; i < table->cell_count; i++)
        free(table->cells[i]);
    free(table->cells);
    return !table->failed;
}

static bool is_flush_left(const struct text_table *table, size_t column) {
    return table->kinds[column] == COLUMN_TEXT || (column == 0 && table->kinds[0] == COLUMN_USUAL);
}

static void print_row(FILE *file, const struct text_table *table, const char *const *row,
                      const size_t *widths) {
    size_t owed = 2; /* blanks wait for the next text, so that no line ends in them */
    for (size_t i = 0; i < count_columns(table); i++) {
        if (widths[i] == 0)
            continue;
        size_t padding = widths[i] - width_of(row[i]);
        owed += (i > 0 ? 2 : 0) + (is_flush_left(table, i) ? 0 : padding);
        if (*row[i]) {
            fprintf(file, "%*s%s", (int)owed, "", row[i]);
            owed = 0;
        }
        owed += is_flush_left(table, i) ? padding : 0;
    }
    fputc('\n', file);
}

bool table_print(FILE *file, struct text_table *table) {
    size_t widths[MOST_COLUMNS] = {0}, columns = measure(table, widths);
    print_row(file, table, table->titles, widths);
    for (size_t first = 0; first + columns <= table->cell_count; first += columns) {
        if (is_heading(table->cells + first, columns))
            fprintf(file, "%s\n", table->cells[first]);
        else
            print_row(file, table, (const char *const *)table->cells + first, widths);
    }
    return release(table);
}

/* Users' text is only in columns that are flush left, so a bracket elsewhere starts an interval. */
static void write_cell(FILE *file, const struct text_table *table, size_t column,
                       const char *cell) {
    const char *interval = is_flush_left(table, column) ? NULL : strstr(cell, " [");
    if (table->kinds[column] == COLUMN_PERCENT && *cell >= '0' && *cell <= '9')
        fprintf(file, "<meter max=\"100\" value=\"%ld\"></meter> ", strtol(cell, NULL, 10));
    if (interval)
        fprintf(file, "%.*s<small>%s</small>", (int)(interval - cell), cell, interval);
    else
        html_text(file, cell);
}

static void write_row(FILE *file, const struct text_table *table, const char *tag,
                      const char *const *row, const size_t *widths) {
    static const char *const classes[] = {[COLUMN_USUAL] = "",
                                          [COLUMN_NUMBER] = " class=\"number\"",
                                          [COLUMN_TEXT] = " class=\"text\"",
                                          [COLUMN_PERCENT] = ""};
    fputs("<tr>", file);
    for (size_t i = 0; i < count_columns(table); i++) {
        if (widths[i] == 0)
            continue;
        fprintf(file, "<%s%s>", tag, classes[table->kinds[i]]);
        if (row == table->titles)
            html_text(file, row[i]);
        else
            write_cell(file, table, i, row[i]);
        fprintf(file, "</%s>", tag);
    }
    fputs("</tr>\n", file);
}

bool table_to_html(FILE *file, struct text_table *table) {
    size_t widths[MOST_COLUMNS] = {0}, columns = measure(table, widths), shown = 0;
    for (size_t i = 0; i < columns; i++)
        shown += widths[i] > 0;
    fputs("<div class=\"table\"><table>\n<thead>", file);
    write_row(file, table, "th", table->titles, widths);
    fputs("</thead>\n<tbody>\n", file);
    for (size_t first = 0; first + columns <= table->cell_count; first += columns) {
        if (!is_heading(table->cells + first, columns)) {
            write_row(file, table, "td", (const char *const *)table->cells + first, widths);
            continue;
        }
        fprintf(file, "<tr><th colspan=\"%zu\">", (size_t)max_u64(shown, 1));
        html_text(file, table->cells[first]);
        fputs("</th></tr>\n", file);
    }
    fputs("</tbody></table></div>\n", file);
    return release(table);
}

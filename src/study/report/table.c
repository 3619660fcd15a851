#include "study/report/table.h"

#include "core/arrays.h"
#include "core/text.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

const char *to_figures(double number, int figures, char text[NUMBER_SIZE]) {
    snprintf(text, NUMBER_SIZE, "%.*e", figures - 1, number);
    const char *mark = strchr(text, 'e');
    int exponent = mark ? (int)strtol(mark + 1, NULL, 10) : 0;
    if (number == 0)
        snprintf(text, NUMBER_SIZE, "0");
    else if (exponent >= -5 && exponent < 5)
        snprintf(text, NUMBER_SIZE, "%.*f", exponent < figures ? figures - 1 - exponent : 0,
                 number);
    else
        snprintf(text + (mark - text), 8, "e%d", exponent);
    return text;
}

void html_text(FILE *file, const char *text) {
    for (size_t step; *text; text += step ? step : 1) {
        step = text_printable_length(text);
        const char *special = strchr("&<>\"'", *text);
        static const char *const entities[] = {
            ['&'] = "&amp;", ['<'] = "&lt;", ['>'] = "&gt;", ['"'] = "&quot;", ['\''] = "&#39;"};
        if (special)
            fputs(entities[(unsigned char)*special], file);
        else
            fwrite(step ? text : "?", 1, step ? step : 1, file);
    }
}

void table_cell(struct text_table *table, const char *format, ...) {
    char *text = NULL;
    va_list arguments;
    va_start(arguments, format);
    table->failed = table->failed || !GROW(table->cells, table->room, table->cell_count + 1) ||
                    vasprintf(&text, format, arguments) < 0;
    va_end(arguments);
    if (!table->failed)
        table->cells[table->cell_count++] = text_make_printable(text);
}

void table_blank(struct text_table *table) {
    table_cell(table, "%s", "");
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

void table_number(struct text_table *table, double number) {
    table_estimate(table, (struct interval){number, NAN, NAN}, 1);
}

void table_estimate(struct text_table *table, struct interval estimate, double factor) {
    char value[NUMBER_SIZE], low[NUMBER_SIZE], high[NUMBER_SIZE];
    if (!isfinite(estimate.value))
        table_blank(table);
    else if (!isfinite(estimate.low))
        table_cell(table, "%s", to_figures(estimate.value * factor, 3, value));
    else
        table_cell(table, "%s [%s, %s]", to_figures(estimate.value * factor, 3, value),
                   to_figures(estimate.low * factor, 3, low),
                   isfinite(estimate.high) ? to_figures(estimate.high * factor, 3, high) : "?");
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

static void print_row(FILE *file, const char *const *row, size_t columns, const size_t *widths) {
    size_t owed = 2; /* blanks wait for the next text, so that no line ends in them */
    for (size_t i = 0; i < columns; i++) {
        if (widths[i] == 0)
            continue;
        size_t padding = widths[i] - width_of(row[i]);
        owed += i > 0 ? padding + 2 : 0;
        if (*row[i]) {
            fprintf(file, "%*s%s", (int)owed, "", row[i]);
            owed = 0;
        }
        owed += i == 0 ? padding : 0;
    }
    fputc('\n', file);
}

bool table_print(FILE *file, struct text_table *table) {
    size_t widths[MOST_COLUMNS] = {0}, columns = measure(table, widths);
    print_row(file, table->titles, columns, widths);
    for (size_t first = 0; first + columns <= table->cell_count; first += columns) {
        if (is_heading(table->cells + first, columns))
            fprintf(file, "%s\n", table->cells[first]);
        else
            print_row(file, (const char *const *)table->cells + first, columns, widths);
    }
    return release(table);
}

/* Only the first column holds users' text, so a bracket elsewhere starts an interval. */
static void write_row(FILE *file, const char *tag, const char *const *row, size_t columns,
                      const size_t *widths) {
    fputs("<tr>", file);
    for (size_t i = 0; i < columns; i++) {
        const char *interval = i > 0 ? strstr(row[i], " [") : NULL;
        if (widths[i] == 0)
            continue;
        fprintf(file, "<%s>", tag);
        if (interval)
            fprintf(file, "%.*s<small>%s</small>", (int)(interval - row[i]), row[i], interval);
        else
            html_text(file, row[i]);
        fprintf(file, "</%s>", tag);
    }
    fputs("</tr>\n", file);
}

bool table_to_html(FILE *file, struct text_table *table) {
    size_t widths[MOST_COLUMNS] = {0}, columns = measure(table, widths), shown = 0;
    for (size_t i = 0; i < columns; i++)
        shown += widths[i] > 0;
    fputs("<div class=\"table\"><table>\n<thead>", file);
    write_row(file, "th", table->titles, columns, widths);
    fputs("</thead>\n<tbody>\n", file);
    for (size_t first = 0; first + columns <= table->cell_count; first += columns) {
        if (!is_heading(table->cells + first, columns)) {
            write_row(file, "td", (const char *const *)table->cells + first, columns, widths);
            continue;
        }
        fprintf(file, "<tr><th colspan=\"%zu\">", (size_t)max_u64(shown, 1));
        html_text(file, table->cells[first]);
        fputs("</th></tr>\n", file);
    }
    fputs("</tbody></table></div>\n", file);
    return release(table);
}

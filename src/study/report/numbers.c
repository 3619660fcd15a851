#include "study/report/numbers.h"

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

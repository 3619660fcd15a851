#include "io/gnuplot.h"
#include "report/what_ifs.h"

static void write_point(FILE *script, mochila_what_if what_if, int64_t value, int places) {
    char limit[DECIMAL_TEXT_SIZE], height[DECIMAL_TEXT_SIZE];
    fprintf(script, "%s %s\n", decimal_format(what_if.limit, what_if.limit_decimals, limit),
            decimal_format(value, places, height));
}

/* The values, or the bounds of those that are not proved. Returns how many there are. */
static uint32_t write_series(FILE *script, const struct solve_report *report, bool of_bounds) {
    uint32_t count = 0;
    fputs(of_bounds ? "$bounds << END\n" : "$values << END\n", script);
    for (uint32_t place = 0; place < report->answer->what_ifs.sweep.count; place++) {
        mochila_what_if what_if = what_if_at(report->answer, place);
        int64_t height = of_bounds ? what_if.bound : what_if.value;
        bool is_drawn =
            height != MOCHILA_NO_VALUE && (!of_bounds || what_if.outcome == MOCHILA_FEASIBLE);
        if (is_drawn)
            write_point(script, what_if, height, report->input->model.objectives[0].scale.places);
        else if (!of_bounds)
            fputc('\n', script); /* which breaks the line */
        count += is_drawn;
    }
    fputs("END\n", script);
    return count;
}

static void write_script(FILE *script, const void *content) {
    const struct solve_report *report = content;
    const struct sweep *sweep = &report->answer->what_ifs.sweep;
    const char *value_title = name_at(&report->input->objective_names, 0);
    fputs("set encoding utf8\n"
          "set terminal svg size 760,440 dynamic noenhanced font 'Arial,14' background 'white'\n"
          "set border 3\nset tics nomirror out scale 0.6\nset grid lt 1 lc rgb '#e6e6e6'\n"
          "set format '%.12g'\nset key below\nset rmargin 6\n"
          "set offsets graph 0.02, graph 0.02, graph 0.04, graph 0.04\nset xlabel ",
          script);
    gnuplot_quote(script, *sweep->name ? sweep->name : "limit");
    fputs("\nset ylabel ", script);
    gnuplot_quote(script, value_title && *value_title ? value_title : "value");
    fputc('\n', script);
    uint32_t values = write_series(script, report, false),
             bounds = write_series(script, report, true);
    fprintf(
        script, "plot $values with linespoints lw 1.5 pt 7 ps %s lc rgb '#0072b2' %s\n",
        values > 100 ? "0.2" : "0.6",
        bounds
            ? "title 'best found', $bounds with points pt 2 ps 0.6 lc rgb '#d55e00' title 'bound'"
            : "notitle");
}

char *draw_sweep(const struct solve_report *report, struct error *error) {
    for (uint32_t place = 0; place < report->answer->what_ifs.sweep.count; place++)
        if (what_if_at(report->answer, place).value != MOCHILA_NO_VALUE)
            return gnuplot_draw(write_script, report, error);
    error_set(error, ERROR_INPUT, "no limit of a sweep has a value to plot");
    return NULL;
}

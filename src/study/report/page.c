#include "study/report/page.h"

#include "core/arrays.h"
#include "io/gnuplot.h"
#include "io/load.h"
#include "io/output.h"

#include <stdlib.h>
#include <string.h>

bool page_open(struct page *page, const char *folder, struct error *error) {
    *page = (struct page){.folder = folder};
    page->body = open_memstream(&page->text, &page->size);
    return page->body || out_of_memory(error);
}

void page_section(struct page *page, const char *title, const char *introduction) {
    html_section(page->body, title, introduction);
}

void page_table(struct page *page, const char *caption, struct text_table table) {
    fprintf(page->body, "<p class=\"caption\"><b>Table %zu.</b> %s</p>\n", ++page->table_count,
            caption);
    if (!table_to_html(page->body, &table))
        out_of_memory(&page->error);
}

void page_figure(struct page *page, const char *name, const char *caption) {
    struct figure figure = {.offset = (size_t)ftell(page->body)};
    snprintf(figure.name, sizeof figure.name, "%s", name);
    snprintf(figure.caption, sizeof figure.caption, "%s", caption);
    if (GROW(page->figures, page->figure_room, page->figure_count + 1))
        page->figures[page->figure_count++] = figure;
    else
        out_of_memory(&page->error);
}

const char *plot_path(const struct page *page, const char *name, const char *extension,
                      char path[PATH_MAX]) {
    char file[PLOT_NAME_SIZE + 16];
    snprintf(file, sizeof file, PLOTS_FOLDER "/%s.%s", name, extension);
    return path_in(page->folder, file, path);
}

static bool draw_plots(const struct page *page, struct error *why_not) {
    char *commands = NULL, folder[PATH_MAX];
    size_t size;
    FILE *file = open_memstream(&commands, &size);
    if (!file)
        return out_of_memory(why_not);
    for (size_t i = 0; i < page->figure_count; i++)
        fprintf(file, "load './%s.gp'\n", page->figures[i].name);
    bool drawn = (fclose(file) == 0 || out_of_memory(why_not)) &&
                 gnuplot_run(commands, path_in(page->folder, PLOTS_FOLDER, folder), NULL,
                             why_not) == GNUPLOT_DONE;
    free(commands);
    return drawn;
}

static void write_figure(FILE *file, const struct page *page, size_t index) {
    const struct figure *figure = &page->figures[index];
    char path[PATH_MAX];
    struct source svg;
    struct error error;
    bool loaded = source_load(&svg, plot_path(page, figure->name, "svg", path), &error);
    html_figure(file, index + 1, loaded ? svg.text : NULL,
                loaded ? figure->caption : error.message);
    source_free(&svg);
}

/* Figures with no text between them share a grid. */
static void assemble(FILE *file, const void *content) {
    const struct page *page = content;
    size_t written = page->notes_offset;
    html_begin(file, "mochila study");
    fwrite(page->text, 1, written, file);
    if (page->why_no_plots) {
        fputs("<p class=\"note\">The plots are missing: ", file);
        html_text(file, page->why_no_plots);
        fputs(". Their scripts and data are in <code>" PLOTS_FOLDER "/</code>, and <code>mochila "
              "study --report DIR</code> draws them wherever gnuplot is.</p>\n",
              file);
    }
    for (size_t i = 0; i < page->figure_count && !page->why_no_plots; i++) {
        size_t offset = page->figures[i].offset;
        fwrite(page->text + written, 1, offset - written, file);
        if (i == 0 || offset > written)
            fputs("<div class=\"figures\">\n", file);
        write_figure(file, page, i);
        if (i + 1 == page->figure_count || page->figures[i + 1].offset > offset)
            fputs("</div>\n", file);
        written = offset;
    }
    fwrite(page->text + written, 1, page->size - written, file);
    html_end(file);
}

bool page_finish(struct page *page, const struct warnings *warnings, struct error *error) {
    char path[PATH_MAX];
    struct error why_not;
    if (fclose(page->body) != 0)
        out_of_memory(&page->error);
    *error = page->error;
    bool ok = error->kind == ERROR_NONE;
    if (ok && page->figure_count > 0 && !draw_plots(page, &why_not)) {
        page->why_no_plots = why_not.message;
        warn_user(warnings, "%s, so the report has tables but no plots", why_not.message);
    }
    ok = ok && output_write(path_in(page->folder, "report.html", path), assemble, page, error);
    free(page->figures);
    free(page->text);
    return ok;
}

#include "study/report/page.h"

#include "core/arrays.h"
#include "io/gnuplot.h"
#include "io/load.h"
#include "io/output.h"

#include <stdlib.h>
#include <string.h>

/* The policy forbids scripts and all loading, whatever a name in a study may be. */
static const char HEAD[] =
    "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
    "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src "
    "'unsafe-inline'\">\n"
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
    "<title>mochila study</title>\n<style>\n"
    "body{font:16px/1.45 Georgia,'Times New Roman',serif;color:#111;background:#fff;"
    "max-width:1000px;margin:2.5em auto;padding:0 1.2em}\n"
    "h1,h2,table,dt{font-family:Helvetica,Arial,sans-serif}\n"
    "h1{font-size:1.7em;margin-bottom:.2em}\n"
    "h2{font-size:1.2em;margin:2em 0 .5em;break-after:avoid}\n"
    "dl{display:grid;grid-template-columns:max-content 1fr;gap:.25em 1.4em;align-items:baseline}\n"
    "dt{font-size:.85em;color:#555}dd{margin:0;overflow-wrap:anywhere}code{font-size:.85em}\n"
    ".note{border-left:4px solid #d55e00;background:#fdf3ec;padding:.4em .9em;margin:.6em 0}\n"
    ".caption,figcaption{font-size:.9em}.caption{margin:1.4em 0 .4em;break-after:avoid}\n"
    ".table{overflow-x:auto}\n"
    "table{border-collapse:collapse;width:100%;font-size:13px;font-variant-numeric:tabular-nums;"
    "border-top:2px solid;border-bottom:2px solid}\n"
    "td,th{padding:.22em .6em;text-align:right;white-space:nowrap}tr{break-inside:avoid}\n"
    "td:first-child,th:first-child{text-align:left}thead th{border-bottom:1px "
    "solid;white-space:normal}\n"
    "tbody th{padding-top:.7em;border-bottom:1px solid #ccc;white-space:normal}\n"
    "td small{color:#666;font-size:11px}\n"
    ".figures{display:flex;flex-wrap:wrap;justify-content:center;gap:1.4em 4%;margin:1.4em 0}\n"
    "figure{width:48%;min-width:300px;margin:0;break-inside:avoid;overflow-wrap:anywhere}\n"
    "figure:only-child{width:60%}svg{width:100%;height:auto}\n"
    "@media print{body{margin:0;font-size:11pt}table{font-size:8pt}td small{font-size:7pt}}\n"
    "</style>\n</head>\n<body>\n";

bool page_open(struct page *page, const char *folder, struct error *error) {
    *page = (struct page){.folder = folder};
    page->body = open_memstream(&page->text, &page->size);
    return page->body || out_of_memory(error);
}

void page_section(struct page *page, const char *title, const char *introduction) {
    fprintf(page->body, "<h2>%s</h2>\n", title);
    if (introduction)
        fprintf(page->body, "<p>%s</p>\n", introduction);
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
    fputs("<figure>\n", file);
    if (!source_load(&svg, plot_path(page, figure->name, "svg", path), &error))
        html_text(file, error.message);
    else if (strstr(svg.text, "<svg"))
        fputs(strstr(svg.text, "<svg"), file);
    source_free(&svg);
    fprintf(file, "<figcaption><b>Figure %zu.</b> ", index + 1);
    html_text(file, figure->caption);
    fputs("</figcaption>\n</figure>\n", file);
}

/* Figures with no text between them share a grid. */
static void assemble(FILE *file, const void *content) {
    const struct page *page = content;
    size_t written = page->notes_offset;
    fputs(HEAD, file);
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
    fputs("</body>\n</html>\n", file);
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

#include "report/html.h"

#include "core/text.h"

#include <string.h>

/* The policy forbids scripts and all loading, whatever users' names may be. */
static const char HEAD[] =
    "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
    "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src "
    "'unsafe-inline'\">\n"
    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
    "<style>\n"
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
    "td.text,th.text{text-align:left;white-space:normal;overflow-wrap:anywhere}\n"
    "td.number,th.number{text-align:right}meter{width:6em}\n"
    "tbody th{padding-top:.7em;border-bottom:1px solid #ccc;white-space:normal}\n"
    "td small{color:#666;font-size:11px}\n"
    ".figures{display:flex;flex-wrap:wrap;justify-content:center;gap:1.4em 4%;margin:1.4em 0}\n"
    "figure{width:48%;min-width:300px;margin:0;break-inside:avoid;overflow-wrap:anywhere}\n"
    "figure:only-child{width:60%}svg{width:100%;height:auto}\n"
    "@media print{body{margin:0;font-size:11pt}table{font-size:8pt}td small{font-size:7pt}}\n"
    "</style>\n";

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

void html_begin(FILE *file, const char *title) {
    fprintf(file, "%s<title>", HEAD);
    html_text(file, title);
    fputs("</title>\n</head>\n<body>\n", file);
}

void html_end(FILE *file) {
    fputs("</body>\n</html>\n", file);
}

void html_section(FILE *file, const char *title, const char *introduction) {
    fprintf(file, "<h2>%s</h2>\n", title);
    if (introduction)
        fprintf(file, "<p>%s</p>\n", introduction);
}

void html_figure(FILE *file, size_t number, const char *svg, const char *caption) {
    const char *picture = svg ? strstr(svg, "<svg") : NULL;
    fprintf(file, "<figure>\n%s<figcaption><b>Figure %zu.</b> ", picture ? picture : "", number);
    html_text(file, caption);
    fputs("</figcaption>\n</figure>\n", file);
}

#include "io/csv_text.h"

#include "core/text.h"

#include <string.h>

/* Text that already begins with apostrophes gets one more, so that reading it back is exact. */
static bool needs_guard(const char *text) {
    text += strspn(text, "' \t\n");
    return *text && strchr("=+-@", *text);
}

static void write_cell(FILE *file, const char *text, bool keeps_layout) {
    size_t length = strlen(text);
    bool quoted =
        strpbrk(text, "\",;\t\n") || (length && (*text == ' ' || text[length - 1] == ' '));
    if (quoted)
        fputc('"', file);
    if (needs_guard(text))
        fputc('\'', file);
    for (size_t step; *text; text += step ? step : 1) {
        step = keeps_layout && (*text == '\n' || *text == '\t') ? 1 : text_printable_length(text);
        if (*text == '"')
            fputc('"', file);
        fwrite(step ? text : "?", 1, step ? step : 1, file);
    }
    if (quoted)
        fputc('"', file);
}

void csv_write_text(FILE *file, const char *text) {
    write_cell(file, text, false);
}

void csv_write_name(FILE *file, const char *text) {
    write_cell(file, text, true);
}

const char *csv_unguard(const char *cell) {
    return cell + (*cell == '\'' && needs_guard(cell));
}

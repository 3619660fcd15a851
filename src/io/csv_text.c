#include "io/csv_text.h"

#include "core/text.h"

#include <string.h>

/* Text that already begins with apostrophes gets one more, so that reading it back is exact. */
static bool needs_guard(const char *text) {
    text += strspn(text, "' ");
    return *text && strchr("=+-@", *text);
}

void csv_write_text(FILE *file, const char *text) {
    size_t length = strlen(text);
    bool quoted = strpbrk(text, "\",;") || (length && (*text == ' ' || text[length - 1] == ' '));
    if (quoted)
        fputc('"', file);
    if (needs_guard(text))
        fputc('\'', file);
    for (size_t step; *text; text += step ? step : 1) {
        step = text_printable_length(text);
        if (*text == '"')
            fputc('"', file);
        fwrite(step ? text : "?", 1, step ? step : 1, file);
    }
    if (quoted)
        fputc('"', file);
}

const char *csv_unguard(const char *cell) {
    return cell + (*cell == '\'' && needs_guard(cell));
}

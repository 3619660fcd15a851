#include "io/xlsx/strings.h"

#include "core/arrays.h"
#include "io/source.h"

#include <utf8proc.h>

enum { ESCAPE_LENGTH = sizeof "_x000D_" - 1 };

void cell_text_pass(struct cell_text *cell, const char *element, bool opens) {
    if (strcmp(element, "rPh") == 0) /* how Japanese text is pronounced */
        cell->in_phonetic_run = opens;
    cell->gathering =
        opens && !cell->in_phonetic_run && (strcmp(element, "t") == 0 || strcmp(element, "v") == 0);
}

bool cell_text_add(struct cell_text *cell, const char *text, size_t length, struct error *error) {
    if (!cell->gathering)
        return true;
    if (!GROW(cell->text, cell->room, cell->size + length + 1))
        return out_of_memory(error);
    memcpy(cell->text + cell->size, text, length);
    cell->size += length;
    return true;
}

static bool is_escape(const char *at) {
    return at[0] == '_' && at[1] == 'x' && strspn(at + 2, "0123456789ABCDEFabcdef") == 4 &&
           at[ESCAPE_LENGTH - 1] == '_';
}

static void resolve_escapes(char *text) {
    char *out = text;
    for (const char *at = text; *at;) {
        if (!is_escape(at)) {
            *out++ = *at++;
            continue;
        }
        int32_t code = (int32_t)strtol(at + 2, NULL, 16);
        if (code == 0 || code == SHEET_NUMBER || !utf8proc_codepoint_valid(code))
            code = '?';
        out += utf8proc_encode_char(code, (utf8proc_uint8_t *)out);
        at += ESCAPE_LENGTH;
    }
    *out = '\0';
}

static void mark_line_breaks(char *text) {
    char *out = text;
    for (const char *at = text; *at; at++)
        if (at[0] != '\r' || at[1] != '\n')
            *out++ = (char)(ends_line(*at) ? SHEET_LINE_BREAK : *at);
    *out = '\0';
}

const char *cell_text_take(struct cell_text *cell) {
    if (cell->size == 0)
        return "";
    cell->text[cell->size] = '\0';
    cell->size = 0;
    resolve_escapes(cell->text);
    mark_line_breaks(cell->text);
    return cell->text;
}

struct string_pass {
    struct names *strings;
    struct cell_text cell;
    struct error *error;
};

static bool open_element(void *context, const char *element, const char **attributes) {
    (void)attributes;
    cell_text_pass(&((struct string_pass *)context)->cell, element, true);
    return true;
}

static bool close_element(void *context, const char *element) {
    struct string_pass *pass = context;
    cell_text_pass(&pass->cell, element, false);
    if (strcmp(element, "si") != 0)
        return true;
    const char *text = cell_text_take(&pass->cell);
    return names_add(pass->strings, text, strlen(text), pass->error);
}

static bool add_text(void *context, const char *text, size_t length) {
    struct string_pass *pass = context;
    return cell_text_add(&pass->cell, text, length, pass->error);
}

bool read_shared_strings(struct package *package, const char *part, struct names *strings) {
    static const struct xml_reader reader = {open_element, close_element, add_text};
    struct string_pass pass = {strings, .error = package->error};
    bool ok = package_read(package, part, &reader, &pass);
    free(pass.cell.text);
    return ok;
}

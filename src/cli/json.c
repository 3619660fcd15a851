#include "cli/json.h"

#include "cli/commands.h"
#include "core/decimal.h"
#include "core/text.h"
#include "io/json_text.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static void insist(bool had_memory) {
    if (had_memory)
        return;
    print_notice("error", "out of memory while writing JSON");
    exit(ERROR_RUN);
}

static json_object *made(json_object *value) {
    insist(value != NULL);
    return value;
}

json_object *new_object(void) {
    return made(json_object_new_object());
}
json_object *new_array(void) {
    return made(json_object_new_array());
}
json_object *new_count(uint64_t count) {
    return made(json_object_new_uint64(count));
}

json_object *new_real(double number) {
    char text[32];
    snprintf(text, sizeof text, number == 0 ? "%.1f" : "%.15g", number);
    return made(json_object_new_double_s(number, text));
}

json_object *new_seconds(double seconds) {
    return new_real(round(seconds * 1e6) / 1e6);
}

json_object *new_phase_times(double read, double prepare, double search, double total) {
    json_object *times = new_object();
    put(times, "read", new_seconds(read));
    put(times, "prepare", new_seconds(prepare));
    put(times, "search", new_seconds(search));
    put(times, "total", new_seconds(total));
    return times;
}

json_object *new_decimal(int64_t scaled, int places) {
    char text[DECIMAL_TEXT_SIZE];
    decimal_format(scaled, places, text);
    return made(json_object_new_double_s(strtod(text, NULL), text));
}

json_object *new_text(const char *text) {
    char *copy = strdup(text);
    insist(copy != NULL);
    json_object *value = json_object_new_string(text_make_printable(copy));
    free(copy);
    return made(value);
}

static int print_item_list(json_object *list, struct printbuf *buffer, int level, int flags) {
    (void)level, (void)flags;
    const struct selection *selection = json_object_get_userdata(list);
    bool ok = sprintbuf(buffer, "[") >= 0;
    for (uint32_t i = 0; ok && i < selection->count; i++)
        ok = sprintbuf(buffer, "%s %u", i ? "," : "", selection->items[i] + 1) >= 0;
    return ok ? sprintbuf(buffer, " ]") : -1;
}

json_object *new_item_list(const struct selection *selection) {
    json_object *list = new_array();
    json_object_set_serializer(list, print_item_list, (void *)selection, NULL);
    return list;
}

static int print_count_list(json_object *list, struct printbuf *buffer, int level, int flags) {
    (void)level, (void)flags;
    const struct choice *choice = json_object_get_userdata(list);
    bool ok = sprintbuf(buffer, "[") >= 0;
    for (uint32_t i = 0; ok && i < choice->selection.count; i++)
        ok = sprintbuf(buffer, "%s %" PRId64, i ? "," : "", choice->counts[i]) >= 0;
    return ok ? sprintbuf(buffer, " ]") : -1;
}

json_object *new_count_list(const struct choice *choice) {
    json_object *list = new_array();
    json_object_set_serializer(list, print_count_list, (void *)choice, NULL);
    return list;
}

static bool print_piece(struct printbuf *buffer, const char *piece) {
    return printbuf_memappend(buffer, piece, (int)strlen(piece)) >= 0;
}

static bool print_escaped(struct printbuf *buffer, const char *text) {
    char piece[JSON_ESCAPE_SIZE];
    bool ok = print_piece(buffer, "\"");
    while (ok && *text)
        ok = print_piece(buffer, json_escape_next(&text, piece));
    return ok && print_piece(buffer, "\"");
}

static int print_name(json_object *name, struct printbuf *buffer, int level, int flags) {
    (void)level, (void)flags;
    return print_escaped(buffer, json_object_get_string(name)) ? 0 : -1;
}

json_object *new_name(const char *text) {
    json_object *name = made(json_object_new_string(text));
    json_object_set_serializer(name, print_name, NULL, NULL);
    return name;
}

struct name_list {
    const struct names *names;
    const struct selection *selection;
};

static int print_name_list(json_object *list, struct printbuf *buffer, int level, int flags) {
    (void)level, (void)flags;
    const struct name_list *chosen = json_object_get_userdata(list);
    bool ok = print_piece(buffer, "[");
    for (uint32_t i = 0; ok && i < chosen->selection->count; i++)
        ok = print_piece(buffer, i ? ", " : " ") &&
             print_escaped(buffer, name_at(chosen->names, chosen->selection->items[i]));
    return ok ? sprintbuf(buffer, " ]") : -1;
}

json_object *new_name_list(const struct names *names, const struct selection *selection) {
    json_object *list = new_array();
    struct name_list *chosen = malloc(sizeof *chosen);
    insist(chosen != NULL);
    *chosen = (struct name_list){names, selection};
    json_object_set_serializer(list, print_name_list, chosen, json_object_free_userdata);
    return list;
}

json_object *put(json_object *object, const char *key, json_object *value) {
    insist(json_object_object_add(object, key, value) == 0);
    return value;
}

json_object *append(json_object *array, json_object *value) {
    insist(json_object_array_add(array, value) == 0);
    return value;
}

void print_json(FILE *file, json_object *document) {
    const char *text = json_object_to_json_string_ext(document, JSON_C_TO_STRING_SPACED |
                                                                    JSON_C_TO_STRING_NOSLASHESCAPE);
    insist(text != NULL);
    fputs(text, file);
    fputc('\n', file);
    json_object_put(document);
}

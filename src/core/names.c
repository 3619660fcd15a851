#include "core/names.h"

#include "core/dictionary.h"
#include "core/text.h"

#include <string.h>

bool names_add(struct names *names, const char *text, size_t length, struct error *error) {
    if (!GROW(names->text, names->text_room, names->size + length + 1) ||
        !GROW(names->starts, names->room, names->count + 1))
        return out_of_memory(error);
    char *copy = memcpy(names->text + names->size, text, length);
    copy[length] = '\0';
    for (size_t at = 0, step; at < length; at += step ? step : 1)
        if ((step = (signed char)copy[at] > 0 ? 1 : text_character_length(copy + at)) == 0)
            copy[at] = '?';
    names->starts[names->count++] = names->size;
    names->size += length + 1;
    return true;
}

bool names_add_all(struct names *names, const char *const *list, size_t count,
                   struct error *error) {
    for (size_t i = 0; list && i < count; i++)
        if (!names_add(names, list[i] ? list[i] : "", list[i] ? strlen(list[i]) : 0, error))
            return false;
    return true;
}

void names_free(struct names *names) {
    free(names->text);
    free(names->starts);
    *names = (struct names){0};
}

bool names_are_distinct(const struct names *names) {
    struct dictionary seen = {0};
    bool distinct = true;
    for (size_t i = 0; distinct && i < names->count; i++)
        distinct = dictionary_add(&seen, name_at(names, i), strlen(name_at(names, i))) == i;
    dictionary_free(&seen);
    return distinct;
}

/* A list of texts in one block. */
#pragma once

#include "core/error.h"

struct names {
    char *text;
    size_t size, text_room;
    size_t *starts;
    size_t count, room;
};

/** Appends `length` bytes as valid UTF-8: a NUL or a stray byte becomes '?'. */
bool names_add(struct names *names, const char *text, size_t length, struct error *error);

/** Appends `count` strings, unless the list is NULL. One that is NULL becomes empty. */
bool names_add_all(struct names *names, const char *const *list, size_t count, struct error *error);
void names_free(struct names *names);

/** False too if memory runs out. */
bool names_are_distinct(const struct names *names);

/** NULL if the list has no such entry. */
static inline const char *name_at(const struct names *names, size_t index) {
    return index < names->count ? names->text + names->starts[index] : NULL;
}

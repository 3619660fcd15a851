#include "io/mip/name_comments.h"

#include <ctype.h>

struct joined_text {
    char *bytes;
    size_t size, room;
};

static bool append_decoded(struct joined_text *text, const char *at, const char *end) {
    if (!GROW(text->bytes, text->room, text->size + (size_t)(end - at) + 1))
        return false;
    while (at < end) {
        bool is_code = *at == '%' && isxdigit((uint8_t)at[1]) && isxdigit((uint8_t)at[2]);
        text->bytes[text->size++] =
            (char)(is_code ? strtol((char[]){at[1], at[2], '\0'}, NULL, 16) : *at);
        at += is_code ? 3 : 1;
    }
    return true;
}

/* Reads the line at *line and those after it that have the same key. */
static bool read_name(struct name_comments *comments, const char **line, struct joined_text *text,
                      struct error *error) {
    const char *first = *line;
    size_t opening = strcspn(first, ":\r\n") + 1;
    if (first[opening - 1] != ':' || first[1] != ' ') {
        split_line(line, NULL, 0);
        return true;
    }
    for (text->size = 0; strncmp(*line, first, opening) == 0; split_line(line, NULL, 0)) {
        const char *at = *line + opening + ((*line)[opening] == ' ');
        const char *end = at + strcspn(at, "\r\n");
        while (end > at && (end[-1] == ' ' || end[-1] == '\t')) /* editors add and drop those */
            end--;
        if (!append_decoded(text, at, end))
            return out_of_memory(error);
    }
    uint32_t key = dictionary_add(&comments->keys, first + 2, opening - 3);
    if (key == NO_INDEX)
        return out_of_memory(error);
    return key < comments->texts.count ||
           names_add(&comments->texts, text->bytes, text->size, error);
}

bool is_written_by_mochila(const struct source *source) {
    const char *line = next_field(source->text);
    return *line && strncmp(line + 1, NAME_COMMENTS_TITLE, strlen(NAME_COMMENTS_TITLE)) == 0;
}

bool name_comments_read(struct name_comments *comments, const struct source *source,
                        struct error *error) {
    *comments = (struct name_comments){0};
    if (!is_written_by_mochila(source))
        return true;
    const char *line = next_field(source->text);
    char mark = *line;
    struct joined_text text = {0};
    bool ok = NEW_ARRAY(text.bytes, 0) || out_of_memory(error);
    while (ok && *line == mark)
        ok = read_name(comments, &line, &text, error);
    free(text.bytes);
    return ok;
}

void name_comments_free(struct name_comments *comments) {
    dictionary_free(&comments->keys);
    names_free(&comments->texts);
}

#include "io/number_walk.h"

#include "io/reading.h"

#include <string.h>

struct number_walk walk_start(const struct source *source, struct error *error) {
    const char *start = next_field(source->text);
    return (struct number_walk){source, start, start, .instance = 1, .error = error};
}

bool starts_line(const struct source *source, const char *at) {
    while (at > source->text && (at[-1] == ' ' || at[-1] == '\t'))
        at--;
    return at == source->text || ends_line(at[-1]);
}

bool is_solution_line(const char *at, uint32_t items) {
    size_t count = 0;
    for (; (*at == '0' || *at == '1') && ends_field(at + 1); at = skip_blanks(at + 1))
        count++;
    return count == items && ends_line(*at);
}

static bool is_at_caption(const struct number_walk *walk) {
    char first = *walk->at;
    return walk->has_captions &&
           ((first >= 'a' && first <= 'z') || (first >= 'A' && first <= 'Z')) &&
           starts_line(walk->source, walk->at);
}

static bool is_at_end(const struct number_walk *walk) {
    return ends_numbers(walk->at) || is_at_caption(walk);
}

static void step(struct number_walk *walk) {
    walk->last = walk->at;
    walk->at = field_after(walk->at);
}

bool walk_pass(struct number_walk *walk, size_t count, const char *what, uint32_t row) {
    for (size_t passed = 0; passed < count && !walk->failed; passed++) {
        if (!is_at_end(walk))
            step(walk);
        else if (row)
            WALK_REFUSE(walk, walk->last,
                        "instance %u ends after %zu of the %zu %s of constraint %u", walk->instance,
                        passed, count, what, row);
        else
            WALK_REFUSE(walk, walk->last, "instance %u ends after %zu of its %zu %s",
                        walk->instance, passed, count, what);
    }
    return !walk->failed;
}

uint32_t walk_count(struct number_walk *walk, const char *what, uint32_t least) {
    uint32_t count = 0;
    if (ends_numbers(walk->at))
        WALK_REFUSE(walk, walk->last, "instance %u ends before the %s", walk->instance, what);
    if (walk->failed || !read_count(walk->source, walk->at, what, MAX_ITEMS, &count, walk->error))
        walk->failed = true;
    else if (count < least)
        WALK_REFUSE(walk, walk->at, "the %s is %u, but must be at least %u", what, count, least);
    step(walk);
    return walk->failed ? 0 : count;
}

const char **walk_list(struct number_walk *walk, size_t count, const char *what) {
    const char *at = walk->at, **fields;
    if (!walk_pass(walk, count, what, 0) || !walk->arena)
        return NULL;
    if (!NEW_IN(walk->arena, fields, count)) {
        walk->failed = !out_of_memory(walk->error);
        return NULL;
    }
    for (size_t i = 0; i < count; i++, at = field_after(at))
        fields[i] = at;
    return fields;
}

/* Whether the first row has a line to itself, or else the next two. Each is `shrink` shorter. */
static bool has_lines(const struct number_walk *walk, size_t rows, size_t width, size_t shrink) {
    const char *at = walk->at;
    return starts_line(walk->source, at) &&
           (split_line(&at, NULL, 0) == width ||
            (rows > 2 && split_line(&at, NULL, 0) == width - shrink &&
             line_fields(at) == width - 2 * shrink));
}

/* A row of the wrong length shifts all that follows, so it is best reported where it is. */
static void check_lines(struct number_walk *walk, size_t rows, size_t width, size_t shrink,
                        const char *what) {
    struct number_walk ahead = *walk;
    if (!has_lines(walk, rows, width, shrink))
        return;
    for (size_t row = 0; row < rows && !walk->failed && !is_at_end(&ahead); row++) {
        const char *line = ahead.at;
        size_t count = split_line(&ahead.at, NULL, 0), expected = width - row * shrink;
        if (count != expected)
            WALK_REFUSE(walk, line, "row %zu of the %s has %zu number%s, not %zu", row + 1, what,
                        count, count == 1 ? "" : "s", expected);
    }
}

const char **walk_table(struct number_walk *walk, size_t rows, size_t width, const char *what) {
    check_lines(walk, rows, width, 0, what);
    return walk_list(walk, rows * width, what);
}

const char **walk_triangle(struct number_walk *walk, size_t rows, const char *what) {
    check_lines(walk, rows, rows, 1, what);
    return walk_list(walk, rows * (rows + 1) / 2, what);
}

void walk_words(struct number_walk *walk, const char *words) {
    for (const char *word = words; *word && !walk->failed; word = field_after(word)) {
        size_t length = (size_t)(field_end(word) - word);
        if (strncmp(walk->at, word, length) != 0 || !ends_field(walk->at + length))
            WALK_REFUSE(walk, *walk->at ? walk->at : walk->last, "expected \"%s\"", words);
        step(walk);
    }
}

void walk_captions(struct number_walk *walk) {
    while (is_at_caption(walk)) {
        walk->last = walk->at;
        split_line(&walk->at, NULL, 0);
    }
}

/* A walk over a stream of numbers, which finds where each part of an instance lies. It only counts
 * the fields, so a header that promises more than the file holds costs no memory. */
#pragma once

#include "core/arena.h"
#include "io/source.h"

struct number_walk {
    const struct source *source;
    const char *at, *last; /* the next field, and the one before */
    uint32_t instance;     /* from 1, for messages */
    struct error *error;
    bool has_captions;   /* a line that starts with a letter ends a run of numbers */
    struct arena *arena; /* NULL, or where the fields that are taken are listed */
    bool failed;         /* then the functions that take something do nothing, and give 0 or NULL */
};

struct number_walk walk_start(const struct source *source, struct error *error);

/** In SAC-94's collection an instance lies between rules of plus signs. */
static inline bool is_plus_rule(const char *at) {
    return at[0] == '+' && at[1] == '+';
}

static inline bool ends_numbers(const char *at) {
    return !*at || is_plus_rule(at);
}

bool starts_line(const struct source *source, const char *at);

static inline size_t line_fields(const char *at) {
    return split_line(&at, NULL, 0);
}

/** Whether the line is a known solution: a 0 or a 1 for each item. */
bool is_solution_line(const char *at, uint32_t items);

/** Passes that many fields. `what` is their plural, and `row` is 0 or their constraint's number. */
bool walk_pass(struct number_walk *walk, size_t count, const char *what, uint32_t row);

/** Takes a whole number from `least` up. */
uint32_t walk_count(struct number_walk *walk, const char *what, uint32_t least);

/** Takes `count` fields, and lists them if the walk has an arena. */
const char **walk_list(struct number_walk *walk, size_t count, const char *what);

/** The same for rows of `width` fields. If they start as a line each, they must go on so. */
const char **walk_table(struct number_walk *walk, size_t rows, size_t width, const char *what);

/** The same for rows that shrink from `rows` fields to one. */
const char **walk_triangle(struct number_walk *walk, size_t rows, const char *what);

/** Takes just these words, which have blanks between them. */
void walk_words(struct number_walk *walk, const char *words);

/** Passes any lines that start with a letter. */
void walk_captions(struct number_walk *walk);

/** Fails the walk with a message about the field at `at`, unless it has failed already. */
#define WALK_REFUSE(walk, at, ...) \
    ((walk)->failed = (walk)->failed || !FAIL_AT((walk)->source, at, (walk)->error, __VA_ARGS__))

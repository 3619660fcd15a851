/* An input file in memory, and a cursor over its blank-separated fields. */
#pragma once

#include "core/error.h"
#include "io/merged_cells.h"

#include <stdatomic.h>

/** UTF-8 with no byte order mark, ended by its only NUL. */
struct source {
    const char *name;
    char *text;
    size_t size;
    bool is_sheet; /* of a workbook: a line for each of its rows, with tabs between the cells */
    bool has_only_rows; /* a sheet of a caller's table: its titles, and then no row to pass over */
    struct merged_cells merged;
    const atomic_bool *cancelled; /* or NULL */
};

/** In a sheet's text: a line break within a cell, and the start of a number whose point is surely
 * a decimal point, which by itself is a NaN. XML has neither character. */
enum { SHEET_LINE_BREAK = '\v', SHEET_NUMBER = '\1' };

/** The cell of a formula whose value the workbook does not hold. */
#define SHEET_UNCALCULATED "=formula with no value"

/** What messages call the file at `path`. */
const char *source_name(const char *path);

void source_free(struct source *source);

/** For the long loops of readers. It fails once the caller has cancelled. */
static inline bool source_goes_on(const struct source *source, struct error *error) {
    return !source->cancelled || !atomic_load_explicit(source->cancelled, memory_order_relaxed) ||
           FAIL(error, ERROR_RUN, "%s: cancelled while it was read", source->name);
}

/** The line of `at`, from 1. O(size): for messages only. */
size_t source_line(const struct source *source, const char *at);

__attribute__((format(printf, 4, 5))) void source_error(const struct source *source, const char *at,
                                                        struct error *error, const char *format,
                                                        ...);

/** Records "FILE:LINE: message" as bad input and gives false. */
#define FAIL_AT(...) (source_error(__VA_ARGS__), false)

static inline bool ends_line(char c) {
    return c == '\n' || c == '\r' || c == '\0';
}

/** Bytes in the blank at `at`, or 0. Text pasted from a page or a sheet has no-break spaces. */
static inline size_t blank_length(const char *at) {
    if (*at == ' ' || *at == '\t')
        return 1;
    return at[0] == '\xc2' && at[1] == '\xa0' ? 2 : 0;
}

static inline bool ends_field(const char *at) {
    return ends_line(*at) || blank_length(at);
}

static inline const char *skip_blanks(const char *at) {
    for (size_t length; (length = blank_length(at)) != 0;)
        at += length;
    return at;
}

static inline const char *field_end(const char *at) {
    while (!ends_field(at))
        at++;
    return at;
}

/** The next field on this or a later line, or the final NUL. */
static inline const char *next_field(const char *at) {
    for (at = skip_blanks(at); *at && ends_line(*at);)
        at = skip_blanks(at + 1);
    return at;
}

static inline const char *field_after(const char *at) {
    return next_field(field_end(at));
}

/** How much of a field a message shows, for "%.*s". */
static inline int shown_length(const char *field) {
    return (int)min_i64(field_end(field) - field, 40);
}

/** Splits the line at *cursor, keeps up to `most` fields and returns how many there are. Leaves
 * the cursor on the first field of a later line. */
size_t split_line(const char **cursor, const char **fields, size_t most);

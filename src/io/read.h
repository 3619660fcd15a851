/* The door through which every instance comes in, checked once. */
#pragma once

#include "core/input.h"
#include "io/column.h"

enum delimiter {
    DELIMITER_AUTO,
    DELIMITER_COMMA,
    DELIMITER_SEMICOLON,
    DELIMITER_TAB,
    DELIMITER_PIPE,
    DELIMITER_BLANK
};
enum decimal_mark { MARK_AUTO, MARK_POINT, MARK_COMMA };
enum header_choice { HEADER_AUTO, HEADER_YES, HEADER_NO };

/** Headers, or column numbers from 1. */
struct column_choice {
    const char *const *names;
    uint32_t count;
};

/** A NULL or a 0 leaves the matter to the file. */
struct input_options {
    const char *format;
    uint32_t index;       /* which instance of the file, from 1 */
    const char *capacity; /* replaces the file's */
    int decimals;         /* or AUTOMATIC_DECIMALS */
    const char *encoding;
    /* For tables. */
    struct column_choice value_columns, weight_columns;
    const char *name_column, *quantity_column, *lines;
    enum delimiter delimiter;
    enum decimal_mark decimal_mark;
    enum header_choice header;
    bool several_objectives; /* the caller takes more than one value column, and no quantities */
};

/** Reads `path`, or standard input for "-". After success, call input_free. */
bool read_input(const char *path, const struct input_options *options,
                const struct warnings *warnings, struct input *input, struct error *error);

/** The same for text that is loaded already, which it may change. */
bool read_source(struct source *source, const struct input_options *options,
                 const struct warnings *warnings, struct input *input, struct error *error);

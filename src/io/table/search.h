/* Finding the header of any table, and with it the delimiter, below whatever titles and notes come
 * first. */
#pragma once

#include "io/table/rows.h"

/** In the order in which they are tried. The comma is also found in names and numbers. */
#define TABLE_DELIMITERS "\t;|,"

/** How far down titles and notes may push the header. */
enum { SEARCHED_LINES = 1000, SEARCHED_BYTES = 1 << 18 };

/** A row's score. It is confirmed by rows of its shape below it. */
enum { NOT_A_ROW = -1, IS_HEADER = 2, IS_CONFIRMED_HEADER = 3 };

/** IS_HEADER if the row has all the titles that are needed, 1 if it has some, and otherwise 0. */
typedef int header_judge(const struct rows *row, const void *context);

struct header_search {
    const struct source *source;
    header_judge *judge;
    const void *context;
    struct place from;
    size_t last_line;
    char delimiter; /* or 0 to find it */
    bool tries_blanks, cuts_long_lines;
};

struct header_candidate {
    int score;
    char delimiter;
    struct place place;
};

/** Where `line` begins, or the next if that one only declares the delimiter. */
struct place first_place(const struct source *source, size_t line);

/** The row with the highest score, and of those the first. */
struct header_candidate search_header(struct header_search search);

/* Where a table of items is in its file, and which column holds what. */
#pragma once

#include "io/options.h"
#include "io/table/rows.h"

enum { MAX_NUMERIC_COLUMNS = MAX_OBJECTIVES + MAX_CONSTRAINTS + 1 };

struct header {
    char delimiter;
    struct place place, body;
    size_t last_line; /* that --lines allows */
    bool has_titles;
    struct names cells; /* "column 1" and so on for a table that has none */
    size_t name_column;
    /* The columns of numbers: the weights, the values, then the quantity if there is one. */
    size_t numeric[MAX_NUMERIC_COLUMNS];
    uint32_t weight_count, value_count, numeric_count;
    struct objective_columns objectives; /* the value columns as they were typed */
};

static inline uint32_t amount_count(const struct header *header) {
    return header->weight_count + header->value_count;
}

static inline bool has_quantities(const struct header *header) {
    return header->numeric_count > amount_count(header);
}

static inline bool is_numeric(const struct header *header, size_t column) {
    for (uint32_t i = 0; i < header->numeric_count; i++)
        if (header->numeric[i] == column)
            return true;
    return false;
}

static inline bool is_used(const struct header *header, size_t column) {
    return column == header->name_column || is_numeric(header, column);
}

static inline const char *numeric_name(const struct header *header, uint32_t column) {
    return name_at(&header->cells, header->numeric[column]);
}

/* The state of reading an MPS file, and the checks that its sections share. */
#pragma once

#include "io/mip/mps_line.h"
#include "io/mip/mps_rows.h"

struct mps_reader {
    struct mip_draft draft;
    struct mps_rows rows;
    struct mps_line line;
    const struct mps_keyword *heading;
    struct text_span column;  /* the one that is being read */
    const char *expected_end; /* of the names that the dictionaries have been told of */
    bool in_integers;
    struct text_span set; /* the section's first; `at` is NULL before that */
    bool has_other_sets;
};

#define MPS_REFUSE(reader, ...) \
    REFUSE_AT((reader)->draft.reading, (reader)->line.start, __VA_ARGS__)

static inline uint32_t mps_find_row(const struct mps_reader *reader, struct text_span name) {
    return dictionary_find(&reader->rows.names, name.at, name.length);
}

static inline uint32_t mps_find_column(const struct mps_reader *reader, struct text_span name) {
    return dictionary_find(&reader->draft.names, name.at, name.length);
}

/** Says that the line is not what is `wanted`, and gives false. */
bool mps_refuse_fields(const struct mps_reader *reader, const char *wanted);

/** A limit may be infinite. That is judged where it is used. */
bool mps_check_number(const struct mps_reader *reader, struct text_span field, bool is_limit);

/** A section may hold several named sets of numbers, of which solvers use the first. */
bool mps_is_first_set(struct mps_reader *reader, struct text_span set);

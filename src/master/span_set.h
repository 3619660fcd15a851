/* A set of iterations, as rising spans that neither touch nor overlap. */
#pragma once

#include "core/span.h"
#include "io/words.h"

struct span_set {
    struct span *spans;
    size_t count, room;
    uint64_t total;
};

/** `span` holds no member. False if memory runs out. */
bool span_set_add(struct span_set *set, struct span span);

/** The first run of `within` that holds no member; empty if there is none. */
struct span span_set_gap(const struct span_set *set, struct span within);

void span_set_free(struct span_set *set);

void span_set_write(struct word_writer *out, const struct span_set *set);

/** Fills an empty set. False if memory runs out, or unless the spans rise and lie `within`. */
bool span_set_read(struct word_reader *in, struct span within, struct span_set *set);

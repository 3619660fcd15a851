/* A set of iterations, as rising spans that neither touch nor overlap. */
#pragma once

#include "core/span.h"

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

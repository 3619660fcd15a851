/* Which automata can trade places without anything noticing. A partition gives each automaton the
 * number of its class; classes are numbered in the order of their first members. */
#pragma once

#include "san/language/model.h"

/** The automata that the chain itself cannot tell apart: they have the same states, rewards and
 * arcs, and swapping two changes no rate, no probability and not the reachability function. */
bool san_find_replicas(const struct san_model *model, uint32_t *partition, struct error *error);

/** Splits the classes until swapping two members of one changes none of the expressions. */
bool san_refine(const struct san_model *model, const uint32_t *roots, size_t root_count,
                uint32_t *partition, struct error *error);

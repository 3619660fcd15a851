/* The state space: where the reachability function is true, and for a partial one whatever can be
 * reached from there. */
#pragma once

#include "san/space/moves.h"
#include "san/space/state_set.h"

struct san_space {
    struct arena arena;
    struct san_layout layout;
    struct san_rules rules;
    struct state_set states; /* sealed */
    double memory;           /* bytes that solving may take */
    size_t most_states;      /* that fit in them */
};

void san_space_close(struct san_space *space);

/** How many states, each of `words` words, can be solved in `memory` bytes. */
size_t san_most_states(double memory, uint32_t words);

/** The states of the unlumped chain. */
bool san_count_reachable(const struct san_space *space, struct san_count *count,
                         struct error *error);

/** Says that the space has `qualifier` `states` states, and gives false. The qualifier is "", or
 * such as "more than". */
bool san_refuse_size(const struct san_space *space, const char *qualifier, struct san_count states,
                     struct error *error);

/** Adds a state, within the limit. */
bool san_add_state(struct san_space *space, const uint64_t *key, struct error *error);

/* What a model may hold. docs/model.md lists these. */
#pragma once

enum {
    SAN_MOST_FILE_BYTES = 16 << 20,
    SAN_LONGEST_NAME = 200,
    SAN_DEEPEST_NESTING = 1000, /* brackets, prefixes and identifiers within identifiers */
    SAN_MOST_TERMS = 20000000,  /* read while identifiers are expanded */
    SAN_MOST_AUTOMATA = 100000,
    SAN_MOST_EVENTS = 1000000,
    SAN_MOST_LOCAL_STATES = 2000000, /* in all `aut` declarations, each counted once */
    SAN_MOST_ARCS = 10000000,        /* likewise */
    SAN_MOST_DIGITS = 2000,          /* numbers that describe one state, after lumping */
    SAN_MOST_MOVES = 1 << 20,        /* out of one state */
    SAN_MOST_STATES = 1000000000,    /* to solve, memory permitting */
};

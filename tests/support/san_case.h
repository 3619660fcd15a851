/* Models written in a test, or drawn at random, and solved. */
#pragma once

#include "san/language/read.h"
#include "san/solve.h"
#include "support/testing.h"

enum { MOST_CASE_RESULTS = 8, MODEL_TEXT_SIZE = 16384 };

struct san_case {
    bool solved;
    struct error error;
    char warnings[2048]; /* one to a line */
    double results[MOST_CASE_RESULTS];
    uint32_t result_count;
    struct san_solution solution; /* without its results */
};

/** The file is called "m". */
struct san_case solve_text(const char *text, struct san_options options, struct team *team);

void assert_relative(double actual, double expected, double tolerance);

/** Replicas, synchronisation, routing and functions of every kind, with at most `most_states`
 * product states. Some have deadlocks, and some are wrong. */
void random_model(struct dice *dice, uint32_t most_states, char text[MODEL_TEXT_SIZE]);

/** What the language's rules give when applied plainly, state by state, to a dense matrix. */
struct san_truth {
    bool valid;
    uint32_t reachable, closed_classes, deadlocks;
    double results[MOST_CASE_RESULTS];
};

enum { MOST_ORACLE_STATES = 150 };

struct san_truth san_oracle(const char *text);

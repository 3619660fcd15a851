#include "support/san_case.h"

#include <stdio.h>

static void keep_warning(const char *message, void *context) {
    struct san_case *outcome = context;
    size_t length = strlen(outcome->warnings);
    snprintf(outcome->warnings + length, sizeof outcome->warnings - length, "%s\n", message);
}

struct san_case solve_text(const char *text, struct san_options options, struct team *team) {
    struct san_case outcome = {0};
    struct warnings warnings = {keep_warning, &outcome};
    struct source source = {"m", (char *)text, .size = strlen(text)};
    struct san_model model;
    options.memory = options.memory > 0 ? options.memory : 1e9;
    outcome.solved =
        san_read(&model, &source, NULL, 0, &warnings, &outcome.error) &&
        san_solve(&model, &options, team, &warnings, &outcome.solution, &outcome.error);
    outcome.result_count = outcome.solved ? min_u32(model.result_count, MOST_CASE_RESULTS) : 0;
    for (uint32_t i = 0; i < outcome.result_count; i++)
        outcome.results[i] = outcome.solution.results[i];
    san_solution_free(&outcome.solution);
    san_model_free(&model);
    return outcome;
}

void assert_relative(double actual, double expected, double tolerance) {
    if (!(fabs(actual - expected) <= tolerance * fabs(expected)))
        fail_msg("%.15g is not %.15g", actual, expected);
}

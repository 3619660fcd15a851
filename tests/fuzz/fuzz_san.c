/* Reads any text as a model, and solves the small ones both lumped and unlumped. */
#include "san/language/read.h"
#include "san/solve.h"

static const double MOST_PRODUCT_STATES = 300;

static void solve_both_ways(const struct san_model *model) {
    static struct team *team;
    struct error error;
    struct san_solution solutions[2];
    bool solved[2];
    team = team ? team : team_open(1, NULL, &error);
    for (int way = 0; way < 2; way++) {
        struct san_options options = {.no_lumping = way, .memory = 1e7};
        solved[way] = san_solve(model, &options, team, NULL, &solutions[way], &error);
    }
    if (solved[0] && solved[1] &&
        (solutions[0].reachable_states.exact != solutions[1].reachable_states.exact ||
         solutions[0].class_counts.closed_classes.exact !=
             solutions[1].class_counts.closed_classes.exact))
        abort();
    san_solution_free(&solutions[0]);
    san_solution_free(&solutions[1]);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    struct source source = {.name = "fuzz", .text = strndup((const char *)bytes, size)};
    if (!source.text)
        return 0;
    source.size = strlen(source.text);
    struct san_model model;
    struct error error = {0};
    if (!san_read(&model, &source, NULL, 0, NULL, &error)) {
        if (error.kind == ERROR_NONE)
            abort();
    } else if (san_count_value(san_product_states(&model)) <= MOST_PRODUCT_STATES) {
        solve_both_ways(&model);
    }
    san_model_free(&model);
    source_free(&source);
    return 0;
}

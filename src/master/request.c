#include "master/request.h"

#include "core/decimal.h"
#include "presolve/knapsack.h"

const char *const stop_names[] = {"proof",  "iterations", "time", "target", "signal",
                                  "memory", "gap",        "gpu",  NULL};
const char *const status_names[] = {"unknown", "feasible", "optimal", "infeasible", NULL};
const char *const schedule_names[] = {"dynamic", "static", NULL};

bool scale_target(const char *text, const struct model *model, int64_t *target,
                  struct error *error) {
    const struct objective *objective = &model->objectives[0];
    struct decimal number;
    if (!text || !decimal_parse(text, &number))
        return true;
    number.negative ^= objective->minimised;
    if (number.negative && has_knapsack_shape(model)) /* even one past 64 bits is reached */
        number = (struct decimal){0};
    return (decimal_scale(&number, objective->scale.places, ROUND_UP, target) &&
            *target != NO_TARGET) ||
           FAIL(error, ERROR_INPUT, "--target: %.40s passes 64 bits", text);
}

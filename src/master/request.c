#include "master/request.h"

#include "core/decimal.h"

const char *const stop_names[] = {"proof",  "iterations", "time", "target",
                                  "signal", "memory",     NULL};
const char *const schedule_names[] = {"dynamic", "static", NULL};

bool scale_target(const char *text, int places, int64_t *target, struct error *error) {
    struct decimal number;
    if (!text || !decimal_parse(text, &number))
        return true;
    if (number.negative) /* every solution reaches it */
        number = (struct decimal){0};
    return (decimal_scale(&number, places, ROUND_UP, target) && *target != NO_TARGET) ||
           FAIL(error, ERROR_INPUT, "--target: %.40s passes 64 bits", text);
}

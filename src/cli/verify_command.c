#include "cli/commands.h"
#include "cli/signals.h"
#include "core/decimal.h"

/* False if nothing was confirmed. */
static bool print_verdict(const mochila_verdict *verdict, struct error *error) {
    char value[DECIMAL_TEXT_SIZE];
    if (verdict->outcome == MOCHILA_FEASIBLE)
        printf("valid: the %zu items fit and are worth %s\n", verdict->items,
               decimal_format(verdict->value, verdict->decimals, value));
    else if (verdict->outcome == MOCHILA_INFEASIBLE)
        puts("valid: a new proof confirms that it is infeasible; the conflict was not checked");
    else if (verdict->says_infeasible)
        puts("not checked: it says infeasible, and a short run found neither proof nor solution");
    else
        puts("not checked: its status is unknown, so it has no solution to check");
    if (verdict->listed > 1)
        printf("valid: the %zu listed solutions fit, differ, and are in order\n", verdict->listed);
    return verdict->outcome != MOCHILA_UNKNOWN ||
           (finish_output(error) && FAIL(error, ERROR_NO_SOLUTION, "no solution"));
}

static bool run_verify(const struct arguments *arguments, struct error *error) {
    mochila_options *options;
    mochila_verdict verdict;
    note_reading(true);
    bool ok = library_options(arguments, &options, error) &&
              mochila_verify(arguments->operands[0], arguments->operands[1], options, &verdict,
                             &error->as_public) == MOCHILA_OK &&
              print_verdict(&verdict, error);
    mochila_options_free(options);
    return ok;
}

const struct command verify_command = {
    "verify",
    "FILE RESULT.json",
    "Check a saved result against its instance",
    .least_operands = 2,
    .most_operands = 2,
    .shared = INPUT_OPTIONS | SHARED(QUIET),
    .uses_library = true,
    .run_alone = run_verify,
};

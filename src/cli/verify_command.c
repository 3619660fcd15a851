#include "cli/commands.h"
#include "cli/signals.h"
#include "core/decimal.h"

static bool run_verify(const struct arguments *arguments, struct error *error) {
    mochila_options *options;
    mochila_verdict verdict;
    mochila_error failure;
    char value[DECIMAL_TEXT_SIZE];
    bool ok = library_options(arguments, &options, error);
    if (ok) {
        note_reading(true);
        mochila_verify(arguments->operands[0], arguments->operands[1], options, &verdict, &failure);
        ok = library_ok(&failure, error);
    }
    if (ok)
        printf("valid: the %zu items fit and are worth %s\n", verdict.items,
               decimal_format(verdict.value, verdict.decimals, value));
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

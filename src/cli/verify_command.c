#include "cli/commands.h"
#include "cli/signals.h"
#include "core/decimal.h"

static bool run_verify(const struct arguments *arguments, struct error *error) {
    mochila_options *options;
    mochila_verdict verdict;
    char value[DECIMAL_TEXT_SIZE];
    note_reading(true);
    bool ok = library_options(arguments, &options, error) &&
              mochila_verify(arguments->operands[0], arguments->operands[1], options, &verdict,
                             &error->as_public) == MOCHILA_OK;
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

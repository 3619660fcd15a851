#include "cli/commands.h"

#include "cli/signals.h"

#include <errno.h>
#include <string.h>

struct warnings warnings_for(const struct arguments *arguments) {
    return (struct warnings){arguments->options[OPTION_QUIET].given ? NULL : print_notice,
                             "warning"};
}

bool pass_options(const struct arguments *arguments, mochila_options *options,
                  struct error *error) {
    mochila_options_on_warning(options, warnings_for(arguments).say, "warning");
    mochila_options_set_canceller(options, signal_canceller());
    mochila_options_start_clock(options);
    for (enum option_id option = 0; option < LIBRARY_OPTION_COUNT; option++)
        for (uint32_t use = 0; use < arguments->options[option].use_count; use++)
            if (mochila_options_set(options, option_name(option),
                                    arguments->options[option].uses[use],
                                    &error->as_public) != MOCHILA_OK)
                return false;
    return mochila_options_check(options, &error->as_public) == MOCHILA_OK;
}

bool library_options(const struct arguments *arguments, mochila_options **options,
                     struct error *error) {
    return mochila_options_create(options, &error->as_public) == MOCHILA_OK &&
           pass_options(arguments, *options, error);
}

bool finish_output(struct error *error) {
    return (fflush(stdout) == 0 && !ferror(stdout)) ||
           FAIL(error, ERROR_RUN, "cannot write to standard output: %s", strerror(errno));
}

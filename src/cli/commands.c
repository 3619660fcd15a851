#include "cli/commands.h"

#include "cli/display.h"
#include "core/text.h"

#include <errno.h>
#include <string.h>

void print_notice(const char *kind, const char *message) {
    char text[1024];
    display_clear_bar();
    snprintf(text, sizeof text, "%s", message);
    fprintf(stderr, "mochila: %s: %s\n", kind, text_make_printable(text));
}

static void print_warning(const char *message, void *context) {
    (void)context;
    print_notice("warning", message);
}

struct warnings warnings_for(const struct arguments *arguments) {
    return (struct warnings){arguments->options[OPTION_QUIET].given ? NULL : print_warning, NULL};
}

bool finish_output(struct error *error) {
    return (fflush(stdout) == 0 && !ferror(stdout)) ||
           FAIL(error, ERROR_RUN, "cannot write to standard output: %s", strerror(errno));
}

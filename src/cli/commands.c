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

struct input_options input_options_from(const struct arguments *arguments) {
    const struct option_value *options = arguments->options;
    return (struct input_options){
        .format = options[OPTION_FORMAT].text,
        .index = (uint32_t)options[OPTION_INSTANCE].number,
        .capacity = options[OPTION_CAPACITY].text,
        .decimals = options[OPTION_DECIMALS].given ? (int)options[OPTION_DECIMALS].number
                                                   : AUTOMATIC_DECIMALS,
    };
}

bool hardware_options_from(const struct arguments *arguments, struct hardware_options *hardware,
                           struct error *error) {
    const struct option_value *options = arguments->options;
    *hardware = (struct hardware_options){
        (enum backend_kind)options[OPTION_BACKEND].number, (uint32_t)options[OPTION_THREADS].number,
        (uint32_t)options[OPTION_BLOCKS].number, (uint32_t)options[OPTION_BLOCK_SIZE].number};
    if (hardware->backend == BACKEND_SERIAL && hardware->threads > 1)
        return FAIL(error, ERROR_INPUT, "--backend serial runs one thread; drop it or --threads");
    bool cpu_only = hardware->backend == BACKEND_SERIAL || hardware->backend == BACKEND_THREADS;
    if (cpu_only && (hardware->blocks || hardware->block_size))
        return FAIL(error, ERROR_INPUT, "--blocks and --block-size are for a GPU, not --backend %s",
                    backend_names[hardware->backend]);
    return true;
}

bool finish_output(struct error *error) {
    return (fflush(stdout) == 0 && !ferror(stdout)) ||
           FAIL(error, ERROR_RUN, "cannot write to standard output: %s", strerror(errno));
}

#include "cli/option_table.h"

static void print_option(FILE *file, const struct option_spec *spec) {
    char usage[64], choices[128];
    snprintf(usage, sizeof usage, "--%s %s", spec->name, spec->argument ? spec->argument : "");
    fprintf(file, "  %-22s %s", usage, spec->help);
    if (spec->choices)
        fprintf(file, ": %s", join_choices(spec->choices, ", ", choices));
    if (spec->initial)
        fprintf(file, " (default: %s)", spec->initial);
    fputc('\n', file);
}

void print_help(FILE *file, enum command command) {
    if (command == NO_COMMAND) {
        fputs("Usage: [mpirun -np N] mochila COMMAND [OPTION]...\n"
              "A knapsack solver for workstations, GPUs and clusters.\n\nCommands:\n",
              file);
        for (const struct command_spec *spec = command_specs; spec < command_specs + NO_COMMAND;
             spec++)
            fprintf(file, "  %-8s %-17s %s\n", spec->name, spec->operands, spec->help);
        fputs("\n\"mochila COMMAND --help\" lists a command's options.\n", file);
    } else {
        const struct command_spec *spec = &command_specs[command];
        fprintf(file, "Usage: mochila %s %s%s[OPTION]...\n%s.\n", spec->name, spec->operands,
                spec->operand_count ? " " : "", spec->help);
    }
    fputs("\nOptions:\n", file);
    for (size_t option = 0; option < OPTION_COUNT; option++)
        if (option_specs[option].commands >> command & 1)
            print_option(file, &option_specs[option]);
}

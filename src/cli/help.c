#include "cli/options.h"

static void print_option(FILE *file, const struct option_spec *spec) {
    char usage[64], choices[CHOICES_TEXT_SIZE];
    snprintf(usage, sizeof usage, "--%s %s", spec->name, spec->argument ? spec->argument : "");
    fprintf(file, "  %-24s %s", usage, spec->help);
    if (spec->choices)
        fprintf(file, ": %s", join_choices(spec->choices, ", ", choices));
    if (spec->initial)
        fprintf(file, " (default: %s)", spec->initial);
    fputc('\n', file);
}

void print_help(FILE *file, const struct command *command) {
    if (command) {
        fprintf(file, "Usage: mochila %s %s%s[OPTION]...\n%s.\n", command->name, command->operands,
                *command->operands ? " " : "", command->help);
    } else {
        fputs("Usage: [mpirun -np N] mochila COMMAND [OPTION]...\n"
              "A knapsack solver for workstations, GPUs and clusters.\n\nCommands:\n",
              file);
        for (size_t i = 0; commands[i]; i++)
            fprintf(file, "  %-8s %-17s %s\n", commands[i]->name, commands[i]->operands,
                    commands[i]->help);
        fputs("\n\"mochila COMMAND --help\" lists a command's options.\n", file);
    }
    fputs("\nOptions:\n", file);
    const struct option_spec *spec;
    for (size_t i = 0; (spec = command_option(command, i)) != NULL; i++)
        print_option(file, spec);
}

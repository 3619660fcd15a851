#include "manual/manual.h"

static const char OPENING[] =
    "# Bash completion for mochila. With no words to offer, bash offers files.\n"
    "_mochila() {\n"
    "    local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} words=\n"
    "    # Bash splits --option=value at the sign.\n"
    "    [[ $current == = ]] && current=\n"
    "    [[ $previous == = ]] && previous=${COMP_WORDS[COMP_CWORD - 2]}\n"
    "    case \"${COMP_WORDS[1]} $previous $current\" in\n";

static const char CLOSING[] =
    "    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$current\")\n"
    "}\n"
    "complete -o default -F _mochila mochila\n";

static void write_cases(FILE *file, const struct command *command) {
    char choices[CHOICES_TEXT_SIZE];
    const struct option_spec *spec;
    for (size_t i = 0; (spec = command_option(command, i)) != NULL; i++)
        if (spec->choices)
            fprintf(file, "    '%s --%s '*) words='%s' ;;\n", command->name, spec->name,
                    join_choices(spec->choices, " ", choices));
    fprintf(file, "    '%s '*' -'*) words='", command->name);
    for (size_t i = 0; (spec = command_option(command, i)) != NULL; i++)
        fprintf(file, "%s--%s", i ? " " : "", spec->name);
    fputs("' ;;\n", file);
}

void write_completion(FILE *file, const void *unused) {
    (void)unused;
    fputs(OPENING, file);
    for (size_t i = 0; commands[i]; i++)
        write_cases(file, commands[i]);
    fputs("    esac\n    ((COMP_CWORD == 1)) && words='", file);
    for (size_t i = 0; commands[i]; i++)
        fprintf(file, "%s ", commands[i]->name);
    fputs("--help --version'\n", file);
    fputs(CLOSING, file);
}

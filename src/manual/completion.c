/* Prints the completions, at build time, from the tables of options. */
#include "cli/options.h"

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

static void write_cases(const struct command *command) {
    char choices[CHOICES_TEXT_SIZE];
    const struct option_spec *spec;
    for (size_t i = 0; (spec = command_option(command, i)) != NULL; i++)
        if (spec->choices)
            printf("    '%s --%s '*) words='%s' ;;\n", command->name, spec->name,
                   join_choices(spec->choices, " ", choices));
    printf("    '%s '*' -'*) words='", command->name);
    for (size_t i = 0; (spec = command_option(command, i)) != NULL; i++)
        printf("%s--%s", i ? " " : "", spec->name);
    fputs("' ;;\n", stdout);
}

int main(void) {
    fputs(OPENING, stdout);
    for (size_t i = 0; commands[i]; i++)
        write_cases(commands[i]);
    fputs("    esac\n    ((COMP_CWORD == 1)) && words='", stdout);
    for (size_t i = 0; commands[i]; i++)
        printf("%s ", commands[i]->name);
    fputs("--help --version'\n", stdout);
    fputs(CLOSING, stdout);
    return fclose(stdout) != 0;
}

#include "cli/options.h"

#include <getopt.h>
#include <stdlib.h>
#include <string.h>

enum { OPERAND = 1, FIRST_OPTION = 256 };

const struct option_spec *command_option(const struct command *command, size_t index) {
    if (command && index < command->own_count)
        return &command->own[index];
    index -= command ? command->own_count : 0;
    uint64_t shared = (command ? command->shared : 0) | SHARED(HELP) | SHARED(VERSION);
    shared |= command && command->run_on_all ? SHARED(NO_MPI) : 0;
    for (enum option_id option = 0; option < OPTION_COUNT; option++)
        if (shared >> option & 1 && shared_option(option) && index-- == 0)
            return shared_option(option);
    return NULL;
}

static const struct command *find_command(const char *word) {
    for (size_t i = 0; commands[i]; i++)
        if (strcmp(word, commands[i]->name) == 0)
            return commands[i];
    return NULL;
}

bool names_option(const char *word, const struct option_spec *spec) {
    size_t length = strlen(spec->name);
    return strncmp(word, "--", 2) == 0 && strcspn(word + 2, "=") == length &&
           strncmp(word + 2, spec->name, length) == 0;
}

static bool refuse_option(const struct command *command, const char *word, struct error *error) {
    const struct option_spec *spec;
    for (size_t other = 0; commands[other]; other++)
        for (size_t i = 0; (spec = command_option(commands[other], i)) != NULL; i++)
            if (names_option(word, spec))
                return command ? FAIL(error, ERROR_INPUT, "--%s is not an option of mochila %s",
                                      spec->name, command->name)
                               : FAIL(error, ERROR_INPUT, "the command comes first, then --%s",
                                      spec->name);
    return FAIL(error, ERROR_INPUT, "unknown option \"%.60s\"; see mochila --help", word);
}

static bool add_option(struct arguments *arguments, int code, const char *word,
                       struct error *error) {
    const struct command *command = arguments->command;
    if (code == 'h')
        return arguments->options[OPTION_HELP].given = true;
    bool refused = code == ':' || code == '?';
    if (refused && optopt < FIRST_OPTION)
        return refuse_option(command, word, error);
    size_t index = (size_t)((refused ? optopt : code) - FIRST_OPTION);
    const struct option_spec *spec = command_option(command, index);
    /* getopt_long accepts any unique prefix, which an option added later could make ambiguous. */
    if (!names_option(word, spec))
        return FAIL(error, ERROR_INPUT, "unknown option \"%.60s\"; did you mean --%s?", word,
                    spec->name);
    if (refused)
        return FAIL(error, ERROR_INPUT, "--%s %s", spec->name,
                    code == ':' ? "needs a value" : "takes no value");
    bool own = command && index < command->own_count;
    enum option_id shared = 0;
    while (!own && shared_option(shared) != spec)
        shared++;
    bool is_list = command && !own && command->lists >> shared & 1;
    bool passed_on = command && command->uses_library;
    struct option_spec as_text = {spec->name, .type = TYPE_TEXT, .repeats = passed_on};
    return option_set(is_list || passed_on ? &as_text : spec, spec->argument ? optarg : NULL,
                      own ? &arguments->own[index] : &arguments->options[shared], error);
}

static bool add_operand(struct arguments *arguments, const char *word, struct error *error) {
    const struct command *command = arguments->command;
    if (!command)
        return (arguments->command = find_command(word)) != NULL ||
               FAIL(error, ERROR_INPUT, "unknown command \"%.60s\"; see mochila --help", word);
    if (arguments->operand_count == command->most_operands)
        return FAIL(error, ERROR_INPUT, "unexpected \"%.200s\"; usage: mochila %s %s%s", word,
                    command->name, command->operands,
                    arguments->options[OPTION_MINIMIZE].given
                        ? "; name the column to minimise with --value-column"
                        : "");
    arguments->operands[arguments->operand_count++] = word;
    return true;
}

static bool check_complete(const struct arguments *arguments, struct error *error) {
    const struct command *command = arguments->command;
    if (arguments->options[OPTION_HELP].given || arguments->options[OPTION_VERSION].given)
        return true;
    if (!command)
        return FAIL(error, ERROR_INPUT, "no command; try mochila solve FILE, or mochila --help");
    return arguments->operand_count >= command->least_operands ||
           FAIL(error, ERROR_INPUT, "too few arguments; usage: mochila %s %s", command->name,
                command->operands);
}

static bool parse_rest(int count, char **words, struct arguments *arguments, struct error *error) {
    const struct command *command = arguments->command;
    struct option table[MAX_OWN_OPTIONS + OPTION_COUNT + 1] = {{0}};
    const struct option_spec *spec;
    for (size_t i = 0; (spec = command_option(command, i)) != NULL; i++)
        table[i] = (struct option){spec->name, spec->argument ? required_argument : no_argument,
                                   NULL, FIRST_OPTION + (int)i};
    optind = 0; /* which makes getopt_long start afresh */
    for (int code, at = 1; (code = getopt_long(count, words, "-:h", table, NULL)) != -1;
         at = optind) {
        /* A command that follows --help was not known when the table was made. */
        if (arguments->command != command)
            return true;
        if (!(code == OPERAND ? add_operand(arguments, optarg, error)
                              : add_option(arguments, code, words[at], error)))
            return false;
    }
    for (; optind < count; optind++) /* those after "--" */
        if (!add_operand(arguments, words[optind], error))
            return false;
    return true;
}

bool parse_arguments(int count, char **words, struct arguments *arguments, struct error *error) {
    *arguments =
        (struct arguments){.operands = calloc((size_t)count + 1, sizeof(char *)), .words = words};
    shared_options_reset(arguments->options);
    if (!arguments->operands)
        return out_of_memory(error);
    int used = 0;
    if (count > 1 && strcmp(words[1], "help") == 0) {
        arguments->options[OPTION_HELP].given = true;
        used++;
    }
    if (count > used + 1 && strcmp(words[used + 1], "-h") != 0 &&
        (strncmp(words[used + 1], "--", 2) != 0 || !words[used + 1][2]) &&
        !add_operand(arguments, words[++used], error))
        return false;
    if (arguments->command)
        options_reset(arguments->command->own, arguments->command->own_count, arguments->own);
    return parse_rest(count - used, words + used, arguments, error) &&
           check_complete(arguments, error);
}

void arguments_free(struct arguments *arguments) {
    options_free(arguments->options, OPTION_COUNT);
    options_free(arguments->own, MAX_OWN_OPTIONS);
    free((void *)arguments->operands);
    free((void *)arguments->own_words);
}

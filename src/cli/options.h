/* The command line: `mochila COMMAND`, then operands and options in any order. */
#pragma once

#include "api/option_table.h"
#include "comm/comm.h"

#include <stdio.h>

enum { MAX_OWN_OPTIONS = 32 };

struct arguments {
    const struct command *command; /* NULL only with --help or --version */
    const char **operands;
    int operand_count;
    struct option_value options[OPTION_COUNT]; /* the shared ones */
    struct option_value own[MAX_OWN_OPTIONS];  /* in the order of the command's table */
    char **words;                              /* the whole command line, then NULL */
    char **own_words;                          /* the same if they are to be freed, or NULL */
};

struct command {
    const char *name, *operands, *help;
    int least_operands, most_operands;
    uint64_t shared; /* SHARED(SEED) | ...; --help, --version and --no-mpi need no mention */
    uint64_t lists;  /* those of them that take a list, which the command itself parses */
    /* Its other options. One may bear the name of a shared option that the command leaves out. */
    const struct option_spec *own;
    size_t own_count;
    bool uses_library; /* which parses the values, so the arguments hold their texts alone */
    /* It has one of these two. The first is collective, and must fail on all ranks or on none. The
     * second never starts MPI. */
    bool (*run_on_all)(const struct arguments *arguments, struct comm *comm, struct error *error);
    bool (*run_alone)(const struct arguments *arguments, struct error *error);
};

/** In the order of the help, then NULL. */
extern const struct command *const commands[];

/** Option `index` of a command, its own first, or NULL past the last. `command` may be NULL. */
const struct option_spec *command_option(const struct command *command, size_t index);

/** Whether a word of the command line is "--NAME" or "--NAME=VALUE". */
bool names_option(const char *word, const struct option_spec *spec);

/** With --help or --version it asks for no operands. Call arguments_free either way. */
bool parse_arguments(int count, char **words, struct arguments *arguments, struct error *error);
void arguments_free(struct arguments *arguments);

void print_help(FILE *file, const struct command *command);

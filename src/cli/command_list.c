#include "cli/options.h"

extern const struct command solve_command, verify_command, convert_command, generate_command,
    info_command, study_command, pareto_command, model_command;

const struct command *const commands[] = {&solve_command,
                                          &verify_command,
                                          &convert_command,
                                          &generate_command,
                                          &info_command,
#if __has_include("cli/study_command.c")
                                          &study_command,
#endif
#if __has_include("cli/pareto_command.c")
                                          &pareto_command,
#endif
#if __has_include("cli/model_command.c")
                                          &model_command,
#endif
                                          NULL};

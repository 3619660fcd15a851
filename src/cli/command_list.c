#include "cli/options.h"

extern const struct command solve_command, verify_command, convert_command, generate_command,
    info_command, study_command, pareto_command, compare_command, model_command;

const struct command *const commands[] = {
    &solve_command, &verify_command, &convert_command, &generate_command, &info_command,
    &study_command, &pareto_command, &compare_command, &model_command,    NULL};

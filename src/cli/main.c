#include "cli/commands.h"
#include "cli/signals.h"
#include "mochila/version.h"

static bool run_on_master(const struct arguments *arguments, struct error *error) {
    if (arguments->options[OPTION_HELP].given)
        print_help(stdout, arguments->command);
    else if (arguments->options[OPTION_VERSION].given)
        puts("mochila " MOCHILA_VERSION);
    else if (!(arguments->command == COMMAND_VERIFY ? run_verify : run_generate)(arguments, error))
        return false;
    return finish_output(error);
}

static bool run(int count, char **words, struct comm *comm, struct error *error) {
    struct arguments arguments;
    if (!comm_agree(comm, parse_arguments(count, words, &arguments, error), error))
        return false;
    bool asks = arguments.options[OPTION_HELP].given || arguments.options[OPTION_VERSION].given;
    if (!asks && arguments.command == COMMAND_SOLVE)
        return run_solve(&arguments, comm, error);
    if (!asks && arguments.command == COMMAND_INFO)
        return run_info(&arguments, comm, error);
    return comm_agree(comm, comm->rank != MASTER || run_on_master(&arguments, error), error);
}

int main(int count, char **words) {
    struct comm comm;
    struct error error = {ERROR_NONE, ""};
    catch_warning_signal();
    bool ok = comm_open(&comm, &error) && run(count, words, &comm, &error);
    /* Before MPI ends: a launcher kills every rank as soon as one exits with a failure. */
    if (!ok && comm.rank == MASTER)
        print_notice("error", error.message);
    comm_close(&comm);
    return ok ? 0 : (int)error.kind;
}

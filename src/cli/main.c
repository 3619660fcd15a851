#include "cli/commands.h"
#include "cli/signals.h"
#include "mochila/version.h"

static bool run_on_master(const struct arguments *arguments, struct error *error) {
    if (arguments->options[OPTION_HELP].given)
        print_help(stdout, arguments->command);
    else if (arguments->options[OPTION_VERSION].given)
        puts("mochila " MOCHILA_VERSION);
    else if (!arguments->command->run_on_master(arguments, error))
        return false;
    return finish_output(error);
}

static bool dispatch(const struct arguments *arguments, struct comm *comm, struct error *error) {
    bool asks = arguments->options[OPTION_HELP].given || arguments->options[OPTION_VERSION].given;
    if (!asks && arguments->command->run_on_all)
        return arguments->command->run_on_all(arguments, comm, error);
    return comm_agree(comm, comm->rank != MASTER || run_on_master(arguments, error), error);
}

static bool run(int count, char **words, struct comm *comm, struct error *error) {
    struct arguments arguments;
    bool ok = comm_agree(comm, parse_arguments(count, words, &arguments, error), error) &&
              dispatch(&arguments, comm, error);
    arguments_free(&arguments);
    return ok;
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

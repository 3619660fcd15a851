#include "cli/commands.h"
#include "cli/rank_arguments.h"
#include "cli/signals.h"
#include "comm/launcher.h"
#include "io/temporary.h"
#include "mochila/version.h"
#include "session/losses.h"

#include <stdlib.h>
#include <string.h>

/* MPI_Finalize never returns if a rank dies or freezes just then. Only a failure then makes a plain
 * launcher end the job. */
enum { LEAVING_SECONDS = 8, RANKS_LEAVING_PER_SECOND = 50 };

static bool asks_about_program(const struct arguments *arguments) {
    return arguments->options[OPTION_HELP].given || arguments->options[OPTION_VERSION].given;
}

/* Bad usage joins too, so that no rank is left waiting and one prints the message. Parsing may then
 * have stopped short of --no-mpi. */
static bool joins_job(const struct arguments *arguments, bool parsed) {
    for (char **word = arguments->words; !parsed && *word; word++)
        if (strcmp(*word, "--no-mpi") == 0)
            return false;
    return arguments->command && arguments->command->run_on_all && !asks_about_program(arguments) &&
           !arguments->options[OPTION_NO_MPI].given;
}

static bool dispatch(const struct arguments *arguments, struct comm *comm, struct error *error) {
    if (arguments->options[OPTION_HELP].given)
        print_help(stdout, arguments->command);
    else if (arguments->options[OPTION_VERSION].given)
        puts("mochila " MOCHILA_VERSION);
    else if (arguments->command->run_on_all)
        return arguments->command->run_on_all(arguments, comm, error);
    else if (!arguments->command->run_alone(arguments, error))
        return false;
    return finish_output(error);
}

/* The launcher takes the job's status from any rank, so those that were left behind give 0. */
static int leave_job(struct comm *comm, int status, const struct error *error) {
    if (!comm->network)
        return status;
    bool was_lost = comm_presence(comm, comm->rank) == LOST;
    enum ending ending = comm_close(comm);
    if (ending == ENDED_WITHOUT_MASTER && status != 0 && comm->node_rank <= 1)
        print_notice(error->message, "error");
    status = was_lost && ending != ENDED_WITHOUT_MASTER ? 0 : status;
    exit_within(LEAVING_SECONDS + comm->size / RANKS_LEAVING_PER_SECOND,
                status != 0 || launcher_survives_deaths() ? status : ERROR_RUN);
    comm_leave_job(comm, ending, status);
    return status;
}

int main(int count, char **words) {
    struct comm comm = comm_alone();
    struct error error = {0};
    struct arguments arguments;
    bool ok = parse_arguments(count, words, &arguments, &error);
    bool joins = joins_job(&arguments, ok);
    exit_on_signals(joins && launcher_detect().wiring != WIRING_NONE);
    atexit(temporary_discard_unfinished);
    if (joins)
        ok = comm_open(&comm, &error) && comm_agree(&comm, ok, &error) &&
             agree_on_arguments(&comm, &arguments, &error);
    ok = ok && dispatch(&arguments, &comm, &error);
    /* Before MPI ends: a launcher kills every rank as soon as one exits with a failure. */
    if (!ok && comm.rank == MASTER && error.kind != ERROR_NO_SOLUTION)
        print_notice(error.message, "error");
    struct warnings warnings = warnings_for(&arguments);
    warn_of_lost_ranks(&comm, &warnings);
    arguments_free(&arguments);
    return leave_job(&comm, ok ? 0 : (int)error.kind, &error);
}

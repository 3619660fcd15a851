/* A user's MPI program that solves twice on the same ranks. In the second solve rank 1 freezes for
 * good. It ends as docs/library.md says. */
#include <mochila/mochila_mpi.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

static pid_t other;

static int freeze_other(const mochila_progress *progress, void *context) {
    (void)context;
    if (progress->iterations > 0)
        kill(other, SIGSTOP);
    return 0;
}

static void solve(mochila_ranks *ranks, const mochila_instance *instance,
                  const mochila_options *options) {
    mochila_result *result;
    mochila_solve_on(ranks, instance, options, &result, NULL);
    if (result)
        printf("value %d after %d, lost %d %d\n", (int)mochila_result_value(result),
               (int)mochila_result_iterations(result), mochila_result_run(result)->ranks[1].lost,
               mochila_ranks_lost(ranks, 1));
    fflush(stdout);
    mochila_result_free(result);
}

int main(int count, char **words) {
    const int64_t values[] = {6, 5, 4}, weights[] = {5, 3, 2}, capacity = 5;
    int provided, rank;
    MPI_Init_thread(&count, &words, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    other = getpid();
    MPI_Bcast(&other, sizeof other, MPI_BYTE, 1, MPI_COMM_WORLD);

    mochila_ranks *ranks;
    mochila_instance *instance;
    mochila_options *options;
    mochila_ranks_create(MPI_COMM_WORLD, &ranks, NULL);
    mochila_instance_create(3, 1, values, weights, &capacity, NULL, &instance, NULL);
    mochila_options_create(&options, NULL);
    mochila_options_set(options, "method", "classic", NULL);
    mochila_options_set(options, "iterations", "1e7", NULL);
    solve(ranks, instance, options);
    mochila_options_on_progress(options, freeze_other, NULL);
    solve(ranks, instance, options);
    mochila_options_free(options);
    mochila_instance_free(instance);

    if (!mochila_ranks_free(ranks))
        MPI_Finalize();
    else if (rank == 0)
        MPI_Abort(MPI_COMM_WORLD, 0);
    else
        sleep(3);
    return 0;
}

/* A user's MPI program that solves twice on the same ranks. In the second solve rank 1 freezes for
 * good, and rank 0 cancels urgently. */
#include <mochila/mochila_mpi.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

static pid_t other;

static int freeze_and_cancel(const mochila_progress *progress, void *canceller) {
    if (progress->iterations > 0) {
        kill(other, SIGSTOP);
        mochila_cancel(canceller, 1);
    }
    return 0;
}

static void solve(mochila_ranks *ranks, const mochila_instance *instance,
                  const mochila_options *options) {
    mochila_result *result;
    mochila_solve_on(ranks, instance, options, &result, NULL);
    if (result)
        printf("value %d, abandoned %d\n", (int)mochila_result_value(result),
               mochila_ranks_abandoned(ranks));
    fflush(stdout);
    mochila_result_free(result);
}

int main(int count, char **words) {
    const int64_t values[] = {6, 5, 4}, weights[] = {5, 3, 2}, capacity = 5;
    int provided;
    MPI_Init_thread(&count, &words, MPI_THREAD_FUNNELED, &provided);
    other = getpid();
    MPI_Bcast(&other, sizeof other, MPI_BYTE, 1, MPI_COMM_WORLD);

    mochila_ranks *ranks;
    mochila_instance *instance;
    mochila_options *options;
    mochila_canceller *canceller;
    mochila_ranks_create(MPI_COMM_WORLD, 1, &ranks, NULL);
    mochila_instance_create(3, 1, values, weights, &capacity, NULL, &instance, NULL);
    mochila_options_create(&options, NULL);
    mochila_options_set(options, "method", "classic", NULL);
    solve(ranks, instance, options);

    mochila_canceller_create(&canceller, NULL);
    mochila_options_set(options, "iterations", "1e18", NULL);
    mochila_options_set_canceller(options, canceller);
    mochila_options_on_progress(options, freeze_and_cancel, canceller);
    solve(ranks, instance, options);

    mochila_ranks_free(ranks);
    mochila_options_free(options);
    mochila_canceller_free(canceller);
    mochila_instance_free(instance);
    kill(other, SIGKILL); /* or the launcher would wait for it */
    return 0;
}

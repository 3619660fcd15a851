/* A user's MPI program that cancels a solve while rank 1 is frozen for so many seconds.
 * Each rank prints what it got. */
#include <mochila/mochila_mpi.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static pid_t other;
static unsigned seconds;

static void thaw(int number) {
    (void)number;
    kill(other, SIGCONT);
}

static int freeze_and_cancel(const mochila_progress *progress, void *context) {
    (void)context;
    if (progress->iterations == 0)
        return 0;
    kill(other, SIGSTOP);
    signal(SIGALRM, thaw);
    alarm(seconds);
    return 1;
}

int main(int count, char **words) {
    const int64_t values[] = {6, 5, 4}, weights[] = {5, 3, 2}, capacity = 5;
    int provided, rank;
    MPI_Init_thread(&count, &words, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    seconds = (unsigned)strtoul(words[1], NULL, 10);
    other = getpid();
    MPI_Bcast(&other, sizeof other, MPI_BYTE, 1, MPI_COMM_WORLD);

    mochila_instance *instance;
    mochila_options *options;
    mochila_result *result;
    mochila_options_create(&options, NULL);
    mochila_options_set(options, "method", "classic", NULL);
    mochila_options_set(options, "iterations", "1e18", NULL);
    mochila_options_on_progress(options, freeze_and_cancel, NULL);
    mochila_instance_create(3, 1, values, weights, &capacity, NULL, &instance, NULL);
    mochila_status status = mochila_solve_mpi(MPI_COMM_WORLD, instance, options, &result, NULL);
    printf("rank %d: status %d, value %d\n", rank, status, (int)mochila_result_value(result));

    mochila_result_free(result);
    mochila_options_free(options);
    mochila_instance_free(instance);
    return MPI_Finalize();
}

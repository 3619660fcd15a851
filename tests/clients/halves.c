/* A user's MPI program, built against the installed libraries: the even ranks solve, while the odd
 * ones fail together. Each rank prints what it got. */
#include <inttypes.h>
#include <mochila/mochila_mpi.h>
#include <stdio.h>

int main(int count, char **words) {
    const int64_t values[] = {6, 5, 4}, weights[] = {5, 3, 2}, capacity = 5;
    int provided, rank;
    MPI_Comm half;
    MPI_Init_thread(&count, &words, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_split(MPI_COMM_WORLD, rank % 2, rank, &half);

    mochila_instance *instance = NULL;
    mochila_options *options;
    mochila_result *result;
    mochila_error error;
    mochila_options_create(&options, NULL);
    mochila_options_set(options, "method", "classic", NULL);
    if (rank == 0)
        mochila_instance_create(3, 1, values, weights, &capacity, NULL, &instance, NULL);
    mochila_status status = mochila_solve_mpi(half, instance, options, &result, &error);
    if (result)
        printf("rank %d: %" PRId64 "\n", rank, mochila_result_value(result));
    else
        printf("rank %d: status %d %s\n", rank, status, error.message);

    mochila_result_free(result);
    mochila_options_free(options);
    mochila_instance_free(instance);
    MPI_Comm_free(&half);
    return MPI_Finalize();
}

/* Solves a file on all ranks:  mpicc solve_mpi.c $(pkg-config --cflags --libs mochila_mpi)
 *                              mpirun -np 4 ./a.out FILE */
#include <inttypes.h>
#include <mochila/mochila_mpi.h>
#include <stdio.h>

static void insist(mochila_status status, const mochila_error *error) {
    if (status == MOCHILA_OK)
        return;
    fprintf(stderr, "%s\n", error->message);
    MPI_Abort(MPI_COMM_WORLD, (int)status);
}

int main(int count, char **words) {
    int provided, rank;
    MPI_Init_thread(&count, &words, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);

    mochila_instance *instance = NULL;
    mochila_options *options = NULL;
    mochila_result *result = NULL;
    mochila_error error;
    insist(mochila_options_create(&options, &error), &error);
    insist(mochila_options_set(options, "method", "classic", &error), &error);
    insist(mochila_options_set(options, "iterations", "1e5", &error), &error);
    if (rank == 0)
        insist(mochila_instance_read(count > 1 ? words[1] : "-", options, &instance, &error),
               &error);
    insist(mochila_solve_mpi(MPI_COMM_WORLD, instance, options, &result, &error), &error);
    if (rank == 0)
        printf("%" PRId64 " after %" PRIu64 " iterations\n", mochila_result_value(result),
               mochila_result_iterations(result));

    mochila_result_free(result);
    mochila_options_free(options);
    mochila_instance_free(instance);
    MPI_Finalize();
    return 0;
}

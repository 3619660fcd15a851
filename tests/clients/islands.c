/* A user's MPI program, built against the shared libraries. Each rank's evaluator marks its
 * points, so that rank 0 can tell whose are in the front. Each rank prints what it got. */
#include <mochila/mochila_mpi.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* Longer than the command waits for a silent rank. */
enum { SLOW_SECONDS = 7 };

struct island {
    const char *scenario;
    int rank, calls;
};

/* Rank r's points are on the line f1 + f2 = 0, with f1 from r to r + 0.5. */
static int evaluate(size_t count, const float *variables, float *objectives, void *context) {
    struct island *island = context;
    int odd_one = island->calls++ == 1 && island->rank == 1;
    if (island->calls == 2 && strcmp(island->scenario, "cancel") == 0) {
        MPI_Barrier(MPI_COMM_WORLD); /* so that the cancel finds rank 1 busy */
        sleep(odd_one ? SLOW_SECONDS : 0);
    }
    for (size_t i = 0; i < count; i++) {
        objectives[2 * i] = (float)island->rank + variables[i];
        objectives[2 * i + 1] = -objectives[2 * i];
    }
    return odd_one && strcmp(island->scenario, "fail") == 0 ? 7 : 0;
}

/* For "spread": the same on every rank, and slow enough for each to get a share. */
static int evaluate_alike(size_t count, const float *variables, float *objectives, void *context) {
    ((struct island *)context)->calls++;
    usleep(200 * (useconds_t)count);
    for (size_t i = 0; i < count; i++) {
        objectives[2 * i] = variables[i];
        objectives[2 * i + 1] = (1 - variables[i]) * (1 - variables[i]);
    }
    return 0;
}

static void compare_spread_with_alone(struct island *island) {
    const float lower = 0, upper = 2;
    mochila_pareto *problem;
    mochila_front *spread, *alone;
    mochila_pareto_create(1, 2, &lower, &upper, evaluate_alike, island, &problem, NULL);
    mochila_pareto_set(problem, "threads", "1", NULL);
    mochila_pareto_set(problem, "generations", "20", NULL);
    mochila_pareto_set(problem, "spread", island->rank == 0 ? "yes" : "no", NULL);
    mochila_pareto_solve_mpi(MPI_COMM_WORLD, problem, &spread, NULL);
    int same = island->calls > 0 && mochila_pareto_solve(problem, &alone, NULL) == MOCHILA_OK;
    size_t size = mochila_front_size(spread);
    same = same && size == (island->rank == 0 ? mochila_front_size(alone) : 0);
    for (size_t i = 0; same && i < size; i++)
        same = *mochila_front_variables(spread, i) == *mochila_front_variables(alone, i);
    printf("rank %d: %s\n", island->rank, same ? "took part" : "differs");
}

static int cancel(uint64_t generations, double seconds, void *context) {
    (void)seconds, (void)context;
    return generations >= 2;
}

static void print_front(const mochila_front *front) {
    printf("rank 0: stop %d, islands", mochila_front_stop(front));
    int last = -1;
    for (size_t i = 0; i < mochila_front_size(front); i++) {
        int rank = (int)mochila_front_objectives(front, i)[0];
        if (rank != last)
            printf(" %d", rank);
        last = rank;
    }
    putchar('\n');
}

int main(int count, char **words) {
    const float lower = 0, upper = 0.5F;
    int provided;
    MPI_Init_thread(&count, &words, MPI_THREAD_FUNNELED, &provided);
    /* MPICH has just made it unbuffered, and another rank's line could land within one of ours. */
    static char line[BUFSIZ];
    setvbuf(stdout, line, _IOLBF, sizeof line);
    struct island island = {count > 1 ? words[1] : "finish", 0, 0};
    MPI_Comm_rank(MPI_COMM_WORLD, &island.rank);
    if (strcmp(island.scenario, "spread") == 0) {
        compare_spread_with_alone(&island);
        return MPI_Finalize();
    }

    mochila_pareto *problem;
    mochila_front *front;
    mochila_error error;
    mochila_pareto_create(1, 2, &lower, &upper, evaluate, &island, &problem, NULL);
    mochila_pareto_set(problem, "threads", "1", NULL);
    mochila_pareto_set(problem, "generations", strcmp(island.scenario, "finish") == 0 ? "5" : "1e9",
                       NULL);
    if (strcmp(island.scenario, "cancel") == 0)
        mochila_pareto_on_progress(problem, cancel, NULL);
    mochila_status status = mochila_pareto_solve_mpi(MPI_COMM_WORLD, problem, &front, &error);
    if (front)
        print_front(front);
    else
        printf("rank %d: status %d %s\n", island.rank, status, error.message);

    mochila_front_free(front);
    mochila_pareto_free(problem);
    return MPI_Finalize();
}

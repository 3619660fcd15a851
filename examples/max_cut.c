/* Your own GRASP: splits a graph's vertices in two, so that the most edges cross.
 *     cc max_cut.c $(pkg-config --cflags --libs mochila) && ./a.out [CHECKPOINT]
 * For a cluster, call mochila_grasp_solve_mpi in place of mochila_grasp_solve. */
#include <inttypes.h>
#include <mochila/mochila_grasp.h>

enum { VERTICES = 61 };

struct graph {
    int weights[VERTICES][VERTICES];
};

/* What the cut gains if the vertex changes sides. A side is 1 or -1, or 0 while it is open. */
static int gain(const struct graph *graph, const signed char *sides, int vertex) {
    int sum = 0;
    for (int other = 0; other < VERTICES; other++)
        sum += graph->weights[vertex][other] * sides[vertex] * sides[other];
    return sum;
}

static int64_t cut_weight(const struct graph *graph, const signed char *sides) {
    int64_t sum = 0;
    for (int vertex = 0; vertex < VERTICES; vertex++)
        for (int other = 0; other < vertex; other++)
            sum += sides[vertex] != sides[other] ? graph->weights[vertex][other] : 0;
    return sum;
}

static int64_t iterate(const void *graph, mochila_random *random, void *solution, void *scratch) {
    signed char *sides = solution;
    int *order = scratch;
    for (int vertex = 0; vertex < VERTICES; vertex++) {
        uint64_t place = mochila_random_below(random, (uint64_t)vertex + 1);
        order[vertex] = order[place];
        order[place] = vertex;
    }
    /* In that random order, each vertex goes to the side that is better for now. */
    for (int i = 0; i < VERTICES; i++) {
        sides[order[i]] = 1;
        sides[order[i]] = gain(graph, sides, order[i]) > 0 ? -1 : 1;
    }
    /* Then vertices change sides until none gains by it. */
    for (int vertex = 0, calm = 0; calm < VERTICES; vertex = (vertex + 1) % VERTICES) {
        calm = gain(graph, sides, vertex) > 0 ? 0 : calm + 1;
        if (calm == 0)
            sides[vertex] = (signed char)-sides[vertex];
    }
    return cut_weight(graph, sides);
}

static int check(const void *graph, const void *solution, int64_t score) {
    const signed char *sides = solution;
    for (int vertex = 0; vertex < VERTICES; vertex++)
        if (sides[vertex] != 1 && sides[vertex] != -1)
            return 0;
    return cut_weight(graph, sides) == score;
}

int main(int count, char **words) {
    static struct graph paley; /* two vertices are joined if they differ by a square */
    for (int vertex = 0; vertex < VERTICES; vertex++)
        for (int root = 1; root < VERTICES; root++)
            paley.weights[vertex][(vertex + root * root) % VERTICES] = 1;

    mochila_grasp problem = {.iterate = iterate,
                             .check = check,
                             .data = &paley,
                             .data_size = sizeof paley,
                             .solution_size = VERTICES,
                             .scratch_size = VERTICES * sizeof(int)};
    signed char sides[VERTICES];
    mochila_grasp_result result;
    mochila_options *options = NULL;
    mochila_error error;
    if (mochila_options_create(&options, &error) == MOCHILA_OK &&
        mochila_options_set(options, "iterations", "20000", &error) == MOCHILA_OK &&
        (count < 2 || mochila_options_set(options, "checkpoint", words[1], &error) == MOCHILA_OK) &&
        mochila_grasp_solve(&problem, options, sides, &result, &error) == MOCHILA_OK) {
        printf("%" PRId64 " edges cross, by iteration %" PRIu64 "\n", result.score,
               result.best_iteration);
        for (int vertex = 0; vertex < VERTICES; vertex++)
            printf("%c%s", sides[vertex] > 0 ? 'a' : 'b', vertex + 1 < VERTICES ? "" : "\n");
    } else {
        fprintf(stderr, "%s\n", error.message);
    }
    mochila_options_free(options);
    return error.status;
}

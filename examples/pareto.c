/* Designs a tin that holds much and takes little metal:
 *     cc pareto.c $(pkg-config --cflags --libs mochila) */
#include <mochila/mochila_pareto.h>
#include <stdio.h>

enum { RADIUS, HEIGHT, VARIABLES };
enum { METAL, LESS_VOLUME, OBJECTIVES };

static int measure_tins(size_t count, const float *tin, float *objectives, void *context) {
    const float pi = 3.14159265F;
    (void)context;
    for (size_t i = 0; i < count; i++, tin += VARIABLES, objectives += OBJECTIVES) {
        objectives[METAL] = 2 * pi * tin[RADIUS] * (tin[RADIUS] + tin[HEIGHT]);
        objectives[LESS_VOLUME] = -pi * tin[RADIUS] * tin[RADIUS] * tin[HEIGHT];
    }
    return 0;
}

int main(void) {
    const float lower[VARIABLES] = {1, 1}, upper[VARIABLES] = {10, 20};
    mochila_pareto *problem = NULL;
    mochila_front *front = NULL;
    mochila_error error;
    if (mochila_pareto_create(VARIABLES, OBJECTIVES, lower, upper, measure_tins, NULL, &problem,
                              &error) == MOCHILA_OK &&
        mochila_pareto_set(problem, "population", "12", &error) == MOCHILA_OK)
        mochila_pareto_solve(problem, &front, &error);
    for (size_t i = 0; front && i < mochila_front_size(front); i++) {
        const float *tin = mochila_front_variables(front, i);
        const float *objectives = mochila_front_objectives(front, i);
        printf("radius %4.1f, height %4.1f: metal %6.1f, volume %6.1f\n", tin[RADIUS], tin[HEIGHT],
               objectives[METAL], -objectives[LESS_VOLUME]);
    }
    if (!front)
        fprintf(stderr, "%s\n", error.message);
    mochila_front_free(front);
    mochila_pareto_free(problem);
    return (int)error.status;
}

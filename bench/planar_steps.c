/* For robots.py: planar_steps TASK FRONT.json POLICIES ITERATIONS prints how many physics steps it
 * compared with MuJoCo's, how many were over 1e-3 apart in velocity, and the largest distance. */
#include "io/read_vectors.h"
#include "support/robot_case.h"

#include <inttypes.h>
#include <stdio.h>

static bool take_any(const void *context, uint32_t variable, double value, struct error *error) {
    (void)context, (void)variable, (void)value, (void)error;
    return true;
}

int main(int count, char **words) {
    if (count != 5 || !is_planar(find_task(words[1])))
        return 2;
    struct pareto_problem problem = robot_problem(find_task(words[1]), "");
    struct vectors policies;
    struct error error;
    assert_ok(read_vectors((struct vector_file){{words[2]}, problem.variables, take_any},
                           &(struct warnings){0}, &policies, &error),
              &error);
    struct step_agreement agreement = {0};
    size_t sample = min_u64(strtoul(words[3], NULL, 10), policies.count);
    for (size_t i = 0; i < sample; i++)
        compare_steps(&problem, policies.at + i * policies.count / sample * problem.variables,
                      (int)strtol(words[4], NULL, 10), &agreement);
    printf("%" PRIu64 " %" PRIu64 " %g\n", agreement.steps, agreement.apart, agreement.worst);
    free(policies.at);
    free(problem.robot);
    return 0;
}

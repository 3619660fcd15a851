#include "pareto/search.h"

bool check_memory(const struct island *island, double need, double room, const char *holder,
                  struct error *error) {
    return need <= room ||
           FAIL(error, ERROR_INPUT,
                "a population of %u with %u %s needs %.3g GiB of memory, and %s has %.3g GiB; "
                "lower --population%s",
                island->settings.population, island->problem->variables,
                island->problem->kind == PROBLEM_KNAPSACK ? "items" : "variables", need / 0x1p30,
                holder, room / 0x1p30, island->settings.neighbours ? " or --neighbours" : "");
}

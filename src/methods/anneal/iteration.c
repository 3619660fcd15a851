#include "methods/anneal/iteration.h"

#include "methods/anneal/cooling.h"

int64_t VARIANT(const struct anneal_plan *plan, uint64_t iteration, bool *best_items) {
    struct anneal_scratch scratch;
    return cool(plan, iteration, &scratch, best_items);
}

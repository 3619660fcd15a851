#include "methods/flip/iteration.h"

#include "methods/flip/search.h"

struct trial_result VARIANT(const struct population_plan *plan,
                            const struct population_epoch *epoch, uint64_t iteration, void *scratch,
                            struct elite *finding) {
    struct trial trial = begin_trial(plan, epoch, iteration, scratch, finding);
    flip_search(&trial);
    return end_trial(&trial, epoch, iteration, finding);
}

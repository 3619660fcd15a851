#include "methods/swap/iteration.h"

#include "methods/swap/search.h"

struct trial_result VARIANT(const struct population_plan *plan,
                            const struct population_epoch *epoch, uint64_t iteration, void *scratch,
                            struct elite *finding) {
    struct trial trial = begin_trial(plan, epoch, iteration, scratch, finding);
    swap_search(&trial);
    return end_trial(&trial, epoch, iteration, finding);
}

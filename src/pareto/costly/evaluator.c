#include "pareto/costly/evaluator.h"

#include "backends/gpu.h"

#include <math.h>
#include <stdlib.h>

static void free_copy(float *copy, bool on_device) {
    if (on_device)
        gpu_free(copy);
    else
        free(copy);
}

void evaluator_close(struct evaluator *evaluator) {
    if (!evaluator)
        return;
    struct evaluator closed = *evaluator;
    evaluator->close(evaluator); /* first, as a kernel may still be reading the copy */
    free_copy(closed.copy, closed.on_device);
}

static bool copy_variables(struct evaluator *evaluator, struct error *error) {
    struct evaluation_batch *batch = &evaluator->batch;
    size_t size = (size_t)batch->count * evaluator->variables * sizeof(float);
    if (size > evaluator->copy_size) {
        free_copy(evaluator->copy, evaluator->on_device);
        evaluator->copy = evaluator->on_device ? gpu_allocate(size, error) : malloc(size);
        evaluator->copy_size = evaluator->copy ? size : 0;
        if (!evaluator->copy)
            return !evaluator->on_device && out_of_memory(error);
    }
    const float *original = batch->variables;
    batch->variables = evaluator->copy;
    return gpu_copy(evaluator->copy, original, size, error);
}

bool evaluator_begin(struct evaluator *evaluator, struct evaluation_batch batch,
                     bool variables_on_device, struct error *error) {
    evaluator->batch = batch;
    return (variables_on_device == evaluator->on_device || copy_variables(evaluator, error)) &&
           evaluator->begin(evaluator, error);
}

bool is_known(const float *costs, uint32_t objectives) {
    bool has_all = true;
    for (uint32_t k = 0; k < objectives; k++)
        has_all &= !isnan(costs[k]);
    return has_all;
}

uint32_t count_known(const float *costs, uint32_t count, uint32_t objectives) {
    uint32_t known = 0;
    for (size_t i = 0; i < count; i++)
        known += is_known(costs + i * objectives, objectives);
    return known;
}

void mark_unknown(float *costs, size_t count) {
    for (size_t i = 0; i < count; i++)
        costs[i] = NAN;
}

/* What gives the objectives of a costly problem: a caller's function, a simulator, or other ranks.
 * It works in short turns, so that a long generation can be shown, saved and stopped. */
#pragma once

#include "core/error.h"

/** Both arrays must last until the batch is done, or its evaluator closed. */
struct evaluation_batch {
    uint32_t count;
    const float *variables;
    float *costs;               /* on the host; each is NaN until it is known */
    uint32_t generation, first; /* for messages: where in the run its first solution stands */
};

enum batch_state { BATCH_FAILED, BATCH_UNDER_WAY, BATCH_DONE, BATCH_CANCELLED };

struct evaluator {
    /** Only when no batch is under way. The batch is not empty. */
    bool (*begin)(struct evaluator *evaluator, struct error *error);
    /** Returns when the batch is done, or soon after that time. Between calls, `costs` is still. */
    enum batch_state (*work)(struct evaluator *evaluator, double until, struct error *error);
    void (*close)(struct evaluator *evaluator);
    uint32_t variables, objectives;
    uint32_t width; /* solutions that it takes to keep it busy */
    bool on_device; /* it reads the variables from the card's memory */

    struct evaluation_batch batch;
    float *copy; /* of variables that came in the other memory */
    size_t copy_size;
};

/** `evaluator` may be NULL. */
void evaluator_close(struct evaluator *evaluator);

bool evaluator_begin(struct evaluator *evaluator, struct evaluation_batch batch,
                     bool variables_on_device, struct error *error);

/** Whether a solution has all of its costs. */
bool is_known(const float *costs, uint32_t objectives);
uint32_t count_known(const float *costs, uint32_t count, uint32_t objectives);
void mark_unknown(float *costs, size_t count);

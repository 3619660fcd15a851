/* A model made ready for the general methods. The search and its proof share it. */
#pragma once

#include "core/solution.h"
#include "methods/grasp/experience.h"
#include "methods/grasp/guide.h"
#include "presolve/reduction.h"

struct prepared_model {
    struct reduction reduction; /* whose programme is the guide's */
    void *block;                /* of the guide; NULL if the brake acted first */
    size_t bytes;
    struct guide guide;
    int64_t bound;
    int64_t *start; /* a solution of the programme, or NULL */
};

/** What presolve may spend on a whole model, as it is given to `presolve`. */
enum { MODEL_PRESOLVE_WORK = 30000000 };

/** Call prepared_free either way. False if memory runs out. */
bool prepare_model(struct prepared_model *prepared, const struct model *model, struct brake brake);
void prepared_free(struct prepared_model *prepared);

/** The same for one that is on the heap, which it frees too. */
void prepared_delete(void *prepared);

/** A solution of the reduction's programme, in the model's items. */
bool solution_of_counts(const struct reduction *reduction, const int64_t *counts,
                        struct solution *solution, struct error *error);

/** The nearest counts of the reduction's programme. False if memory runs out. */
bool counts_of_solution(const struct reduction *reduction, const struct solution *solution,
                        int64_t *counts);

/** Begins an experience from the prepared start, and from `given` if that is not NULL and presolve
 * has left it or one like it. False if memory runs out. */
bool begin_from_start(struct experience *experience, const struct prepared_model *prepared,
                      uint64_t effort, const struct solution *given);

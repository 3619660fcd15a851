/* The linear relaxation of a whole matrix, within a fixed amount of work. */
#pragma once

#include "methods/lp/lp.h"

struct relaxation {
    struct prices prices;
    int64_t bound;   /* on the value of the matrix's items; safe even if the solver failed */
    double *profits; /* at those prices */
    double *shares;  /* of each item, in the best fractional solution found */
    bool *taken;     /* a whole solution made from that one */
    int64_t value;   /* and its value */
};

/** Call relaxation_free either way. The brake, if it acts, costs quality. On a large matrix it
 * also leaves the profits unfinished, and may leave nothing taken. */
bool relaxation_solve(struct relaxation *relaxation, const struct matrix *matrix,
                      struct brake brake, struct error *error);
void relaxation_free(struct relaxation *relaxation);

/** Writes every item, the most doubtful first: those whose profit is nearest to 0 or has the wrong
 * sign for the whole solution. `scores` is scratch for as many. False if memory runs out. */
bool order_by_doubt(const struct relaxation *relaxation, const struct matrix *matrix,
                    uint32_t *order, double *scores);

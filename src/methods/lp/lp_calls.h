/* The calls to Clp that allocate, and so may throw, made safe for C. Only lp.c uses them. */
#pragma once

#include <Clp_C_Interface.h>
#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

/** A silent, unscaled model, from the arguments of Clp_loadProblem. NULL if Clp failed. */
Clp_Simplex *clp_open(int columns, int rows, const CoinBigIndex *starts, const int *indices,
                      const double *entries, const double *least, const double *most,
                      const double *costs, const double *row_least, const double *row_most);

/** Runs the dual simplex. If Clp fails, the model is lost and `*model` becomes NULL. */
bool clp_solve(Clp_Simplex **model);

#ifdef __cplusplus
}
#endif

/* A model that has thrown is leaked, not deleted: Clp frees some arrays before it allocates their
 * successors, so its destructor could free them twice. */
#include "methods/lp/lp_calls.h"

Clp_Simplex *clp_open(int columns, int rows, const CoinBigIndex *starts, const int *indices,
                      const double *entries, const double *least, const double *most,
                      const double *costs, const double *row_least, const double *row_most) {
    try {
        Clp_Simplex *model = Clp_newModel();
        Clp_setLogLevel(model, 0);
        Clp_scaling(model, 0);
        Clp_loadProblem(model, columns, rows, starts, indices, entries, least, most, costs,
                        row_least, row_most);
        return model;
    } catch (...) {
        return nullptr;
    }
}

bool clp_solve(Clp_Simplex **model) {
    try {
        Clp_dual(*model, 0);
        return true;
    } catch (...) {
        *model = nullptr;
        return false;
    }
}

/* Proofs for one constraint. docs/exact.md describes the method. */
#pragma once

#include "exact/proof.h"

enum { SINGLE_PROOF_REVISION = 1 };

/** Tests force each part on in turn; all give the same optimum. */
enum programmes {
    USE_CORE = 1, /* the expanding core */
    USE_TWO_LISTS = 2,
    USE_REDUCTIONS = 4, /* before either */
    USE_EAGERLY = 8,    /* bounds, threads and the GPU from the first step, however small */
    ALL_PROGRAMMES = USE_CORE | USE_TWO_LISTS | USE_REDUCTIONS,
};

/** Takes over `start`, a known solution or none. */
enum proof_end prove_single(const struct instance *instance, struct solution start,
                            unsigned programmes, const struct proof *proof);

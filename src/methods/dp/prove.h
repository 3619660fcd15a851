/* Proofs for one constraint. docs/exact.md describes the method. */
#pragma once

#include "methods/dp/device_list.h"
#include "methods/proof.h"
#include "presolve/instance.h"

/** Tests force each part on in turn; all give the same optimum. */
enum programmes {
    USE_CORE = 1, /* the expanding core */
    USE_TWO_LISTS = 2,
    USE_REDUCTIONS = 4, /* before either */
    USE_EAGERLY = 8,    /* bounds, threads and the GPU from the first step, however small */
    ALL_PROGRAMMES = USE_CORE | USE_TWO_LISTS | USE_REDUCTIONS,
};

/** Takes over `start`, a known solution or none. `gpu` serves any device that the proof is lent. */
enum proof_end prove_single(const struct instance *instance, struct solution start,
                            unsigned programmes, const struct device_lists *gpu,
                            const struct proof *proof);

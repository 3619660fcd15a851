/* A ledger on disk. docs/formats.md gives the layout, which later versions must go on reading. */
#pragma once

#include "master/ledger.h"

/** A plan's hash that matches every other, for a run that only reads the checkpoint's result. */
#define ANY_PLAN UINT64_MAX

/** What a checkpoint is tied to, beside its instance. */
struct run_identity {
    uint64_t method, seed, rcl, alpha;
    uint64_t revision, proof_revision;
    uint64_t plan_hash; /* of the first epoch, which rests on the linear solver's floating point */
};

/** The best iteration must have been replayed. */
bool checkpoint_save(const char *path, const struct ledger *ledger, struct run_identity identity,
                     struct error *error);

/** Fills a fresh ledger, if the file exists. `resumed` tells whether its iterations were kept too:
 * those of another revision are not. The file is never changed. */
bool checkpoint_load(const char *path, struct ledger *ledger, struct run_identity identity,
                     const struct warnings *warnings, bool *resumed, struct error *error);

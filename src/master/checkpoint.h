/* A ledger on disk. docs/formats.md gives the layout, which later versions must go on reading. */
#pragma once

#include "master/ledger.h"
#include "methods/table.h"
#include "presolve/knapsack.h"

/** What a checkpoint is tied to, beside its search's seed, settings and revision. */
struct run_identity {
    uint64_t hash; /* of the knapsack's instance if the search has one, and else of the model */
    uint32_t method, proof_revision;
    uint64_t plan_hash; /* of the first epoch, which rests on the linear solver's floating point */
};

/** The ledger's epochs must be the first. */
struct run_identity run_identity(uint32_t method, uint32_t proof_revision,
                                 const struct ledger *ledger);

/** The best iteration must have been replayed. */
bool checkpoint_save(const char *path, const struct ledger *ledger, struct run_identity identity,
                     struct error *error);

/** The form of the model that it was written for, or ANY_FORM if there is no sound checkpoint. */
enum form checkpoint_form(const char *path);

/** Fills a fresh ledger, if the file exists, and never changes the file. Of another revision, or
 * another length of list, it keeps the solutions and the bound but not the work. It leaves out the
 * epochs of a search that was stopped before it had any. */
bool checkpoint_load(const char *path, struct ledger *ledger, const struct knapsack *knapsack,
                     struct run_identity identity, const struct warnings *warnings,
                     struct error *error);

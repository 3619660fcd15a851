/* How the ranks of one node divide its cores or its GPUs. Every rank computes the same answer from
 * the same facts, which come in as numbers so that any machine can be tested. */
#pragma once

#include "core/error.h"

enum reach { OUT_OF_REACH, REACH_FAR, REACH_NEAR };

#define NO_UNIT UINT32_MAX

struct reach_table {
    uint32_t ranks, units;
    const uint8_t *reach; /* a row of enum reach for each rank */
};

/** Gives out every unit that some rank can reach, as evenly as their reach allows and in runs of
 * neighbours. Writes each unit's rank, or NO_UNIT, to `owners`. */
bool share_evenly(struct reach_table table, uint32_t *owners, struct error *error);

/** Gives as many ranks as possible one unit each, near ones first. Writes each rank's unit, or
 * NO_UNIT, to `units`. With `double_up` a rank that is left over joins its least used unit. */
bool share_one_each(struct reach_table table, bool double_up, uint32_t *units, struct error *error);

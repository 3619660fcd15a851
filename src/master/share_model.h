#pragma once

#include "comm/comm.h"
#include "core/model.h"

/** Collective. Gives the master's model to the other ranks, whose own starts as zeros. They call
 * model_free either way. */
bool share_model(struct model *model, struct comm *comm, struct error *error);

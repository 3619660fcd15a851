/* mochila has no continuous variables, but takes those that only look so. */
#pragma once

#include "io/mip/draft.h"
#include "io/written_model.h"

/** `whole` tells which variables are known to be so. It refuses any other by name, unless an
 * equation forces it to be whole or it only stands for a rule's range. The input's model has its
 * bounds already. */
bool settle_continuous(struct mip_draft *draft, struct written_model *written, bool *whole);

#pragma once

#include "io/mip/draft.h"

/** Makes the reading's input of the draft, whose variables must all be whole. */
bool draft_to_input(struct mip_draft *draft);

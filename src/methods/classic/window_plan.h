#pragma once

#include "methods/classic/plan.h"

/** Chooses the items of a window of `words` words, sets view->plan.window and fills `tables`, which
 * view->window points to. The list must be short, and there must be a break item. */
void window_build(struct classic_view *view, uint64_t *tables, uint32_t words);

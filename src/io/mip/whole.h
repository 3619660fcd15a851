#pragma once

#include "core/model.h"

/** Sets `whole` for each item that an equation forces to be whole once its other items are, and so
 * on along chains. An item that is whole and has equal bounds counts as a constant. It takes time
 * in proportion to the model. */
bool spread_wholeness(const struct model *model, bool *whole, struct error *error);

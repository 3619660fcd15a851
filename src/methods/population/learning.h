/* How elites change from one epoch to the next. */
#pragma once

#include "methods/method.h"

/** The first is for iterations of a millisecond or two, and the second for ten times that. */
extern const struct learning learning_from_short_trials, learning_from_long_trials;

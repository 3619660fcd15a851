/* How one solution differs from another, in words. */
#pragma once

#include "core/input.h"

enum { CHANGES_TEXT_SIZE = 2048 };

/** Such as: +2 x "rope", -1 x "tent", and 3 more. It names up to `most`, and is safe to print. */
const char *describe_changes(const struct input *input, const struct selection *changes,
                             uint32_t most, char text[CHANGES_TEXT_SIZE]);

/** The same for the step between two selections. */
const char *describe_step(const struct input *input, const struct selection *from,
                          const struct selection *to, uint32_t most, char text[CHANGES_TEXT_SIZE]);

#pragma once

#include "core/instance.h"

#include <stdio.h>

/** Writes one constraint in the plain layout, and several in OR-Library's. Write errors are left
 * on the stream. */
void instance_write(const struct instance *instance, FILE *file);

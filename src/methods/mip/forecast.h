/* A guess at the size of a tree. It uses the C library's exp, so it must steer nothing. */
#pragma once

#include "methods/tree/tree.h"

/** The nodes that a paused tree has still to visit, or INFINITY. A node whose bound is
 * `worthless` is just settled. O(log open nodes). */
double forecast_nodes(const struct branch_tree *tree, int64_t worthless);

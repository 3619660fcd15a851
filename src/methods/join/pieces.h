/* The join's back ends. A round's plan is a `struct join_plan`, its orders are the value to beat, a
 * piece is a query, and the findings are each a `struct valued_pair`. */
#pragma once

#include "methods/round.h"

C_LINKAGE const struct piece_backend join_on_cpu, join_on_gpu;

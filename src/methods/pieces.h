/* The code that runs each kind of a proof's pieces. */
#pragma once

#include "methods/round.h"

const struct piece_code *piece_code(enum piece_kind kind);

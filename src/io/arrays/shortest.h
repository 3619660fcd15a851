/* The shortest decimal that gives a finite number back, from the C++ library. */
#pragma once

#include "core/portable.h"

enum { SHORTEST_TEXT_SIZE = 32 };

/** Both return the text's length. */
C_LINKAGE size_t shortest_of_double(double number, char text[SHORTEST_TEXT_SIZE]);
C_LINKAGE size_t shortest_of_float(float number, char text[SHORTEST_TEXT_SIZE]);

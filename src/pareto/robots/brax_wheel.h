/* The robots' model files are Brax's, and are read straight from its wheel. */
#pragma once

#include "core/error.h"

/** Fills `text` with one of them. Without the wheel, the error has the command that gets it. */
bool read_brax_model(const char *file, char *text, size_t room, struct error *error);

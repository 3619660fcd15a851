/* The manual page and the completions, written at build time from the tables of options. */
#pragma once

#include "cli/options.h"

void write_man_page(FILE *file, const void *unused);
void write_completion(FILE *file, const void *unused);

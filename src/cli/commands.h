/* What the commands share. */
#pragma once

#include "api/settings.h"
#include "cli/options.h"

/** Prints "mochila: KIND: message" on standard error, made safe for a terminal. */
void print_notice(const char *kind, const char *message);

/** Prints warnings, or with --quiet drops them. */
struct warnings warnings_for(const struct arguments *arguments);

/** Flushes standard output, and fails if any of it was lost. */
bool finish_output(struct error *error);

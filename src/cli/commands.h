/* What the commands share. */
#pragma once

#include "cli/display.h"
#include "cli/options.h"

/** Prints warnings, or with --quiet drops them. */
struct warnings warnings_for(const struct arguments *arguments);

/** Gives the library the shared options, with warnings as above and signals that cancel. It starts
 * their clock, and refuses those that clash. */
bool pass_options(const struct arguments *arguments, mochila_options *options, struct error *error);

/** The same for new options, which the caller frees either way. */
bool library_options(const struct arguments *arguments, mochila_options **options,
                     struct error *error);

/** Flushes standard output, and fails if any of it was lost. */
bool finish_output(struct error *error);

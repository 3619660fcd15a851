/* What the commands share. */
#pragma once

#include "api/handles.h"
#include "cli/options.h"

/** Prints "mochila: KIND: message" on standard error, made safe for a terminal. */
void print_notice(const char *kind, const char *message);

/** Prints warnings, or with --quiet drops them. */
struct warnings warnings_for(const struct arguments *arguments);

/** True after a call of the library that worked; otherwise it takes over the failure. */
bool library_ok(const mochila_error *failure, struct error *error);

/** The library's share of the options, with warnings as above. The caller frees them either way. */
bool library_options(const struct arguments *arguments, mochila_options **options,
                     struct error *error);

bool read_instance(const char *path, const mochila_options *options, mochila_instance **instance,
                   struct error *error);

/** Flushes standard output, and fails if any of it was lost. */
bool finish_output(struct error *error);

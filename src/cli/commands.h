/* The commands, one file each, and what they share. */
#pragma once

#include "cli/options.h"
#include "comm/comm.h"
#include "io/read.h"
#include "worker/station.h"

/* These two are collective. */
bool run_solve(const struct arguments *arguments, struct comm *comm, struct error *error);
bool run_info(const struct arguments *arguments, struct comm *comm, struct error *error);
/* These run on the master alone. */
bool run_verify(const struct arguments *arguments, struct error *error);
bool run_generate(const struct arguments *arguments, struct error *error);

/** Prints "mochila: KIND: message" on standard error, made safe for a terminal. */
void print_notice(const char *kind, const char *message);

/** Prints warnings, or with --quiet drops them. */
struct warnings warnings_for(const struct arguments *arguments);

struct input_options input_options_from(const struct arguments *arguments);

bool hardware_options_from(const struct arguments *arguments, struct hardware_options *options,
                           struct error *error);

/** Flushes standard output, and fails if any of it was lost. */
bool finish_output(struct error *error);

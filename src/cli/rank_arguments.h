/* The ranks of a job do one piece of work: the one on the master's command line. */
#pragma once

#include "cli/options.h"

/** Collective. Refuses a rank that was given other work. Otherwise every rank takes the master's
 * arguments, and keeps of its own the options about its hardware. */
bool agree_on_arguments(struct comm *comm, struct arguments *arguments, struct error *error);

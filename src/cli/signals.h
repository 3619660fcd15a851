/* SIGINT, SIGTERM and SIGUSR1. Until there is a run to save, each ends the process with a message
 * and status 1. From then on they end the run, which gives its result. */
#pragma once

#include "comm/comm.h"
#include "mochila/mochila.h"

/** The first stage. Processes that are `launched` end together, in run_on_master; one that does not
 * get there within a second ends alone. */
void exit_on_signals(bool launched);

/** For the message: the process begins or ends reading input. Such pairs may nest. */
void note_reading(bool reading);

typedef bool master_work(void *context, struct error *error);

/** Collective. Does `work` on the master, and gives all ranks its outcome. After a signal to any
 * rank all of them exit, however long the work would block. */
bool run_on_master(struct comm *comm, master_work *work, void *context, struct error *error);

/** The same, for work that reads the input. */
bool read_on_master(struct comm *comm, master_work *work, void *context, struct error *error);

/** For work that has nothing to save, and may yet finish after a batch system's SIGUSR1. */
void ignore_warning_signal(void);

/** The second stage. */
void catch_stop_signals(void);

/** By any of them, or with `to_end` by SIGTERM, after which a kill is near. */
bool was_signalled(bool to_end);

/** What the signals set. */
mochila_canceller *signal_canceller(void);

/** Has the process exit with that status if it is still there after so long. */
void exit_within(unsigned seconds, int status);

#pragma once

#include "master/request.h"

/** SIGUSR1, a batch system's warning, must not kill a job that is still starting. */
void catch_warning_signal(void);

/** SIGINT and SIGTERM too. Until there is a run to save, they end the process as usual. */
void catch_stop_signals(void);

const struct interruption *caught_signals(void);

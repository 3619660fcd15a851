#pragma once

#include "core/portable.h"

#include <pthread.h>

/** Starts a thread that takes no signals, so that they reach the thread that handles them. */
bool start_thread(pthread_t *thread, void *(*run)(void *), void *argument);

/** Its timed waits are on clock_seconds. */
void open_timed_condition(pthread_cond_t *condition);

/* Lets other threads cut short the main thread's sleep. */
#pragma once

#include "core/thread.h"

struct doorbell {
    pthread_mutex_t lock;
    pthread_cond_t ringing;
    bool rung;
};

void doorbell_open(struct doorbell *bell);
void doorbell_ring(struct doorbell *bell);
/** Sleeps for `seconds`, or until a ring; one since the last wait counts. */
void doorbell_wait(struct doorbell *bell, double seconds);
void doorbell_close(struct doorbell *bell);

#include "core/doorbell.h"

#include "core/clock.h"

void doorbell_open(struct doorbell *bell) {
    open_timed_condition(&bell->ringing);
    pthread_mutex_init(&bell->lock, NULL);
    bell->rung = false;
}

void doorbell_ring(struct doorbell *bell) {
    pthread_mutex_lock(&bell->lock);
    bell->rung = true;
    pthread_cond_signal(&bell->ringing);
    pthread_mutex_unlock(&bell->lock);
}

void doorbell_wait(struct doorbell *bell, double seconds) {
    struct timespec deadline = to_timespec(clock_seconds() + seconds);
    pthread_mutex_lock(&bell->lock);
    while (!bell->rung && pthread_cond_timedwait(&bell->ringing, &bell->lock, &deadline) == 0)
        continue;
    bell->rung = false;
    pthread_mutex_unlock(&bell->lock);
}

void doorbell_close(struct doorbell *bell) {
    pthread_cond_destroy(&bell->ringing);
    pthread_mutex_destroy(&bell->lock);
}

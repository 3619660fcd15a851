#include "cli/signals.h"

#include <signal.h>

static struct interruption interruption;

static void note_signal(int number) {
    if (number == SIGTERM)
        atomic_store(&interruption.urgent, true);
    atomic_store(&interruption.requested, true);
}

static void catch_signal(int number, int flags) {
    struct sigaction action = {.sa_handler = note_signal, .sa_flags = SA_RESTART | flags};
    sigaction(number, &action, NULL);
}

void catch_warning_signal(void) {
    catch_signal(SIGUSR1, 0);
    signal(SIGXFSZ, SIG_IGN); /* a file past its quota is then an error like any other */
}

/* A second Ctrl-C ends the process. The others can come twice from a launcher that means once. */
void catch_stop_signals(void) {
    catch_signal(SIGTERM, 0);
    catch_signal(SIGINT, (int)SA_RESETHAND);
}

const struct interruption *caught_signals(void) {
    return &interruption;
}

/* The one loop in which ranks exchange messages. It passes a halt to every rank, gives up on ranks
 * that stay silent after a signal, and ends so that no message is left under way.
 *
 * A rank's peers are the master, or for the master all other ranks. Each says goodbye once, and
 * after that sends its peers nothing. */
#pragma once

#include "comm/comm.h"
#include "core/brake.h"
#include "core/doorbell.h"

/** Set from any thread or signal handler, on any rank, to end the run early. */
struct mochila_canceller {
    atomic_bool requested;
    atomic_bool urgent; /* too: the process is about to be killed, and other ranks may be dead */
};

/** It only rises. */
enum halt_level { NOT_HALTED, HALT_FOR_FAILURE, HALT_FOR_SIGNAL, HALT_BEFORE_KILL };

/** Lower tags are the pump's own. */
enum { FIRST_FREE_TAG = 3 };

struct pump {
    struct comm *comm;
    const struct mochila_canceller *canceller; /* or NULL */
    bool may_abandon;
    /* Its user sets these two. The handler takes over each message. */
    void (*handle)(void *context, struct message *message);
    void *context;

    enum halt_level halt;
    atomic_bool halted;   /* the same, for other threads */
    struct error failure; /* on the master: the first that a rank has halted for */
    uint32_t goodbyes;    /* heard */
    bool said_goodbye;
    struct doorbell bell; /* other threads ring it to end a wait */
    pthread_t owner;
    double patience, patient_until, last_heard, last_news, next_attention, next_reminder;
};

/** With `may_abandon`, which is only for a process that is about to end, a wait can give up. */
void pump_open(struct pump *pump, struct comm *comm, const struct mochila_canceller *canceller,
               bool may_abandon);
void pump_close(struct pump *pump);

/** Passes on this rank's signals and handles what has arrived. True if anything had. */
bool pump_poll(struct pump *pump);

/** Sleeps until it is time to poll again: not at all after `news`, and otherwise the longer the
 * quieter it has been, within those seconds. False if it has abandoned the other ranks. */
bool pump_wait(struct pump *pump, bool news, double shortest, double longest);

/** Halts every rank, as a signal would. */
void pump_cancel(struct pump *pump);

/** Halts every rank. Only the master hears the reason. */
void pump_fail(struct pump *pump, const struct error *error);

/** From now on, the pump abandons peers that it has not heard for so long. */
void pump_limit_patience(struct pump *pump, double seconds);

/** Asks the peers to outwait the silence of a write, even after a signal. */
void pump_announce_writing(struct pump *pump);

/** Acts on a halt of any rank. On the pump's own thread, looking at it also polls now and then. */
struct brake pump_brake(struct pump *pump, double deadline);

void pump_say_goodbye(struct pump *pump);
bool pump_heard_goodbyes(const struct pump *pump);

/** Handles messages until the goodbyes are in, or `*early` is true. `early` may be NULL. */
void pump_await_goodbyes(struct pump *pump, const bool *early);

/** Says goodbye, if that is still due, and awaits the peers'. */
void pump_finish(struct pump *pump);

/* The one loop in which ranks exchange messages. It passes a halt to every rank, and ends so that
 * no message is left under way.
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

/** The pump's own tags. */
enum { TAG_HALT = FIRST_ORDINARY_TAG, TAG_GOODBYE, TAG_WRITING, TAG_ROLL_CALL, FIRST_FREE_TAG };

struct pump {
    struct comm *comm;
    const struct mochila_canceller *canceller; /* or NULL */
    /* Its user sets these three. The handler takes over each message. */
    void (*handle)(void *context, struct message *message);
    void *context;
    bool awaits_result; /* from the peers, so that a kill must not wait for their goodbyes */

    enum halt_level halt;
    atomic_bool halted;   /* the same, for other threads */
    struct error failure; /* on the master: the first that a rank has halted for */
    bool *goodbyes;       /* that were heard, by rank; the others have only the master's */
    bool *answers;        /* to the roll call, likewise */
    uint32_t first_awaited;
    bool said_goodbye;
    struct doorbell bell; /* other threads ring it to end a wait */
    pthread_t owner;
    double last_news, last_heard, next_attention;
};

void pump_open(struct pump *pump, struct comm *comm, const struct mochila_canceller *canceller);
void pump_close(struct pump *pump);

/** Passes on this rank's signals and handles what has arrived. True if anything had. */
bool pump_poll(struct pump *pump);

/** Sleeps until it is time to poll again: not at all after `news`, and otherwise the longer the
 * quieter it has been, within those seconds. False if this rank is cut off. */
bool pump_wait(struct pump *pump, bool news, double shortest, double longest);

/** Halts every rank, as a signal would. */
void pump_cancel(struct pump *pump);

/** Halts every rank. Only the master hears the reason. */
void pump_fail(struct pump *pump, const struct error *error);

/** Asks the peers to outwait a write or a callback, however long that keeps the master silent. */
void pump_announce_writing(struct pump *pump);

/** Acts on a halt of any rank. On the pump's own thread, looking at it also polls now and then. */
struct brake pump_brake(struct pump *pump, double deadline);

void pump_say_goodbye(struct pump *pump);

/** Of all peers but the lost ones. */
bool pump_heard_goodbyes(struct pump *pump);

/** On the master: asks every rank to answer, once in a run, so that it knows who is left. */
void pump_call_roll(struct pump *pump);

/** On the master: whether all ranks that are present are `heard`, which is one of its arrays. */
bool pump_heard_all_present(const struct pump *pump, const bool *heard);

/** On the master: loses the ranks that have not said goodbye, once they are overdue, or no peer has
 * said anything for `patience` seconds. */
void pump_give_up(struct pump *pump, double patience);

/** Handles messages until the goodbyes are in, or `*early` is true. `early` may be NULL. */
void pump_await_goodbyes(struct pump *pump, const bool *early);

/** Says goodbye, if that is still due, and awaits the peers'. */
void pump_finish(struct pump *pump);

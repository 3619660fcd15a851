#include "comm/pump.h"

#include <stdlib.h>

enum { TAG_HALT, TAG_GOODBYE, TAG_WRITING };

/* After a signal, a silence this long means that the peers are dead. A master that is only slow to
 * finish repeats the halt, to show that it lives. */
static const double SIGNAL_PATIENCE = 6, REMINDER_SECONDS = 1;

/* A shared file system can stall for long, and a rank that left would take the writer with it. */
static const double WRITING_SECONDS = 120;

/* A rank that awaits a message looks this often, which costs about a hundredth of a core. */
static const double LONGEST_PAUSE = 0.001, ATTENTION_SECONDS = 0.01;

/* A flood of messages must not keep a rank from its clock and its own threads. */
enum { MESSAGES_PER_POLL = 64 };

struct halt {
    enum halt_level level;
    struct error failure; /* left off the message unless that is the level */
};

void pump_open(struct pump *pump, struct comm *comm, const struct mochila_canceller *canceller,
               bool may_abandon) {
    *pump = (struct pump){.comm = comm,
                          .canceller = canceller,
                          .may_abandon = may_abandon,
                          .owner = pthread_self(),
                          .patience = INFINITY,
                          .last_news = clock_seconds()};
    doorbell_open(&pump->bell);
}

void pump_close(struct pump *pump) {
    doorbell_close(&pump->bell);
}

static void tell_peers(struct pump *pump, int tag, const void *body, size_t size) {
    struct comm *comm = pump->comm;
    if (pump->said_goodbye || !comm->transport)
        return;
    if (comm->rank != MASTER)
        comm_send(comm, MASTER, tag, body, size);
    for (uint32_t rank = 1; comm->rank == MASTER && rank < comm->size; rank++)
        comm_send(comm, rank, tag, body, size);
}

void pump_limit_patience(struct pump *pump, double seconds) {
    if (seconds < pump->patience) {
        pump->patience = seconds;
        pump->last_heard = clock_seconds();
    }
}

void pump_announce_writing(struct pump *pump) {
    tell_peers(pump, TAG_WRITING, NULL, 0);
}

static void repeat_halt(struct pump *pump) {
    tell_peers(pump, TAG_HALT, &pump->halt, sizeof pump->halt);
    pump->next_reminder = clock_seconds() + REMINDER_SECONDS;
}

/* False if it says nothing new. */
static bool raise_halt(struct pump *pump, enum halt_level level) {
    if (level <= pump->halt)
        return false;
    pump->halt = level;
    atomic_store(&pump->halted, true);
    if (level >= HALT_FOR_SIGNAL)
        pump_limit_patience(pump, SIGNAL_PATIENCE);
    return true;
}

static void hear_halt(struct pump *pump, const struct halt *halt) {
    bool master = pump->comm->rank == MASTER;
    if (master && halt->level == HALT_FOR_FAILURE && pump->failure.kind == ERROR_NONE)
        pump->failure = halt->failure;
    if (raise_halt(pump, halt->level) && master)
        repeat_halt(pump);
}

void pump_cancel(struct pump *pump) {
    if (raise_halt(pump, HALT_FOR_SIGNAL))
        repeat_halt(pump);
}

void pump_fail(struct pump *pump, const struct error *error) {
    struct halt halt = {HALT_FOR_FAILURE, *error};
    comm_name_rank(pump->comm, &halt.failure);
    if (pump->comm->rank != MASTER)
        tell_peers(pump, TAG_HALT, &halt, sizeof halt);
    hear_halt(pump, &halt);
}

static enum halt_level own_signal(const struct pump *pump) {
    if (!pump->canceller || !atomic_load(&pump->canceller->requested))
        return NOT_HALTED;
    return atomic_load(&pump->canceller->urgent) ? HALT_BEFORE_KILL : HALT_FOR_SIGNAL;
}

bool pump_poll(struct pump *pump) {
    bool reminds = pump->comm->rank == MASTER && pump->halt >= HALT_FOR_SIGNAL;
    if (raise_halt(pump, own_signal(pump)) || (reminds && clock_seconds() >= pump->next_reminder))
        repeat_halt(pump);
    int count = 0;
    for (struct message *message;
         count < MESSAGES_PER_POLL && (message = comm_receive(pump->comm)) != NULL; count++) {
        if (message->from != pump->comm->rank)
            pump->last_heard = clock_seconds();
        if (message->tag >= FIRST_FREE_TAG) {
            pump->handle(pump->context, message);
            continue;
        }
        if (message->tag == TAG_HALT)
            hear_halt(pump, (const void *)message->body);
        else if (message->tag == TAG_WRITING)
            pump->patient_until = clock_seconds() + WRITING_SECONDS;
        else
            pump->goodbyes++;
        free(message);
    }
    return count > 0;
}

bool pump_wait(struct pump *pump, bool news, double shortest, double longest) {
    struct comm *comm = pump->comm;
    double now = clock_seconds();
    bool awaits_peers = !pump_heard_goodbyes(pump);
    if (awaits_peers && pump->may_abandon &&
        now >= fmax(pump->last_heard + pump->patience, pump->patient_until))
        comm_abandon(comm);
    if (awaits_peers && !comm->transport)
        return false;
    if (news || comm_has_own_messages(comm))
        pump->last_news = now;
    else
        doorbell_wait(&pump->bell, fmax(polling_pause(now - pump->last_news, longest), shortest));
    return true;
}

static void attend(void *context) {
    struct pump *pump = context;
    if (own_signal(pump))
        atomic_store(&pump->halted, true);
    if (pthread_equal(pthread_self(), pump->owner) && clock_seconds() >= pump->next_attention) {
        pump->next_attention = clock_seconds() + ATTENTION_SECONDS;
        pump_poll(pump);
    }
}

struct brake pump_brake(struct pump *pump, double deadline) {
    return (struct brake){deadline, &pump->halted, attend, pump};
}

void pump_say_goodbye(struct pump *pump) {
    tell_peers(pump, TAG_GOODBYE, NULL, 0);
    pump->said_goodbye = true;
}

bool pump_heard_goodbyes(const struct pump *pump) {
    return pump->goodbyes == (pump->comm->rank == MASTER ? pump->comm->size - 1 : 1);
}

void pump_await_goodbyes(struct pump *pump, const bool *early) {
    bool news;
    do
        news = pump_poll(pump);
    while (!pump_heard_goodbyes(pump) && !(early && *early) &&
           pump_wait(pump, news, 0, LONGEST_PAUSE));
}

void pump_finish(struct pump *pump) {
    pump_say_goodbye(pump);
    pump_await_goodbyes(pump, NULL);
}

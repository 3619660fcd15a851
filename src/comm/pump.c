#include "comm/pump.h"

#include <stdlib.h>

/* A launcher allows about a second between its warning and the kill. */
static const double PATIENCE_BEFORE_KILL = 0.3;

/* A rank that awaits a message looks this often, which costs about a hundredth of a core. */
static const double LONGEST_PAUSE = 0.001, ATTENTION_SECONDS = 0.01;

/* A flood of messages must not keep a rank from its clock and its own threads. */
enum { MESSAGES_PER_POLL = 64 };

struct halt {
    enum halt_level level;
    struct error failure; /* left off the message unless that is the level */
};

static bool leads(const struct pump *pump) {
    return pump->comm->rank == MASTER;
}

void pump_open(struct pump *pump, struct comm *comm, const struct mochila_canceller *canceller) {
    size_t peers = comm->rank == MASTER ? comm->size : 1;
    *pump = (struct pump){.comm = comm,
                          .canceller = canceller,
                          .goodbyes = or_abort(calloc(peers, sizeof(bool))),
                          .answers = or_abort(calloc(peers, sizeof(bool))),
                          .first_awaited = 1,
                          .owner = pthread_self(),
                          .last_news = clock_seconds()};
    doorbell_open(&pump->bell);
}

void pump_close(struct pump *pump) {
    doorbell_close(&pump->bell);
    free(pump->goodbyes);
    free(pump->answers);
}

static void tell_peers(struct pump *pump, int tag, const void *body, size_t size) {
    struct comm *comm = pump->comm;
    if (pump->said_goodbye)
        return;
    if (comm->rank != MASTER)
        comm_send(comm, MASTER, tag, body, size);
    for (uint32_t rank = 1; comm->rank == MASTER && rank < comm->size; rank++)
        comm_send(comm, rank, tag, body, size);
}

void pump_announce_writing(struct pump *pump) {
    tell_peers(pump, TAG_WRITING, NULL, 0);
}

void pump_call_roll(struct pump *pump) {
    tell_peers(pump, TAG_ROLL_CALL, NULL, 0);
}

static void spread_halt(struct pump *pump) {
    tell_peers(pump, TAG_HALT, &pump->halt, sizeof pump->halt);
}

/* False if it says nothing new. */
static bool raise_halt(struct pump *pump, enum halt_level level) {
    if (level <= pump->halt)
        return false;
    pump->halt = level;
    pump->last_heard = clock_seconds();
    atomic_store(&pump->halted, true);
    return true;
}

static void hear_halt(struct pump *pump, const struct halt *halt) {
    bool master = leads(pump);
    if (master && halt->level == HALT_FOR_FAILURE && pump->failure.kind == ERROR_NONE)
        pump->failure = halt->failure;
    if (raise_halt(pump, halt->level) && master)
        spread_halt(pump);
}

void pump_cancel(struct pump *pump) {
    if (raise_halt(pump, HALT_FOR_SIGNAL))
        spread_halt(pump);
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
    if (raise_halt(pump, own_signal(pump)))
        spread_halt(pump);
    if (comm_is_cut_off(pump->comm))
        raise_halt(pump, HALT_FOR_FAILURE);
    int count = 0;
    for (struct message *message;
         count < MESSAGES_PER_POLL && (message = comm_receive(pump->comm)) != NULL; count++) {
        pump->last_heard = clock_seconds();
        if (message->tag >= FIRST_FREE_TAG) {
            pump->handle(pump->context, message);
            continue;
        }
        if (message->tag == TAG_HALT)
            hear_halt(pump, (const void *)message->body);
        else if (message->tag == TAG_WRITING)
            comm_allow_silence(pump->comm, INFINITY);
        else if (message->tag == TAG_ROLL_CALL && leads(pump))
            pump->answers[message->from] = true;
        else if (message->tag == TAG_ROLL_CALL)
            pump_call_roll(pump);
        else
            pump->goodbyes[message->from] = true;
        free(message);
    }
    return count > 0;
}

bool pump_wait(struct pump *pump, bool news, double shortest, double longest) {
    struct comm *comm = pump->comm;
    double now = clock_seconds();
    if (comm_is_cut_off(comm))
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
    pump->last_heard = clock_seconds();
}

bool pump_heard_goodbyes(struct pump *pump) {
    const struct comm *comm = pump->comm;
    uint32_t *rank = &pump->first_awaited;
    if (!leads(pump))
        return pump->goodbyes[MASTER];
    while (*rank < comm->size && (pump->goodbyes[*rank] || comm_presence(comm, *rank) == LOST))
        ++*rank;
    return *rank == comm->size;
}

bool pump_heard_all_present(const struct pump *pump, const bool *heard) {
    for (uint32_t rank = pump->first_awaited; rank < pump->comm->size; rank++)
        if (!heard[rank] && comm_presence(pump->comm, rank) == PRESENT)
            return false;
    return true;
}

void pump_give_up(struct pump *pump, double patience) {
    if (pump->awaits_result && pump->halt == HALT_BEFORE_KILL)
        patience = PATIENCE_BEFORE_KILL;
    comm_give_up(pump->comm, pump->goodbyes, clock_seconds() - pump->last_heard >= patience);
}

void pump_await_goodbyes(struct pump *pump, const bool *early) {
    bool news;
    do {
        news = pump_poll(pump);
        if (leads(pump) && !news)
            pump_give_up(pump, INFINITY);
    } while (!pump_heard_goodbyes(pump) && !(early && *early) &&
             pump_wait(pump, news, 0, LONGEST_PAUSE));
}

void pump_finish(struct pump *pump) {
    pump_say_goodbye(pump);
    pump_await_goodbyes(pump, NULL);
}

#include "comm/network.h"

#include "core/clock.h"
#include "core/doorbell.h"

#include <math.h>
#include <sched.h>

/* In a large job the beats come more slowly, so that they never keep the master busy. */
static const double SHORTEST_BEAT = 0.5, MOST_BEATS_PER_SECOND = 10000;

/* A rank is silent after so many beats. One that others must wait for is lost soon after that. */
static const double SILENT_BEATS = 4, SECONDS_UNTIL_LOST = 3;

/* The job cannot go on without the master, so that is given much longer. */
static const double MASTER_BEAT = 5, MASTER_PATIENCE = 40;

static const double SWEEP_SECONDS = 0.1, LONGEST_PAUSE = 2e-3;

/* A long message moves only while both ends look, so no wait sleeps for so long after a slice. */
static const double RELAY_SECONDS = 0.05;

struct peer {
    double heard; /* on the clock `listened` */
    double told;
    bool has_spoken; /* since it was last told anything */
    bool was_mentioned;
};

/* The messages of collective calls. Those that came too early for `call` wait in `parked`. */
struct call_queue {
    struct message_queue arrived, parked;
    uint64_t call;
};

struct network {
    const struct transport *transport;
    void *link;
    struct roster roster;
    double beat;
    pthread_t thread;
    struct doorbell bell;
    bool has_thread;

    _Atomic uint8_t *presences;
    _Atomic uint64_t changes;
    _Atomic double relays_until;
    atomic_bool has_lost, lacks_master, rests_thread, is_closing;

    pthread_mutex_t lock; /* over the link, and all that follows */
    struct peer *peers;   /* the master has one for each rank, and the others one for the master */
    /* Seconds of listening. A rank that was itself suspended must not blame the others. */
    double listened, last_look, next_sweep, allowed_silence;
    struct message_queue ordinary, partings;
    struct call_queue calls, node_calls;
};

struct presence_notice {
    uint32_t rank, presence;
};

static bool leads(const struct network *network) {
    return network->roster.rank == MASTER;
}

static uint32_t peer_count(const struct network *network) {
    return leads(network) ? network->roster.size : 1;
}

static void transmit(struct network *network, uint32_t to, struct message *message) {
    if (to < peer_count(network)) {
        network->peers[to].told = clock_seconds();
        network->peers[to].has_spoken = false;
    }
    network->transport->send(network->link, to, message);
}

static void tell(struct network *network, uint32_t to, int tag, const void *body, size_t size) {
    transmit(network, to, message_of(network->roster.rank, tag, body, size, NULL, 0));
}

static void note_presence(struct network *network, struct presence_notice notice) {
    network->presences[notice.rank] = (uint8_t)notice.presence;
    network->has_lost |= notice.presence == LOST;
    network->changes++;
}

/* The ranks of its node may be waiting for it. All hear of the first loss. */
static void set_presence(struct network *network, uint32_t rank, enum presence presence) {
    const uint32_t *nodes = network->roster.nodes;
    struct presence_notice notice = {rank, presence};
    bool concerns_all = presence == LOST && !network->has_lost;
    for (uint32_t other = 1; other < network->roster.size; other++)
        if ((concerns_all || nodes[other] == nodes[rank]) && network->presences[other] != LOST)
            tell(network, other, TAG_PRESENCE, &notice, sizeof notice);
    note_presence(network, notice);
}

/* Each half of the ranks gets it from its first, and each half of the rest from that one. It goes
 * on at once, as this rank may no longer be in the call when a slice comes a second time. */
static void pass_on(struct network *network, struct message *message) {
    const struct relay_head *head = body_of(message);
    const uint32_t *ranks = (const uint32_t *)(head + 1) + divide_up(head->size, sizeof *ranks);
    const uint32_t *end = (const uint32_t *)body_of(message) + message->size / sizeof *ranks;
    for (uint32_t at = MASTER; at != network->roster.rank; at = *ranks++) {
        const uint32_t *middle = ranks + (end - ranks + 1) / 2;
        bool is_in_second = middle < end && *middle <= network->roster.rank;
        *(is_in_second ? &ranks : &end) = middle;
    }
    const uint32_t *children[] = {ranks, ranks + (end - ranks + 1) / 2};
    for (size_t i = 0; i < COUNT_OF(children) && children[i] < end; i++) {
        message->sharers++;
        transmit(network, *children[i], message);
    }
    network->relays_until = clock_seconds() + RELAY_SECONDS;
}

/* NULL for a message that needs no more attention. */
static struct message_queue *sort_message(struct network *network, struct message *message) {
    uint32_t from = message->from;
    if (from < peer_count(network)) {
        network->peers[from].heard = network->listened;
        network->peers[from].has_spoken = true;
    }
    if (leads(network) && network->presences[from] == SILENT)
        set_presence(network, from, PRESENT);
    if (message->tag == TAG_HEARTBEAT || network->presences[from] == LOST)
        return NULL;
    if (message->tag == TAG_PRESENCE) {
        note_presence(network, *(const struct presence_notice *)body_of(message));
        return NULL;
    }
    if (message->tag == TAG_RELAY)
        pass_on(network, message);
    return message->tag < TAG_RELAY         ? &network->partings
           : message->tag < TAG_NODE_SHARE  ? &network->calls.arrived
           : message->tag == TAG_NODE_SHARE ? &network->node_calls.arrived
                                            : &network->ordinary;
}

static double silence_of(const struct network *network, uint32_t rank) {
    return network->listened - network->peers[rank].heard - network->allowed_silence;
}

/* Both sides stop beating for one that does not answer, or MPI's buffers would fill up. */
static void sweep(struct network *network, double now) {
    const struct peer *peers = network->peers;
    for (uint32_t rank = 1; rank < peer_count(network); rank++) {
        if (network->presences[rank] == PRESENT &&
            silence_of(network, rank) > SILENT_BEATS * network->beat)
            set_presence(network, rank, SILENT);
        if (peers[rank].has_spoken && now - peers[rank].told >= MASTER_BEAT)
            tell(network, rank, TAG_HEARTBEAT, NULL, 0);
    }
    if (leads(network))
        return;
    network->lacks_master |= silence_of(network, MASTER) > MASTER_PATIENCE;
    if (now - peers[MASTER].told >= network->beat &&
        network->listened - peers[MASTER].heard < 3 * MASTER_BEAT)
        tell(network, MASTER, TAG_HEARTBEAT, NULL, 0);
}

static void listen_to_all(struct network *network) {
    double now = clock_seconds();
    network->listened += fmin(now - network->last_look, network->beat);
    network->last_look = now;
    for (struct message *message; (message = network->transport->receive(network->link));) {
        struct message_queue *queue = sort_message(network, message);
        if (!queue) {
            free(message);
            continue;
        }
        queue_push(queue, message);
        if (message->tag == TAG_RELAY) /* so that the next slice can have its memory */
            break;
    }
    if (now >= network->next_sweep) {
        network->next_sweep = now + SWEEP_SECONDS;
        sweep(network, now);
    }
}

void network_listen(struct network *network) {
    pthread_mutex_lock(&network->lock);
    listen_to_all(network);
    pthread_mutex_unlock(&network->lock);
}

static void *keep_beating(void *argument) {
    struct network *network = argument;
    while (doorbell_wait(&network->bell, network->beat / 2), !network->is_closing)
        if (!network->rests_thread)
            network_listen(network);
    return NULL;
}

struct network *network_open(const struct transport *transport, void *link, struct roster roster) {
    struct network *network = or_abort(malloc(sizeof *network));
    *network = (struct network){transport,
                                link,
                                roster,
                                fmax(SHORTEST_BEAT, roster.size / MOST_BEATS_PER_SECOND),
                                .presences = or_abort(calloc(roster.size, 1)),
                                .last_look = clock_seconds(),
                                .allowed_silence = roster.allows_thread ? 0 : INFINITY};
    network->peers = or_abort(calloc(peer_count(network), sizeof *network->peers));
    for (uint32_t rank = 0; rank < peer_count(network); rank++)
        network->peers[rank].told = network->last_look;
    pthread_mutex_init(&network->lock, NULL);
    doorbell_open(&network->bell);
    network->has_thread = roster.allows_thread && roster.size > 1 &&
                          start_thread(&network->thread, keep_beating, network);
    return network;
}

static struct message *receive_from(struct network *network, struct message_queue *queue) {
    pthread_mutex_lock(&network->lock);
    if (!queue->first)
        listen_to_all(network);
    struct message *message = queue_pop(queue);
    pthread_mutex_unlock(&network->lock);
    return message;
}

struct message *network_receive(struct network *network) {
    return receive_from(network, &network->ordinary);
}

static void unpark(struct network *network, struct call_queue *queue, uint64_t call) {
    pthread_mutex_lock(&network->lock);
    while (queue->arrived.first)
        queue_push(&queue->parked, queue_pop(&queue->arrived));
    *queue = (struct call_queue){queue->parked, .call = call};
    pthread_mutex_unlock(&network->lock);
}

struct message *network_receive_part(struct network *network, uint64_t call, bool within_node) {
    struct call_queue *queue = within_node ? &network->node_calls : &network->calls;
    if (network_is_cut_off(network, NULL)) /* its calls no longer match the others' */
        return NULL;
    if (queue->call != call)
        unpark(network, queue, call);
    for (struct message *message; (message = receive_from(network, &queue->arrived));) {
        uint64_t its_call = *(const uint64_t *)body_of(message);
        if (its_call == call)
            return message;
        if (its_call < call && its_call >> 32 == call >> 32)
            message_release(message);
        else
            queue_push(&queue->parked, message);
    }
    return NULL;
}

void network_send(struct network *network, uint32_t to, struct message *message) {
    pthread_mutex_lock(&network->lock);
    if (network->presences[to] == LOST || network_is_cut_off(network, NULL))
        free(message);
    else
        transmit(network, to, message);
    pthread_mutex_unlock(&network->lock);
}

void network_relay(struct network *network, struct relay_head head, const void *slice,
                   const uint32_t *ranks, uint32_t count) {
    size_t padding = -head.size % sizeof *ranks, listed = count * sizeof *ranks;
    struct message *message =
        message_create(MASTER, TAG_RELAY, sizeof head + head.size + padding + listed);
    char *end = mempcpy(mempcpy(message->body, &head, sizeof head), slice, head.size);
    memcpy((char *)memset(end, 0, padding) + padding, ranks, listed);
    pthread_mutex_lock(&network->lock);
    pass_on(network, message);
    pthread_mutex_unlock(&network->lock);
    message_release(message);
}

void network_reduce(struct network *network, struct numbered_best mine) {
    pthread_mutex_lock(&network->lock);
    network->transport->reduce(network->link, message_of(network->roster.rank, TAG_COLLECTIVE,
                                                         &mine, sizeof mine, NULL, 0));
    pthread_mutex_unlock(&network->lock);
}

void network_pause(const struct network *network, double quiet_since) {
    double now = clock_seconds(), waited = now - quiet_since - network->roster.spin_seconds;
    if (now < network->relays_until)
        sched_yield();
    else if (waited >= 0)
        sleep_for(polling_pause(waited, LONGEST_PAUSE));
}

const struct roster *network_roster(const struct network *network) {
    return &network->roster;
}

void network_library(const struct network *network, char name[LIBRARY_NAME_SIZE]) {
    network->transport->library(name);
}

enum presence network_presence(const struct network *network, uint32_t rank) {
    return network->presences[rank];
}

uint64_t network_changes(const struct network *network) {
    return network->changes;
}

bool network_has_lost(const struct network *network) {
    return network->has_lost || network->lacks_master;
}

bool network_is_cut_off(const struct network *network, struct error *why) {
    bool was_lost = network->presences[network->roster.rank] == LOST;
    if (why && network->lacks_master)
        error_set(why, ERROR_RUN, "rank 0 has been silent for %.0f s", MASTER_PATIENCE);
    else if (why && was_lost)
        error_set(why, ERROR_RUN, "this rank fell silent, and the others went on without it");
    return was_lost || network->lacks_master;
}

/* MASTER if the rank at that place is not awaited. */
static uint32_t awaited_at(const struct network *network, struct awaited awaited, uint32_t place) {
    uint32_t rank = awaited.ranks ? awaited.ranks[place] : place;
    return awaited.heard[place] || network->presences[rank] == LOST ? MASTER : rank;
}

static bool are_all_overdue(const struct network *network, struct awaited awaited) {
    const double patience = SILENT_BEATS * network->beat + SECONDS_UNTIL_LOST;
    for (uint32_t place = 1, rank; place < awaited.count; place++)
        if ((rank = awaited_at(network, awaited, place)) != MASTER &&
            silence_of(network, rank) <= patience)
            return false;
    return true;
}

bool network_give_up(struct network *network, struct awaited awaited, bool at_once) {
    pthread_mutex_lock(&network->lock);
    bool gives_up = at_once || are_all_overdue(network, awaited);
    for (uint32_t place = 1, rank; gives_up && place < awaited.count; place++)
        if ((rank = awaited_at(network, awaited, place)) != MASTER)
            set_presence(network, rank, LOST);
    pthread_mutex_unlock(&network->lock);
    return gives_up;
}

void network_allow_silence(struct network *network, double seconds) {
    network->rests_thread = seconds == 0 && !leads(network);
    if (network->roster.allows_thread)
        return;
    for (uint32_t rank = 0; seconds < network->allowed_silence && rank < peer_count(network);
         rank++)
        network->peers[rank].heard = network->listened;
    network->allowed_silence = seconds;
}

bool network_first_mention(struct network *network, uint32_t rank) {
    bool is_first = !network->peers[rank].was_mentioned;
    network->peers[rank].was_mentioned = true;
    return is_first;
}

/* A silent rank is awaited until it is lost. */
static void await_from_all(struct network *network, int tag) {
    bool *heard = or_abort(calloc(network->roster.size, sizeof *heard));
    for (double since = clock_seconds();;) {
        struct message *message = receive_from(network, &network->partings);
        if (message)
            heard[message->from] |= message->tag == tag;
        else if (network_give_up(network, (struct awaited){NULL, heard, network->roster.size},
                                 false))
            break;
        else
            network_pause(network, since);
        free(message);
    }
    free(heard);
}

static enum ending ending_so_far(const struct network *network) {
    return network->has_lost      ? ENDED_WITH_LOSSES
           : network->changes > 0 ? ENDED_WHOLE
                                  : ENDED_UNDISTURBED;
}

/* Lost ranks hear of the end too, in case they wake. The last messages come after all heartbeats,
 * so that none of those is left under way. */
static enum ending dismiss_ranks(struct network *network) {
    await_from_all(network, TAG_LEAVING);
    enum ending ending = ending_so_far(network);
    for (uint32_t rank = 1; rank < network->roster.size; rank++)
        tell(network, rank, TAG_ENDING_OF_JOB, &ending, sizeof ending);
    if (ending == ENDED_WITH_LOSSES)
        return ending;
    for (uint32_t rank = 1; rank < network->roster.size; rank++)
        network->peers[rank].told = INFINITY;
    await_from_all(network, TAG_LAST_MESSAGE);
    return network->has_lost ? ENDED_WITH_LOSSES : ending;
}

static enum ending await_dismissal(struct network *network) {
    tell(network, MASTER, TAG_LEAVING, NULL, 0);
    for (double since = clock_seconds(); !network->lacks_master; network_pause(network, since)) {
        struct message *message = receive_from(network, &network->partings);
        if (!message)
            continue;
        enum ending ending = *(const enum ending *)body_of(message);
        free(message);
        if (ending != ENDED_WITH_LOSSES)
            tell(network, MASTER, TAG_LAST_MESSAGE, NULL, 0);
        return ending;
    }
    return ENDED_WITHOUT_MASTER;
}

enum ending network_close(struct network *network) {
    network->is_closing = true;
    doorbell_ring(&network->bell);
    if (network->has_thread)
        pthread_join(network->thread, NULL);
    enum ending ending = leads(network) ? dismiss_ranks(network) : await_dismissal(network);
    network->transport->close(network->link, ending);
    struct message_queue *queues[] = {&network->ordinary,           &network->partings,
                                      &network->calls.arrived,      &network->calls.parked,
                                      &network->node_calls.arrived, &network->node_calls.parked};
    for (size_t i = 0; i < COUNT_OF(queues); i++)
        queue_clear(queues[i]);
    doorbell_close(&network->bell);
    pthread_mutex_destroy(&network->lock);
    free(network->peers);
    free(network->presences);
    free(network);
    return ending;
}

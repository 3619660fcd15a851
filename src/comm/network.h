/* One rank's connection to a job, and what it knows of who is alive. The master watches every rank,
 * and they watch the master. Ranks that have nothing else to say send heartbeats.
 *
 * A thread keeps those going while the rank is busy. Where MPI allows none, a busy rank is as
 * silent as a dead one, and callers say how long that may last. */
#pragma once

#include "comm/transport.h"

/** A silent rank may return. A lost one has been given up, for good. */
enum presence { PRESENT, SILENT, LOST };

struct network;

struct network *network_open(const struct transport *transport, void *link, struct roster roster);

/** Collective, among the ranks that are left. */
enum ending network_close(struct network *network);

const struct roster *network_roster(const struct network *network);
void network_library(const struct network *network, char name[LIBRARY_NAME_SIZE]);

/** Takes over the message. One to a lost rank is dropped. */
void network_send(struct network *network, uint32_t to, struct message *message);

/** Keeps the heartbeats going where there is no thread for that. Receiving does so too. */
void network_listen(struct network *network);

/** The next message with an ordinary tag, or NULL. */
struct message *network_receive(struct network *network);

/** The next message of that collective call, or NULL. Exchanges within a node have numbers of their
 * own. Calls whose numbers differ in the upper half belong to different comms. */
struct message *network_receive_part(struct network *network, uint64_t call, bool within_node);

/** It heads a slice of a long broadcast. The slice follows, and then all ranks that are to get it,
 * in rising order. */
struct relay_head {
    uint64_t call, offset, size;
};

/** Sends the slice to those ranks along a tree. */
void network_relay(struct network *network, struct relay_head head, const void *slice,
                   const uint32_t *ranks, uint32_t count);

void network_reduce(struct network *network, struct numbered_best mine);

/** Sleeps between two looks of a wait that has seen nothing since then. */
void network_pause(const struct network *network, double quiet_since);

/** The master knows it of every rank, and the others of their own node's. */
enum presence network_presence(const struct network *network, uint32_t rank);

/** It rises whenever a rank's presence changes. */
uint64_t network_changes(const struct network *network);

bool network_has_lost(const struct network *network);

/** Whether this rank is no longer part of the job. It then fills `why`. */
bool network_is_cut_off(const struct network *network, struct error *why);

/** The ranks that the master waits for: those of `count` that are not `heard`. With NULL for
 * `ranks`, they are numbered as in the job. */
struct awaited {
    const uint32_t *ranks;
    const bool *heard;
    uint32_t count;
};

/** Loses them once all have been silent for too long, or `at_once`. True if none is awaited now. */
bool network_give_up(struct network *network, struct awaited awaited, bool at_once);

/** Says how long the peers may be too busy to listen, which matters where there is no thread.
 *
 *   INFINITY   at first, between a caller's calls, and on the others while the master works alone
 *   0          in a loop that exchanges messages
 *   between    on the master while the ranks start, and on islands
 *
 * With 0 a rank other than the master also rests its thread, so that it falls silent if it hangs.
 */
void network_allow_silence(struct network *network, double seconds);

/** True once for each rank. */
bool network_first_mention(struct network *network, uint32_t rank);

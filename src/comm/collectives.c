/* The collective calls of comm.h. They are made of messages, since MPI's own never end once a rank
 * has died. Small ones go straight to and from the master, and long broadcasts along a tree. */
#include "comm/comm.h"
#include "core/clock.h"

#include <math.h>

/* Slices follow each other down the tree. A window of them is confirmed before the next begins. */
enum { LONGEST_DIRECT = 1 << 12, SLICE = 1 << 20, WINDOW = 1 << 24 };

static const double REDUCE_PATIENCE = 0.1;

static bool is_alone(const struct comm *comm) {
    return comm->size == 1;
}

static void send_part(struct comm *comm, uint32_t to, const void *bytes, size_t size) {
    comm_send_joined(comm, to, TAG_COLLECTIVE, &comm->call, sizeof comm->call, bytes, size);
}

static void *bytes_of(const struct message *part) {
    return (uint64_t *)part->body + 1;
}

static size_t size_of(const struct message *part) {
    return part->size - sizeof(uint64_t);
}

static void send_to_all(struct comm *comm, const void *bytes, size_t size) {
    for (uint32_t rank = 1; rank < comm->size; rank++)
        send_part(comm, rank, bytes, size);
}

/* NULL if this rank is cut off. */
static struct message *await_part(struct comm *comm) {
    for (double since = clock_seconds();; network_pause(comm->network, since)) {
        struct message *part = network_receive_part(comm->network, comm->call, false);
        if (part || comm_is_cut_off(comm))
            return part;
    }
}

/* The master's wait for a part from each rank. */
struct roll_call {
    bool *heard;
    uint32_t missing;
    double deadline;
    bool heeds_changes; /* of presence: the wait then pauses, with `missing` above 0 */
    uint64_t changes;
};

static struct roll_call roll_call_for(const struct comm *comm) {
    return (struct roll_call){or_abort(calloc(comm->size, sizeof(bool))), comm->size - 1,
                              .deadline = INFINITY};
}

/* Its `from` is a rank of the comm. NULL once the wait is over. */
static struct message *hear_next(struct comm *comm, struct roll_call *roll) {
    for (double since = clock_seconds(); roll->missing > 0 && clock_seconds() < roll->deadline;) {
        struct message *part = network_receive_part(comm->network, comm->call, false);
        if (part) {
            part->from = comm->places ? comm->places[part->from] : part->from;
            if (!roll->heard[part->from]) {
                roll->heard[part->from] = true;
                roll->missing--;
                return part;
            }
            free(part);
        } else if (comm_give_up(comm, roll->heard, false)) {
            roll->missing = 0;
        } else if (roll->heeds_changes && comm_presence_changed(comm, &roll->changes)) {
            break;
        } else {
            network_pause(comm->network, since);
        }
    }
    return NULL;
}

static void relay_window(struct comm *comm, const char *bytes, size_t size, const bool *has_it) {
    uint32_t *ranks = or_abort(calloc(comm->size, sizeof *ranks)), count = 0;
    for (uint32_t rank = 1; rank < comm->size; rank++)
        if (!has_it[rank] && comm_presence(comm, rank) == PRESENT)
            ranks[count++] = rank_in_job(comm, rank);
    for (size_t offset = 0; offset < size; offset += SLICE)
        network_relay(comm->network,
                      (struct relay_head){comm->call, offset, min_u64(size - offset, SLICE)},
                      bytes + offset, ranks, count);
    free(ranks);
}

/* A rank that falls silent cuts off its branch, so those that lack the window get a new tree. */
static void send_window(struct comm *comm, const char *bytes, size_t size) {
    struct roll_call roll = roll_call_for(comm);
    roll.heeds_changes = true;
    comm_presence_changed(comm, &roll.changes);
    while (roll.missing > 0) {
        relay_window(comm, bytes, size, roll.heard);
        for (struct message *receipt; (receipt = hear_next(comm, &roll));)
            free(receipt);
    }
    free(roll.heard);
    comm->call++;
    send_to_all(comm, NULL, 0);
}

/* Each tree brings the slices in order. A rank stays until all have them, to keep them moving. */
static bool receive_window(struct comm *comm, char *bytes, size_t size) {
    struct message *part;
    for (size_t received = 0; received < size && (part = await_part(comm)); message_release(part)) {
        const struct relay_head *head = (const void *)part->body;
        if (head->offset == received) {
            memcpy(bytes + received, head + 1, head->size);
            received += head->size;
        }
    }
    send_part(comm, MASTER, NULL, 0);
    comm->call++;
    free(await_part(comm));
    return !comm_is_cut_off(comm);
}

static bool receive_directly(struct comm *comm, void *bytes, size_t size) {
    struct message *part = await_part(comm);
    if (!part)
        return false;
    memcpy(bytes, bytes_of(part), size);
    free(part);
    return true;
}

void comm_broadcast(struct comm *comm, void *bytes, size_t size) {
    bool ok = true, leads = comm->rank == MASTER;
    for (size_t done = 0; ok && !is_alone(comm) && done < size; done += WINDOW) {
        char *window = (char *)bytes + done;
        size_t length = min_u64(size - done, WINDOW);
        comm->call++;
        if (leads && length <= LONGEST_DIRECT)
            send_to_all(comm, window, length);
        else if (leads)
            send_window(comm, window, length);
        else if (length <= LONGEST_DIRECT)
            ok = receive_directly(comm, window, length);
        else
            ok = receive_window(comm, window, length);
    }
    if (!ok)
        memset(bytes, 0, size);
}

void comm_gather(struct comm *comm, const void *mine, size_t size, void *all) {
    comm->call++;
    if (comm->rank != MASTER) {
        send_part(comm, MASTER, mine, size);
        return;
    }
    memset(mempcpy(all, mine, size), 0, (comm->size - 1) * size);
    struct roll_call roll = roll_call_for(comm);
    for (struct message *part; (part = hear_next(comm, &roll)); free(part))
        memcpy((char *)all + part->from * size, bytes_of(part), size);
    free(roll.heard);
}

/* MPI's own reduce needs every rank of the job. Its winner comes as if from the master. */
struct best comm_reduce_best(struct comm *comm, struct best mine) {
    if (is_alone(comm))
        return mine;
    bool has_all =
        comm->size == network_roster(comm->network)->size && !network_has_lost(comm->network);
    comm_broadcast(comm, &has_all, sizeof has_all);
    comm->call++;
    if (has_all)
        network_reduce(comm->network, (struct numbered_best){comm->call, mine});
    else if (comm->rank != MASTER)
        send_part(comm, MASTER, &mine, sizeof mine);
    if (comm->rank != MASTER)
        return mine;
    struct roll_call roll = roll_call_for(comm);
    roll.missing = has_all ? 1 : roll.missing;
    roll.deadline = clock_seconds() + REDUCE_PATIENCE;
    for (struct message *part; (part = hear_next(comm, &roll)); free(part))
        mine = better_of(mine, *(const struct best *)bytes_of(part));
    free(roll.heard);
    return mine;
}

static bool hear_failures(struct comm *comm, bool ok, struct error *error) {
    struct roll_call roll = roll_call_for(comm);
    uint32_t failed = ok ? comm->size : MASTER;
    for (struct message *part; (part = hear_next(comm, &roll)); free(part))
        if (size_of(part) > 0 && part->from < failed) {
            failed = part->from;
            memcpy(error, bytes_of(part), sizeof *error);
        }
    free(roll.heard);
    return failed == comm->size;
}

/* A part is an error, or empty. */
bool comm_all_ok(struct comm *comm, bool ok, struct error *error) {
    if (is_alone(comm))
        return ok;
    comm->call++;
    if (comm->rank == MASTER) {
        ok = hear_failures(comm, ok, error);
        send_to_all(comm, error, ok ? 0 : sizeof *error);
        return ok;
    }
    if (!ok)
        comm_name_rank(comm, error);
    send_part(comm, MASTER, error, ok ? 0 : sizeof *error);
    struct message *verdict = await_part(comm);
    ok = verdict && size_of(verdict) == 0;
    if (verdict && !ok)
        memcpy(error, bytes_of(verdict), sizeof *error);
    free(verdict);
    return comm_check_not_cut_off(comm, error) && ok;
}

void comm_node_share(struct comm *comm, const void *mine, size_t size, void *all) {
    struct node_exchange *exchange = &comm->node_exchange;
    *exchange = (struct node_exchange){exchange->call + 1, size, all, exchange->heard};
    memset(all, 0, comm->node_size * size);
    memcpy(exchange->all + comm->node_rank * size, mine, size);
    for (uint32_t place = 0; comm->network && place < comm->node_size; place++)
        if (!(exchange->heard[place] = place == comm->node_rank))
            network_send(comm->network, comm->node_members[place],
                         message_of(comm->rank, TAG_NODE_SHARE, &exchange->call,
                                    sizeof exchange->call, mine, size));
}

static bool hear_node(struct comm *comm) {
    const struct node_exchange *exchange = &comm->node_exchange;
    for (struct message *part; (part = network_receive_part(comm->network, exchange->call, true));
         free(part)) {
        uint32_t place = 0;
        while (comm->node_members[place] != part->from)
            place++;
        memcpy(exchange->all + place * exchange->size, bytes_of(part), exchange->size);
        exchange->heard[place] = true;
    }
    for (uint32_t place = 0; place < comm->node_size; place++)
        if (!exchange->heard[place] &&
            network_presence(comm->network, comm->node_members[place]) == PRESENT)
            return comm_is_cut_off(comm);
    return true;
}

bool comm_node_shared(struct comm *comm, bool wait) {
    for (double since = clock_seconds(); comm->node_size > 1 && !hear_node(comm);) {
        if (!wait)
            return false;
        network_pause(comm->network, since);
    }
    return true;
}

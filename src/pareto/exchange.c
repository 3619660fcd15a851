#include "pareto/exchange.h"

#include <stdlib.h>
#include <string.h>

static const double LONGEST_PAUSE = 0.01;

/* Each message is the entry of its rank. */
static void fill_entries(struct inbox *inbox, enum inbox_tag tag, void *entries) {
    for (struct message *message; (message = inbox_take(inbox, tag)); free(message))
        memcpy((char *)entries + message->from * message->size, message->body, message->size);
}

/* A piece is some points, then their solutions. */
static bool send_front(struct comm *comm, const struct front *front, struct error *error) {
    size_t entry = point_size(front) + front->solution_size, most = PIECE_BYTES / entry + 1;
    unsigned char *piece = malloc(min_u64(most, front->count + 1) * entry);
    if (!piece)
        return out_of_memory(error);
    for (size_t first = 0; first < front->count; first += most) {
        size_t count = min_u64(most, front->count - first);
        memcpy(piece, front_point(front, first), count * point_size(front));
        memcpy(piece + count * point_size(front), front_solution(front, first),
               count * front->solution_size);
        comm_send(comm, MASTER, TAG_FRONT_PIECE, piece, count * entry);
    }
    free(piece);
    return true;
}

static bool append_piece(struct front *front, const struct message *piece, struct error *error) {
    struct front more = *front;
    more.count = piece->size / (point_size(front) + front->solution_size);
    more.points = (int64_t *)piece->body;
    more.solutions = (unsigned char *)front_point(&more, more.count);
    return front_append(front, &more, error);
}

static bool append_pieces(struct message_queue *pieces, uint32_t ranks, struct front *front,
                          struct error *error) {
    bool ok = true;
    for (uint32_t rank = 0; rank < ranks; rank++) {
        for (struct message **link = &pieces->first, *piece; (piece = *link) != NULL;) {
            if (piece->from != rank) {
                link = &piece->next;
                continue;
            }
            ok = ok && append_piece(front, piece, error);
            *link = piece->next;
            free(piece);
        }
    }
    return ok;
}

bool exchange_finish(struct exchange *exchange, struct island_run *run, struct front *front,
                     const struct front_progress *ending, struct error *error) {
    struct session *session = run->session;
    struct pump *pump = &session->pump;
    comm_allow_silence(session->comm, run->patience);
    bool ok = is_master(session) || send_front(session->comm, front, error);
    comm_send(session->comm, MASTER, TAG_SUMMARY, &session->summary, sizeof session->summary);
    comm_send(session->comm, MASTER, TAG_ENDING, ending, sizeof *ending);
    /* The master says goodbye last, so that until then it can halt the islands that still work. */
    double due_since = clock_seconds();
    pump->awaits_result = true;
    for (bool waits = is_master(session); waits;) {
        bool news = pump_poll(pump);
        bool is_due = pump->halt || clock_seconds() >= run->island.brake.deadline;
        due_since = is_due ? due_since : clock_seconds();
        bool is_late = clock_seconds() - due_since >= run->patience;
        if (!news)
            pump_give_up(pump, is_late ? run->patience : (double)INFINITY);
        waits = (news || !pump_heard_goodbyes(pump)) && pump_wait(pump, news, 0, LONGEST_PAUSE);
    }
    pump_finish(pump);
    if (!is_master(session))
        comm_allow_silence(session->comm, INFINITY);
    fill_entries(&run->inbox, TAG_SUMMARY, exchange->ranks);
    fill_entries(&run->inbox, TAG_ENDING, exchange->endings);
    return ok && append_pieces(inbox_queue(&run->inbox, TAG_FRONT_PIECE), session->comm->size,
                               front, error);
}

enum pareto_stop exchange_stop(const struct exchange *exchange, uint32_t ranks) {
    enum pareto_stop first_unproved = PARETO_RUNNING;
    int64_t proved_until = INT64_MIN;
    for (uint32_t rank = 0; rank < ranks; rank++) {
        const struct front_progress *ending = &exchange->endings[rank];
        /* While the limit has cut any island short, a checkpoint has more to do. */
        if (ending->stop == PARETO_TIME && first_unproved != PARETO_SIGNAL &&
            first_unproved != PARETO_LOSS)
            first_unproved = PARETO_TIME;
        else if (ending->stop != PARETO_PROOF && !first_unproved)
            first_unproved = ending->stop ? ending->stop : PARETO_LOSS;
        else if (ending->stop == PARETO_PROOF && ending->band.start <= proved_until)
            proved_until = max_i64(proved_until, ending->band.end);
    }
    if (proved_until == INT64_MAX)
        return PARETO_PROOF;
    return first_unproved ? first_unproved : PARETO_EXHAUSTED;
}

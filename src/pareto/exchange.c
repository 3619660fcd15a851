#include "pareto/exchange.h"

#include "pareto/search.h"

/* The tag of a halt is its haste. */
enum news { NEWS_PIECE = HALT_BEFORE_KILL + 1, NEWS_FINISHED, NEWS_RELEASE };

enum { PIECE_BYTES = 1 << 24 };

/* In seconds. A launcher allows about one between its warning and the kill. */
static const double SIGNAL_PATIENCE = 5, MASTER_PATIENCE = 0.3, WORKER_PATIENCE = 3;
static const double LONGEST_PAUSE = 0.01;

static void spread_halt(struct exchange *exchange, enum haste halt, bool may_send) {
    struct comm *comm = exchange->comm;
    if (halt <= exchange->halt)
        return;
    exchange->halt = halt;
    exchange->stopping = true;
    if (halt == HALT_BEFORE_KILL && exchange->may_abandon)
        exchange->give_up_at =
            clock_seconds() + (comm->rank == MASTER ? MASTER_PATIENCE : WORKER_PATIENCE);
    for (uint32_t rank = 0; may_send && rank < comm->size; rank++)
        if ((rank == MASTER) != (comm->rank == MASTER))
            comm_send(comm, rank, (int)halt, NULL, 0);
}

void exchange_halt(struct exchange *exchange) {
    spread_halt(exchange, HALT_FOR_FAILURE, true);
}

/* A worker that has finished sends nothing more, as the master may no longer be listening. */
static bool attend(struct exchange *exchange, bool may_send) {
    const struct interruption *interruption = exchange->interruption;
    if (atomic_load(&interruption->requested))
        spread_halt(exchange,
                    atomic_load(&interruption->urgent) ? HALT_BEFORE_KILL : HALT_FOR_SIGNAL,
                    may_send);
    bool news = false;
    for (struct message *message; (message = comm_receive(exchange->comm)) != NULL; news = true) {
        if (message->tag == NEWS_PIECE) {
            message->next = NULL;
            *(exchange->first_piece ? &exchange->last_piece->next : &exchange->first_piece) =
                message;
            exchange->last_piece = message;
            continue;
        }
        if (message->tag < NEWS_PIECE)
            spread_halt(exchange, (enum haste)message->tag, exchange->comm->rank == MASTER);
        if (message->tag == NEWS_FINISHED) {
            memcpy(&exchange->ranks[message->from], message->body, sizeof *exchange->ranks);
            exchange->finished++;
        }
        exchange->released |= message->tag == NEWS_RELEASE;
        free(message);
    }
    return news;
}

void exchange_attend(struct exchange *exchange) {
    attend(exchange, true);
}

static void note_signal(void *context) {
    struct exchange *exchange = context;
    if (atomic_load(&exchange->interruption->requested))
        exchange->stopping = true;
}

static void note_signal_and_news(void *context) {
    struct exchange *exchange = context;
    double now = clock_seconds();
    note_signal(exchange);
    if (now >= exchange->last_attended + LONGEST_PAUSE) {
        exchange->last_attended = now;
        exchange_attend(exchange);
    }
}

struct brake island_brake(const struct island *island, uint32_t member) {
    if (!island->exchange)
        return island->brake;
    return (struct brake){island->brake.deadline, &island->exchange->stopping,
                          member == 0 ? note_signal_and_news : note_signal, island->exchange};
}

static size_t point_bytes(const struct front *front) {
    return front->objectives * sizeof *front->points;
}

/* A piece is some points, then their solutions. */
static bool send_front(struct comm *comm, const struct front *front, struct error *error) {
    size_t entry = point_bytes(front) + front->solution_size, most = PIECE_BYTES / entry + 1;
    unsigned char *piece = malloc(min_u64(most, front->count + 1) * entry);
    if (!piece)
        return out_of_memory(error);
    for (size_t first = 0; first < front->count; first += most) {
        size_t count = min_u64(most, front->count - first);
        memcpy(piece, front_point(front, first), count * point_bytes(front));
        memcpy(piece + count * point_bytes(front), front_solution(front, first),
               count * front->solution_size);
        comm_send(comm, MASTER, NEWS_PIECE, piece, count * entry);
    }
    free(piece);
    return true;
}

static bool append_piece(struct front *front, const struct message *piece, struct error *error) {
    size_t first = front->count, count = piece->size / (point_bytes(front) + front->solution_size);
    if (!front_extend(front, count, error))
        return false;
    memcpy(front_point(front, first), piece->body, count * point_bytes(front));
    memcpy(front_solution(front, first), (const char *)piece->body + count * point_bytes(front),
           count * front->solution_size);
    return true;
}

static bool append_pieces(struct exchange *exchange, struct front *front, struct error *error) {
    bool ok = true;
    for (uint32_t rank = 0; rank < exchange->comm->size; rank++) {
        for (struct message **link = &exchange->first_piece, *piece; (piece = *link) != NULL;) {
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

bool exchange_finish(struct exchange *exchange, struct front *front,
                     const struct rank_summary *summary, struct error *error) {
    struct comm *comm = exchange->comm;
    bool master = comm->rank == MASTER, ok = master || send_front(comm, front, error);
    comm_send(comm, MASTER, NEWS_FINISHED, summary, sizeof *summary);
    for (double began = clock_seconds(), last_sign = began;;) {
        if (attend(exchange, master) || exchange->halt < HALT_FOR_SIGNAL)
            last_sign = clock_seconds();

        if (master ? exchange->finished == comm->size : exchange->released)
            break;
        if (master && exchange->may_abandon && clock_seconds() >= last_sign + SIGNAL_PATIENCE)
            spread_halt(exchange, HALT_BEFORE_KILL, true);
        if (clock_seconds() >= exchange->give_up_at) {
            comm_abandon(comm);
            break;
        }
        struct timespec pause = to_timespec(polling_pause(clock_seconds() - began, LONGEST_PAUSE));
        nanosleep(&pause, NULL);
    }
    for (uint32_t rank = 1; master && comm->transport && rank < comm->size; rank++)
        comm_send(comm, rank, NEWS_RELEASE, NULL, 0);
    return ok && append_pieces(exchange, front, error);
}

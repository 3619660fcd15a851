#include "simulation/history.h"

#include <math.h>

static const double LONGEST_HISTORY = 1500, LONGEST_DELAY = 0.4;

struct history *history;

/* Messages that keep their order. Each rank has one line from it, and the master one to each. */
struct line {
    struct message_queue messages, addresses;
};

static struct memory_job *job;
static struct line *lines;

static void strike(struct simulated_rank *rank, const struct simulated_rank *cause) {
    if (rank->was_hit)
        return;
    rank->was_hit = true;
    rank->hit_at = virtual_now();
    rank->fault = cause->fault;
    rank->holds_mail = cause->holds_mail;
    if (rank->fault != CRAWLS && rank->fault != HANGS)
        rank->process.frozen_until =
            virtual_now() + (rank->fault == STALLS ? cause->stall_seconds : FROZEN_SECONDS);
}

static void count_step(struct simulated_rank *rank, int tag) {
    if (rank->steps == 0 && !history->allows_threads && tag != TAG_REPORT)
        return;
    if (rank->steps++ != rank->fault_step || rank->fault == NO_FAULT)
        return;
    uint32_t first = rank->number / history->ranks_per_node * history->ranks_per_node;
    uint32_t end = min_u32(first + history->ranks_per_node, history->rank_count);
    for (uint32_t other = max_u32(first, 1); rank->takes_node && other < end; other++)
        strike(&history->ranks[other], rank);
    strike(rank, rank);
}

static void arrive(void *argument) {
    struct line *line = argument;
    const struct simulated_rank *sender = &history->ranks[line->messages.first->from];
    if (sender->holds_mail && sender->process.frozen_until > virtual_now()) {
        virtual_call_at(sender->process.frozen_until, arrive, line);
        return;
    }
    struct message *address = queue_pop(&line->addresses), *message = queue_pop(&line->messages);
    struct simulated_rank *receiver = &history->ranks[address->from];
    free(address);
    if (sender->fault == DIES && sender->was_hit && sender->process.frozen_until <= virtual_now()) {
        free(message);
        return;
    }
    count_step(receiver, message->tag);
    memory_deliver(job, receiver->number, message);
    virtual_wake(&receiver->process);
}

static bool one_in(uint32_t odds) {
    return odds > 0 && roll_word(&history->dice) % odds == 0;
}

static void put_on_line(uint32_t to, struct message *message) {
    struct line *line = &lines[message->from == MASTER ? history->rank_count + to : message->from];
    double longest = one_in(history->delay_odds) ? LONGEST_DELAY : 2 * history->latency;
    queue_push(&line->messages, message);
    queue_push(&line->addresses, message_create(to, 0, 0));
    virtual_call_at(virtual_now() + longest * (double)roll(&history->dice, 1, 1000) / 1000, arrive,
                    line);
}

/* MPI repeats no message, but work that is dealt twice and a broadcast's second tree have the same
 * effect. Orders to a rank are never repeated. */
static bool may_come_twice(const struct message *message) {
    bool is_report = message->tag == TAG_REPORT || message->tag == TAG_FINDINGS;
    return (message->tag >= TAG_RELAY && message->tag <= TAG_NODE_SHARE) || is_report;
}

static void carry(struct memory_job *from_job, uint32_t to, struct message *message) {
    struct simulated_rank *sender = &history->ranks[message->from];
    if (may_come_twice(message) && one_in(history->duplicate_odds))
        put_on_line(to,
                    message_of(message->from, message->tag, message->body, message->size, NULL, 0));
    put_on_line(to, message);
    count_step(sender, message->tag);
    if (sender->process.frozen_until > virtual_now())
        virtual_sleep(0);
}

static void *live(void *argument) {
    struct simulated_rank *rank = argument;
    struct comm comm = memory_job_join(job, rank->number, history->allows_threads);
    rank->ok = do_work(&comm, &rank->error);
    rank->ending = comm_close(&comm);
    rank->ended_at = virtual_now();
    return NULL;
}

void history_create(struct history *new, struct work work, uint32_t ranks,
                    uint32_t ranks_per_node) {
    *new = (struct history){work,
                            ranks,
                            ranks_per_node,
                            calloc(ranks, sizeof *new->ranks),
                            .allows_threads = true,
                            .latency = 2e-5,
                            .dice = {work.seed},
                            .listed_as_lost = calloc(ranks, sizeof(bool)),
                            .listed_as_lying = calloc(ranks, sizeof(bool))};
    for (uint32_t rank = 0; rank < ranks; rank++)
        new->ranks[rank] = (struct simulated_rank){{.laziness = rank == MASTER ? 0.02 : 0.2}, rank};
}

void history_destroy(struct history *old) {
    free(old->ranks);
    free(old->listed_as_lost);
    free(old->listed_as_lying);
}

bool history_run(struct history *new) {
    history = new;
    job = memory_job_open(new->rank_count, new->ranks_per_node, carry);
    lines = calloc(2 * (size_t) new->rank_count, sizeof *lines);
    virtual_begin(new->work.seed);
    for (uint32_t rank = 0; rank < new->rank_count; rank++)
        virtual_start(&new->ranks[rank].process, live, &new->ranks[rank]);
    if (!virtual_run(LONGEST_HISTORY))
        return false;
    new->unread = memory_job_close(job);
    free(lines);
    return true;
}

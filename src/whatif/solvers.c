#include "whatif/solvers.h"

#include "core/arrays.h"

/* A message is a question or a reply, and then a solution's counts and items. */
struct solution_head {
    bool found;
    uint32_t count;
    int64_t value;
};

static struct message *pack(int tag, const void *head, size_t head_size,
                            const struct solution *solution) {
    const struct selection *selection = &solution->selection;
    struct solution_head about = {solution->found, selection->count, solution->value};
    size_t size = head_size + sizeof about + about.count * (sizeof(int64_t) + sizeof(uint32_t));
    struct message *message = message_create(MASTER, tag, size);
    int64_t *counts = mempcpy(mempcpy(message->body, head, head_size), &about, sizeof about);
    uint32_t *items = (uint32_t *)(counts + about.count);
    for (uint32_t i = 0; i < about.count; i++) {
        counts[i] = selection_count(selection, i);
        items[i] = selection->items[i];
    }
    return message;
}

/* The solution lies in the message. */
static struct solution unpack(const struct message *message, void *head, size_t head_size) {
    const struct solution_head *about = (const void *)((const char *)message->body + head_size);
    int64_t *counts = (int64_t *)(about + 1);
    memcpy(head, message->body, head_size);
    return (struct solution){
        about->found, about->value, {(uint32_t *)(counts + about->count), about->count, counts}};
}

void send_question(struct comm *comm, uint32_t rank, const struct question *question,
                   const struct solution *start) {
    struct message *message = pack(TAG_QUESTION, question, sizeof *question, start);
    comm_send(comm, rank, TAG_QUESTION, message->body, message->size);
    free(message);
}

struct reply read_reply(const struct message *message) {
    struct reply reply;
    struct solution solution = unpack(message, &reply, sizeof reply);
    reply.solution = solution;
    return reply;
}

static struct message *answer(struct solvers *solvers, const struct message *asked) {
    const struct session *whole = solvers->session;
    struct session_options options = {{.backend = BACKEND_SERIAL},
                                      .memory_limit = solvers->memory_limit,
                                      .canceller = &solvers->canceller,
                                      .whole_job = whole};
    struct comm alone = comm_alone();
    struct question question;
    struct solution start = unpack(asked, &question, sizeof question);
    struct reply reply;
    answer_question(&alone, options, solvers->questions, &question, &start, &reply);
    struct message *message = pack(TAG_REPLY, &reply, sizeof reply, &reply.solution);
    solution_free(&reply.solution);
    comm_close(&alone);
    return message;
}

static void *serve(void *context) {
    struct solvers *solvers = context;
    pthread_mutex_lock(&solvers->lock);
    while (!solvers->closing) {
        struct message *asked = queue_pop(&solvers->waiting);
        if (!asked) {
            pthread_cond_wait(&solvers->asked, &solvers->lock);
            continue;
        }
        pthread_mutex_unlock(&solvers->lock);
        struct message *reply = answer(solvers, asked);
        free(asked);
        pthread_mutex_lock(&solvers->lock);
        queue_push(&solvers->replies, reply);
        doorbell_ring(&solvers->session->pump.bell);
    }
    pthread_mutex_unlock(&solvers->lock);
    return NULL;
}

bool solvers_open(struct solvers *solvers, struct session *session,
                  const struct questions *questions, struct error *error) {
    uint32_t wanted = min_u32(session->summary.threads, max_u32(question_count(questions), 1));
    double node_threads = (double)wanted * session->comm->node_size;
    *solvers =
        (struct solvers){session, questions,
                         .memory_limit = (size_t)fmax(session_memory(session) / node_threads, 1)};
    pthread_mutex_init(&solvers->lock, NULL);
    pthread_cond_init(&solvers->asked, NULL);
    if (!NEW_ARRAY(solvers->threads, wanted))
        return out_of_memory(error);
    while (solvers->thread_count < wanted &&
           start_thread(&solvers->threads[solvers->thread_count], serve, solvers))
        solvers->thread_count++;
    return solvers->thread_count > 0 || FAIL(error, ERROR_RUN, "the system allows no more threads");
}

void solvers_close(struct solvers *solvers) {
    atomic_store(&solvers->canceller.requested, true);
    pthread_mutex_lock(&solvers->lock);
    solvers->closing = true;
    pthread_cond_broadcast(&solvers->asked);
    pthread_mutex_unlock(&solvers->lock);
    for (uint32_t i = 0; i < solvers->thread_count; i++)
        pthread_join(solvers->threads[i], NULL);
    while (solvers->waiting.first || solvers->replies.first)
        free(queue_pop(solvers->waiting.first ? &solvers->waiting : &solvers->replies));
    pthread_cond_destroy(&solvers->asked);
    pthread_mutex_destroy(&solvers->lock);
    free(solvers->threads);
}

void solvers_take(struct solvers *solvers, struct message *message) {
    pthread_mutex_lock(&solvers->lock);
    queue_push(&solvers->waiting, message);
    pthread_cond_signal(&solvers->asked);
    pthread_mutex_unlock(&solvers->lock);
}

bool solvers_poll(struct solvers *solvers) {
    if (solvers->session->pump.halt)
        atomic_store(&solvers->canceller.requested, true);
    pthread_mutex_lock(&solvers->lock);
    struct message_queue replies = solvers->replies;
    solvers->replies = (struct message_queue){0};
    pthread_mutex_unlock(&solvers->lock);
    bool any = replies.first != NULL;
    for (struct message *reply; (reply = queue_pop(&replies)) != NULL; free(reply))
        comm_send(solvers->session->comm, MASTER, TAG_REPLY, reply->body, reply->size);
    return any;
}

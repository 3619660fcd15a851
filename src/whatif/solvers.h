/* The threads of one rank, each of which answers one question at a time by itself. */
#pragma once

#include "whatif/question.h"

enum { TAG_QUESTION = FIRST_FREE_TAG, TAG_REPLY };

struct solvers {
    struct session *session;
    const struct questions *questions;
    struct mochila_canceller canceller; /* of their solves */
    size_t memory_limit;                /* of each */
    pthread_t *threads;
    uint32_t thread_count;
    pthread_mutex_t lock; /* over the rest */
    pthread_cond_t asked;
    struct message_queue waiting, replies;
    bool closing;
};

/** The session's cores are divided. Call solvers_close either way. */
bool solvers_open(struct solvers *solvers, struct session *session,
                  const struct questions *questions, struct error *error);
void solvers_close(struct solvers *solvers);

/** On the master. */
void send_question(struct comm *comm, uint32_t rank, const struct question *question,
                   const struct solution *start);

/** Takes over a message that send_question has sent. */
void solvers_take(struct solvers *solvers, struct message *message);

/** Sends the master the replies that are ready, and passes on a halt. True if there were any. */
bool solvers_poll(struct solvers *solvers);

/** Its solution lies in the message. */
struct reply read_reply(const struct message *message);

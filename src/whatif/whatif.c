#include "whatif/whatif.h"

#include "core/arrays.h"
#include "master/share_model.h"
#include "whatif/asking.h"
#include "whatif/solvers.h"

static const double LONGEST_PAUSE = 0.001, PROGRESS_SECONDS = 0.1;

struct inquiry {
    struct comm *comm;
    struct session_options options;
    struct questions questions;
    struct session session; /* of the waves */
    struct solvers solvers;
    bool was_halted;
    /* On the master. */
    struct question_schedule schedule;
    struct asking asking;
    mochila_progress progress;
    double start, next_progress;
    bool has_warned;
    struct error error; /* of kind ERROR_NONE unless the master has failed */
};

bool questions_open(struct questions *questions, const struct input *input, const char *sweep,
                    bool explains, struct error *error) {
    *questions = (struct questions){input->model, .explained = explains ? user_items(input) : 0,
                                    .knapsacks = knapsack_count(input)};
    struct model *model = &questions->model;
    if (model->stated_lower) {
        model->lower = model->stated_lower;
        model->upper = model->stated_upper;
    }
    model->stated_lower = model->stated_upper = NULL;
    model->steps = NULL;
    model->step_count = model->step_room = 0;
    return !sweep || (sweep_parse(sweep, &questions->sweep, error) &&
                      sweep_find_rows(&questions->sweep, input, error));
}

static bool share_questions(struct inquiry *inquiry, const struct questions *masters,
                            struct error *error) {
    struct comm *comm = inquiry->comm;
    struct questions *questions = &inquiry->questions;
    struct sweep *sweep = &questions->sweep;
    bool is_copy = comm->rank != MASTER;
    if (!is_copy)
        *questions = *masters;
    comm_broadcast(comm, questions, sizeof *questions);
    if (is_copy)
        questions->model = (struct model){0};
    if (!comm_agree(comm,
                    !is_copy || NEW_ARRAY(sweep->rows, sweep->row_count) || out_of_memory(error),
                    error))
        return false;
    if (sweep->row_count > 0)
        comm_broadcast(comm, sweep->rows, sweep->row_count * sizeof *sweep->rows);
    return share_model(&questions->model, comm, error);
}

/* It also serves as the callback of a question that has all of the hardware. */
static int show_progress(const mochila_progress *of_question, void *context) {
    (void)of_question;
    struct inquiry *inquiry = context;
    const struct question_schedule *schedule = &inquiry->schedule;
    mochila_progress *progress = &inquiry->progress;
    double now = clock_seconds();
    if (!inquiry->options.on_progress || now < inquiry->next_progress)
        return 0;
    inquiry->next_progress = now + PROGRESS_SECONDS;
    progress->what_ifs = question_count(&inquiry->questions);
    progress->what_ifs_done = schedule->done;
    progress->seconds = now - inquiry->start;
    progress->seconds_left = fmax(schedule->deadline - now, 0);
    if (inquiry->options.on_progress(progress, inquiry->options.progress_context) == 0)
        return 0;
    inquiry->options.on_progress = NULL;
    return 1;
}

/* A question that fails stays unknown, and must not cost the others or the result itself. */
static void record(struct inquiry *inquiry, const struct reply *reply) {
    if (reply->failure.kind != ERROR_NONE && !inquiry->has_warned) {
        warn_user(&inquiry->options.warnings, "a what-if has no answer: %s",
                  reply->failure.message);
        inquiry->has_warned = true;
    }
    struct question_schedule *schedule = &inquiry->schedule;
    schedule->done += schedule->done < question_count(&inquiry->questions);
    answers_record(schedule->answers, &inquiry->questions, reply, &inquiry->error);
}

static void handle(void *context, struct message *message) {
    struct inquiry *inquiry = context;
    if (message->tag == TAG_QUESTION) {
        solvers_take(&inquiry->solvers, message);
        return;
    }
    struct reply reply = read_reply(message);
    if (accept_reply(&inquiry->asking, message->from, reply.number))
        record(inquiry, &reply);
    free(message);
}

static bool goes_on(const struct inquiry *inquiry) {
    return !inquiry->session.pump.halt && inquiry->error.kind == ERROR_NONE;
}

static void step_master(struct inquiry *inquiry) {
    struct question_schedule *schedule = &inquiry->schedule;
    struct pump *pump = &inquiry->session.pump;
    if (show_progress(NULL, inquiry))
        pump_cancel(pump);
    while (!pump->said_goodbye) {
        if (goes_on(inquiry))
            ask_idle_threads(&inquiry->asking, &inquiry->error);
        bool awaits_replies = replies_due(&inquiry->asking) > 0 && pump->halt != HALT_BEFORE_KILL;
        if (awaits_replies || (goes_on(inquiry) && inquiry->asking.count > 0))
            return;
        if (!end_wave(schedule, &inquiry->error) || !goes_on(inquiry))
            schedule->wave = WAVES_OVER;
        if (schedule->wave >= WAVE_IN_TURN)
            pump_say_goodbye(pump);
    }
}

static void run_waves(struct inquiry *inquiry) {
    struct pump *pump = &inquiry->session.pump;
    bool leads = is_master(&inquiry->session), news;
    pump->handle = handle;
    pump->context = inquiry;
    pump->awaits_result = true;
    comm_allow_silence(pump->comm, 0);
    do {
        news = pump_poll(pump);
        news |= solvers_poll(&inquiry->solvers);
        if (leads)
            step_master(inquiry);
    } while (!(leads ? pump->said_goodbye : pump_heard_goodbyes(pump)) &&
             pump_wait(pump, news, 0, LONGEST_PAUSE));
    if (!leads)
        comm_allow_silence(pump->comm, INFINITY);
    pump_finish(pump);
}

static bool ask_in_waves(struct inquiry *inquiry, struct error *error) {
    struct session *session = &inquiry->session;
    struct comm *comm = inquiry->comm;
    session_open(session, comm, inquiry->options);
    bool ok = session_divide_cores(session, false, error);
    if (ok) {
        ok = comm_agree(comm, solvers_open(&inquiry->solvers, session, &inquiry->questions, error),
                        error);
        if (ok)
            comm_gather(comm, &inquiry->solvers.thread_count, sizeof(uint32_t),
                        inquiry->asking.idle_threads);
        for (uint32_t rank = 0; ok && is_master(session) && rank < comm->size; rank++)
            inquiry->schedule.threads += inquiry->asking.idle_threads[rank];
        if (ok)
            run_waves(inquiry);
        solvers_close(&inquiry->solvers);
    }
    inquiry->was_halted = session->pump.halt;
    if (is_master(session) && (session->pump.halt || !session->pump.said_goodbye))
        inquiry->schedule.wave = WAVES_OVER;
    session_close(session);
    return ok;
}

static void ask_in_turn(struct inquiry *inquiry) {
    struct question_schedule *schedule = &inquiry->schedule;
    struct session_options options = inquiry->options;
    bool leads = inquiry->comm->rank == MASTER;
    options.warnings = (struct warnings){0};
    options.on_progress = show_progress;
    options.progress_context = inquiry;
    for (;;) {
        struct {
            bool is_asked;
            struct question question;
        } turn = {false};
        struct solution start = {0};
        struct reply reply;
        turn.is_asked =
            leads && schedule->wave == WAVE_IN_TURN && !inquiry->was_halted &&
            inquiry->error.kind == ERROR_NONE && next_question(schedule, &turn.question) &&
            best_known(schedule->answers, turn.question.number, &start, &inquiry->error);
        comm_broadcast(inquiry->comm, &turn, sizeof turn);
        if (!turn.is_asked)
            return;
        inquiry->was_halted = !answer_question(inquiry->comm, options, &inquiry->questions,
                                               &turn.question, &start, &reply);
        if (leads) {
            record(inquiry, &reply);
            answers_share(schedule->answers, &inquiry->questions, reply.number);
        }
        solution_free(&start);
        solution_free(&reply.solution);
    }
}

bool ask_questions(struct comm *comm, struct session_options options,
                   const struct questions *questions, const struct request *request,
                   mochila_progress progress, struct answers *answers, struct error *error) {
    bool leads = comm->rank == MASTER;
    double begun = clock_seconds();
    struct inquiry inquiry = {comm, options, .progress = progress, .start = request->start};
    inquiry.asking = (struct asking){comm, .schedule = &inquiry.schedule};
    bool ok =
        share_questions(&inquiry, questions, error) &&
        comm_agree(
            comm,
            !leads ||
                (schedule_open(&inquiry.schedule, &inquiry.questions, answers, request, error) &&
                 (NEW_ARRAY(inquiry.asking.idle_threads, comm->size) || out_of_memory(error))),
            error) &&
        ask_in_waves(&inquiry, error);
    if (ok)
        ask_in_turn(&inquiry);
    if (ok && leads) {
        if (inquiry.error.kind == ERROR_NONE)
            end_wave(&inquiry.schedule, &inquiry.error);
        *error = inquiry.error;
        answers->was_interrupted = inquiry.was_halted;
        answers->seconds = clock_seconds() - begun;
    }
    ok = ok && comm_agree(comm, inquiry.error.kind == ERROR_NONE, error);
    schedule_close(&inquiry.schedule);
    free(inquiry.asking.idle_threads);
    free(inquiry.asking.asked);
    if (!leads) {
        model_free(&inquiry.questions.model);
        free(inquiry.questions.sweep.rows);
    }
    return ok;
}

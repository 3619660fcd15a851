#include "cli/signals.h"

#include "cli/display.h"
#include "core/doorbell.h"
#include "io/temporary.h"

#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

static const double POLL_SECONDS = 0.05;

enum { PATIENCE_SECONDS = 1, MESSAGE_SIZE = 128 };

static _Atomic(mochila_canceller *) canceller; /* never freed, as a signal may come at any time */
static atomic_int last_signal, reading_depth, last_status;
static atomic_bool is_launched, is_reported, is_stopping, is_ending;

/* It is called from handlers, and so uses no stdio. */
static char *describe_signal(char *text) {
    int number = atomic_load(&last_signal);
    text = stpcpy(text, "interrupted by the signal ");
    text = stpcpy(text, number == SIGINT ? "SIGINT" : number == SIGTERM ? "SIGTERM" : "SIGUSR1");
    return stpcpy(text, atomic_load(&reading_depth) > 0 ? " while reading, so there is no result"
                                                        : " before the work was done");
}

static void exit_now(int number) {
    (void)number;
    char line[MESSAGE_SIZE];
    char *end = stpcpy(describe_signal(stpcpy(line, "mochila: error: ")), "\n");
    temporary_discard_unfinished();
    if (!atomic_exchange(&is_reported, true))
        (void)!write(STDERR_FILENO, line, (size_t)(end - line));
    _exit(ERROR_RUN);
}

static void note_signal(int number) {
    atomic_store(number == SIGTERM ? &is_ending : &is_stopping, true);
    mochila_cancel(canceller, number == SIGTERM);
}

static void begin_exit(int number) {
    note_signal(number); /* in case the second stage is just beginning */
    if (atomic_exchange(&last_signal, number) != 0)
        return;
    if (atomic_load(&is_launched))
        alarm(PATIENCE_SECONDS);
    else
        exit_now(number);
}

static void catch_signal(int number, void (*handler)(int), int flags) {
    struct sigaction action = {.sa_handler = handler, .sa_flags = SA_RESTART | flags};
    sigaction(number, &action, NULL);
}

void exit_on_signals(bool launched) {
    mochila_canceller *made;
    if (mochila_canceller_create(&made, NULL) != MOCHILA_OK) {
        print_notice("out of memory", "error");
        _exit(ERROR_RUN);
    }
    canceller = made;
    atomic_store(&is_launched, launched);
    if (launched) {
        catch_signal(SIGALRM, exit_now, 0);
        signal(SIGPIPE, SIG_IGN); /* Open MPI's write to a dead rank's socket would raise it */
    }
    catch_signal(SIGINT, begin_exit, 0);
    catch_signal(SIGTERM, begin_exit, 0);
    catch_signal(SIGUSR1, begin_exit, 0);
    signal(SIGXFSZ, SIG_IGN); /* a file past its quota is then an error like any other */
}

void note_reading(bool reading) {
    atomic_fetch_add(&reading_depth, reading ? 1 : -1);
}

/* Collective. It does not return to callers whose data the master's work is still using. */
static void exit_if_signalled(struct comm *comm) {
    struct error error = {.kind = ERROR_RUN};
    bool signalled = atomic_load(&last_signal) != 0;
    if (signalled)
        describe_signal(error.message);
    if (comm_agree(comm, !signalled, &error) || comm_is_cut_off(comm))
        return;
    if (!atomic_exchange(&is_reported, true) && comm->rank == MASTER)
        print_notice(error.message, "error");
    alarm(PATIENCE_SECONDS);
    if (comm->network)
        comm_leave_job(comm, comm_close(comm), ERROR_RUN);
    exit_now(0);
}

struct background_work {
    master_work *work;
    void *context;
    struct error *error;
    bool ok;
    atomic_bool done;
    struct doorbell bell;
};

static void *do_work(void *argument) {
    struct background_work *job = argument;
    job->ok = job->work(job->context, job->error);
    atomic_store(&job->done, true);
    doorbell_ring(&job->bell);
    return NULL;
}

/* Only this thread may call MPI, so the work goes to another. */
bool run_on_master(struct comm *comm, master_work *work, void *context, struct error *error) {
    if (!atomic_load(&is_launched))
        return work(context, error);
    struct background_work job = {work, context, error, .ok = true};
    pthread_t thread;
    doorbell_open(&job.bell);
    bool started = comm->rank == MASTER && start_thread(&thread, do_work, &job);
    if (comm->rank == MASTER && !started)
        job.ok = FAIL(error, ERROR_RUN, "cannot start a thread");
    for (bool done = false; !done;) {
        if (started)
            doorbell_wait(&job.bell, POLL_SECONDS);
        done = !started || atomic_load(&job.done);
        comm_broadcast(comm, &done, sizeof done);
        done |= comm_is_cut_off(comm);
        exit_if_signalled(comm);
    }
    if (started)
        pthread_join(thread, NULL);
    doorbell_close(&job.bell);
    return comm_agree(comm, job.ok, error);
}

bool read_on_master(struct comm *comm, master_work *work, void *context, struct error *error) {
    note_reading(true);
    bool ok = run_on_master(comm, work, context, error);
    note_reading(false);
    return ok;
}

void ignore_warning_signal(void) {
    signal(SIGUSR1, SIG_IGN);
}

/* A second Ctrl-C ends the process. The others can come twice from a launcher that means once. */
void catch_stop_signals(void) {
    catch_signal(SIGUSR1, note_signal, 0);
    catch_signal(SIGTERM, note_signal, 0);
    catch_signal(SIGINT, note_signal, (int)SA_RESETHAND);
    if (atomic_load(&is_launched))
        alarm(0);
}

static void exit_with_status(int number) {
    (void)number;
    _exit(atomic_load(&last_status));
}

void exit_within(unsigned seconds, int status) {
    fflush(NULL);
    atomic_store(&last_status, status);
    catch_signal(SIGALRM, exit_with_status, 0);
    alarm(seconds);
}

bool was_signalled(bool to_end) {
    return atomic_load(&is_ending) || (!to_end && atomic_load(&is_stopping));
}

mochila_canceller *signal_canceller(void) {
    return canceller;
}

/* Every MPI call. MPI's default error handler ends the job on any failure, so none is checked.
 * Blocking calls spin a whole core: they are made only once all ranks are known to be there. */
#include "comm/attach.h"
#include "core/clock.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const double LONGEST_PAUSE = 2e-3;

/* A rank that sleeps in one collective call wakes late, and so puts the others to sleep in the
 * next. Where each rank has a processor, a longer spin gets a run through its start with no sleep.
 */
static const double SPIN_SECONDS = 2e-3, CROWDED_SPIN_SECONDS = 5e-5;

struct sending {
    struct sending *next;
    struct message *message;
    MPI_Request request;
};

struct link {
    MPI_Comm world, node;
    MPI_Request node_exchange;
    struct sending *sendings;
    bool started_mpi;
    double spin_seconds;
};

static bool is_complete(MPI_Request *request) {
    int complete;
    MPI_Test(request, &complete, MPI_STATUS_IGNORE);
    return complete;
}

static void sleep_until(const struct link *link, MPI_Request *request) {
    for (double start = clock_seconds(); !is_complete(request);) {
        double waited = clock_seconds() - start - link->spin_seconds;
        if (waited > 0) {
            struct timespec pause = to_timespec(polling_pause(waited, LONGEST_PAUSE));
            nanosleep(&pause, NULL);
        }
    }
}

static void meet(struct link *link) {
    MPI_Request request;
    MPI_Ibarrier(link->world, &request);
    sleep_until(link, &request);
}

static void broadcast(void *context, uint32_t root, void *bytes, size_t size) {
    struct link *link = context;
    const size_t most = 1 << 30; /* counts are ints */
    meet(link);
    for (size_t done = 0; done < size; done += most)
        MPI_Bcast((char *)bytes + done, (int)min_u64(size - done, most), MPI_BYTE, (int)root,
                  link->world);
}

static void gather(void *context, const void *mine, size_t size, void *all) {
    struct link *link = context;
    MPI_Request request;
    MPI_Igather(mine, (int)size, MPI_BYTE, all, (int)size, MPI_BYTE, MASTER, link->world, &request);
    sleep_until(link, &request);
}

static void combine_bests(void *from, void *into, int *count, MPI_Datatype *type) {
    (void)type;
    struct best *offered = from, *kept = into;
    for (int i = 0; i < *count; i++)
        kept[i] = better_of(kept[i], offered[i]);
}

static struct best reduce_best(void *context, struct best mine) {
    struct link *link = context;
    MPI_Datatype pair;
    MPI_Op better;
    MPI_Type_contiguous(2, MPI_UINT64_T, &pair);
    MPI_Type_commit(&pair);
    MPI_Op_create(combine_bests, 1, &better);
    struct best winner = no_best();
    meet(link);
    MPI_Reduce(&mine, &winner, 1, pair, better, MASTER, link->world);
    MPI_Op_free(&better);
    MPI_Type_free(&pair);
    return winner;
}

static uint32_t least(void *context, uint32_t mine) {
    struct link *link = context;
    uint32_t result;
    MPI_Request request;
    MPI_Iallreduce(&mine, &result, 1, MPI_UINT32_T, MPI_MIN, link->world, &request);
    sleep_until(link, &request);
    return result;
}

static void node_share(void *context, const void *mine, size_t size, void *all) {
    struct link *link = context;
    MPI_Iallgather(mine, (int)size, MPI_BYTE, all, (int)size, MPI_BYTE, link->node,
                   &link->node_exchange);
}

static bool node_shared(void *context, bool wait) {
    struct link *link = context;
    if (wait)
        sleep_until(link, &link->node_exchange);
    return is_complete(&link->node_exchange);
}

static void release_sent(struct link *link, bool wait) {
    for (struct sending **at = &link->sendings; *at;) {
        struct sending *sending = *at;
        if (wait)
            sleep_until(link, &sending->request);
        if (is_complete(&sending->request)) {
            *at = sending->next;
            free(sending->message);
            free(sending);
        } else {
            at = &sending->next;
        }
    }
}

static void send_message(void *context, uint32_t to, struct message *message) {
    struct link *link = context;
    struct sending *sending = malloc(sizeof *sending);
    if (!sending)
        abort();
    *sending = (struct sending){.next = link->sendings, .message = message};
    link->sendings = sending;
    MPI_Isend(message->body, (int)message->size, MPI_BYTE, (int)to, message->tag, link->world,
              &sending->request);
}

static struct message *receive_message(void *context) {
    struct link *link = context;
    release_sent(link, false);
    int found = 0, size;
    MPI_Status status;
    /* Open MPI looks first and makes progress afterwards, so a first probe can miss a message. */
    for (int probe = 0; probe < 2 && !found; probe++)
        MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, link->world, &found, &status);
    if (!found)
        return NULL;
    MPI_Get_count(&status, MPI_BYTE, &size);
    struct message *message =
        message_create((uint32_t)status.MPI_SOURCE, status.MPI_TAG, (size_t)size);
    MPI_Request request;
    MPI_Irecv(message->body, size, MPI_BYTE, status.MPI_SOURCE, status.MPI_TAG, link->world,
              &request);
    sleep_until(link, &request);
    return message;
}

static void close_link(void *context) {
    struct link *link = context;
    release_sent(link, true);
    meet(link);
    MPI_Comm_free(&link->node);
    if (link->started_mpi)
        MPI_Finalize();
    else
        MPI_Comm_free(&link->world);
    free(link);
}

/* Freeing a communicator is collective, so those are left to MPI_Finalize. A message that is still
 * on its way has to stay, as MPI may yet read it. */
static void abandon_link(void *context) {
    struct link *link = context;
    release_sent(link, false);
    for (struct sending *sending; (sending = link->sendings) != NULL; free(sending)) {
        link->sendings = sending->next;
        MPI_Request_free(&sending->request);
    }
    free(link);
}

static void find_place(MPI_Comm ranks, uint32_t *rank, uint32_t *size) {
    int number;
    MPI_Comm_rank(ranks, &number);
    *rank = (uint32_t)number;
    MPI_Comm_size(ranks, &number);
    *size = (uint32_t)number;
}

/* Under the wrong wiring MPI_Init aborts, or leaves each rank alone. */
const char *mpi_launch_advice(enum wiring wiring) {
#ifdef OPEN_MPI
    return wiring == WIRING_NONE || wiring == WIRING_PMI ? "srun --mpi=pmix, or Open MPI's mpirun"
                                                         : NULL;
#else
    return wiring == WIRING_NONE || wiring == WIRING_OPEN_MPI
               ? "srun --mpi=pmi2, or the mpiexec of its MPI library"
               : NULL;
#endif
}

/* MPICH gives a page of text, of which the first line will do. */
static void name_library(char name[LIBRARY_NAME_SIZE]) {
    char text[MPI_MAX_LIBRARY_VERSION_STRING];
    int length;
    MPI_Get_library_version(text, &length);
    snprintf(name, LIBRARY_NAME_SIZE, "%.*s", (int)strcspn(text, ",\n"), text);
    for (char *tab; (tab = strchr(name, '\t')) != NULL;)
        *tab = ' ';
}

static void split(void *context, bool member, struct comm *part);

static void open_link(struct comm *comm, MPI_Comm world, bool started_mpi) {
    static const struct transport transport = {
        close_link, abandon_link, broadcast,    gather,          reduce_best, least,
        node_share, node_shared,  send_message, receive_message, split,       name_library};
    struct link *link = malloc(sizeof *link);
    if (!link)
        abort();
    *link = (struct link){.world = world, .started_mpi = started_mpi};
    *comm = (struct comm){.transport = &transport, .link = link};
    MPI_Comm_split_type(world, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &link->node);
    find_place(world, &comm->rank, &comm->size);
    find_place(link->node, &comm->node_rank, &comm->node_size);
    link->spin_seconds =
        comm->node_size <= sysconf(_SC_NPROCESSORS_ONLN) ? SPIN_SECONDS : CROWDED_SPIN_SECONDS;
}

static void split(void *context, bool member, struct comm *part) {
    struct link *link = context;
    MPI_Comm members;
    meet(link);
    MPI_Comm_split(link->world, member ? 0 : MPI_UNDEFINED, 0, &members);
    if (member)
        open_link(part, members, false);
}

bool mpi_can_attach(MPI_Comm ranks, struct error *error) {
    int started, finished, level, two_sided = 0;
    MPI_Initialized(&started);
    MPI_Finalized(&finished);
    if (!started || finished)
        return FAIL(error, ERROR_INPUT, "MPI is not running; call MPI_Init_thread first");
    MPI_Query_thread(&level);
    if (level < MPI_THREAD_FUNNELED)
        return FAIL(error, ERROR_INPUT,
                    "mochila uses threads; start MPI with MPI_Init_thread and MPI_THREAD_FUNNELED");
    if (ranks != MPI_COMM_NULL)
        MPI_Comm_test_inter(ranks, &two_sided);
    return (ranks != MPI_COMM_NULL && !two_sided) ||
           FAIL(error, ERROR_INPUT, "the communicator is null, or an intercommunicator");
}

void mpi_attach(struct comm *comm, MPI_Comm ranks) {
    MPI_Comm copy;
    MPI_Request request;
    MPI_Comm_idup(ranks, &copy, &request);
    sleep_until(&(struct link){.spin_seconds = CROWDED_SPIN_SECONDS}, &request);
    MPI_Comm_set_errhandler(copy, MPI_ERRORS_ARE_FATAL);
    open_link(comm, copy, false);
}

bool mpi_join(struct comm *comm, struct error *error) {
    int provided;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &provided);
    open_link(comm, MPI_COMM_WORLD, true);
    return provided >= MPI_THREAD_FUNNELED ||
           FAIL(error, ERROR_RUN, "this MPI library allows no threads (MPI_THREAD_FUNNELED)");
}

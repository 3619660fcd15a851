/* Every MPI call. Only those that open a link wait for other ranks, and there a failure ends the
 * job. Afterwards a failure means that a peer has died, and nothing more is heard of that one. */
#include "comm/attach.h"
#include "core/clock.h"

#include <stdio.h>
#include <unistd.h>

#ifdef OPEN_MPI
#include <mpi-ext.h>
#endif

/* A rank that sleeps in one collective call wakes late, and so puts the others to sleep in the
 * next. Where each rank has a processor, a longer spin gets a run through its start with no sleep.
 */
static const double SPIN_SECONDS = 2e-3, CROWDED_SPIN_SECONDS = 5e-5, LONGEST_PAUSE = 2e-3;

static const double LAST_SENDS_SECONDS = 0.5, ABORT_SECONDS = 2;

struct transfer {
    struct transfer *next;
    struct message *message;
    uint32_t peer;
    MPI_Request request;
};

struct peer_state {
    uint64_t held_up; /* the last look at which one of its messages was still on its way */
    bool has_failed;
};

struct link {
    MPI_Comm world;
    MPI_Datatype best;
    MPI_Op better;
    uint32_t rank;
    uint32_t *nodes;
    char (*hosts)[HOST_NAME_SIZE];
    struct peer_state *peers;
    struct transfer *outgoing, *incoming; /* the latter in the order of their arrival */
    uint64_t looks;
    double spin_seconds;
};

static struct transfer *transfer_of(struct message *message, uint32_t peer) {
    struct transfer *transfer = or_abort(malloc(sizeof *transfer));
    *transfer = (struct transfer){NULL, message, peer, MPI_REQUEST_NULL};
    return transfer;
}

static bool is_over(struct link *link, struct transfer *transfer) {
    int complete = 0;
    bool failed = MPI_Test(&transfer->request, &complete, MPI_STATUS_IGNORE) != MPI_SUCCESS;
    link->peers[transfer->peer].has_failed |= failed;
    return complete || failed;
}

static struct message *remove_transfer(struct transfer **place) {
    struct transfer *transfer = *place;
    struct message *message = transfer->message;
    *place = transfer->next;
    free(transfer);
    return message;
}

static void release_sent(struct link *link) {
    for (struct transfer **place = &link->outgoing; *place;)
        if (is_over(link, *place))
            message_release(remove_transfer(place));
        else
            place = &(*place)->next;
}

static void add_outgoing(struct link *link, struct transfer *transfer) {
    transfer->next = link->outgoing;
    link->outgoing = transfer;
}

static void add_incoming(struct link *link, struct transfer *transfer) {
    struct transfer **end = &link->incoming;
    while (*end)
        end = &(*end)->next;
    *end = transfer;
}

static void send_message(void *context, uint32_t to, struct message *message) {
    struct link *link = context;
    struct transfer *transfer = transfer_of(message, to);
    bool *has_failed = &link->peers[to].has_failed;
    *has_failed =
        *has_failed || MPI_Isend(message->body, (int)message->size, MPI_BYTE, (int)to, message->tag,
                                 link->world, &transfer->request) != MPI_SUCCESS;
    if (*has_failed)
        message_release(remove_transfer(&transfer));
    else
        add_outgoing(link, transfer);
}

/* Under ULFM, probes for any source fail until the deaths so far have been acknowledged. */
static void acknowledge_deaths(const struct link *link) {
#ifdef OMPI_HAVE_MPIX_COMM_ACK_FAILED
    int acknowledged;
    MPIX_Comm_ack_failed(link->world, INT32_MAX, &acknowledged);
#else
    (void)link;
#endif
}

/* Open MPI looks first and makes progress afterwards, so a first probe can miss a message. */
static bool begin_receiving(struct link *link) {
    int found = 0, size;
    MPI_Status status;
    for (int probe = 0; probe < 2 && !found; probe++)
        if (MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, link->world, &found, &status) != MPI_SUCCESS) {
            found = 0;
            acknowledge_deaths(link);
        }
    if (!found)
        return false;
    MPI_Get_count(&status, MPI_BYTE, &size);
    uint32_t from = (uint32_t)status.MPI_SOURCE;
    struct transfer *transfer =
        transfer_of(message_create(from, status.MPI_TAG, (size_t)size), from);
    add_incoming(link, transfer);
    link->peers[from].has_failed |=
        MPI_Irecv(transfer->message->body, size, MPI_BYTE, status.MPI_SOURCE, status.MPI_TAG,
                  link->world, &transfer->request) != MPI_SUCCESS;
    /* A long message takes several steps, and the caller might sleep between each two. */
    for (double start = clock_seconds();
         !is_over(link, transfer) && clock_seconds() < start + link->spin_seconds;)
        continue;
    return true;
}

/* A sender may freeze halfway through a long message, which must hold up no other's. */
static struct message *take_arrived(struct link *link) {
    link->looks++;
    for (struct transfer **place = &link->incoming; *place;) {
        struct peer_state *peer = &link->peers[(*place)->peer];
        bool must_wait = peer->held_up == link->looks && (*place)->message->tag != TAG_HEARTBEAT;
        if (must_wait || !is_over(link, *place)) {
            peer->held_up = link->looks;
            place = &(*place)->next;
        } else if (peer->has_failed) {
            free(remove_transfer(place));
        } else {
            return remove_transfer(place);
        }
    }
    return NULL;
}

static struct message *receive_message(void *context) {
    struct link *link = context;
    struct message *message;
    while (!(message = take_arrived(link)) && begin_receiving(link))
        continue;
    if (!message)
        release_sent(link);
    return message;
}

static void combine_bests(void *from, void *into, int *count, MPI_Datatype *type) {
    (void)type;
    struct best *offered = from, *kept = into;
    for (int i = 0; i < *count; i++)
        kept[i] = better_of(kept[i], offered[i]);
}

static void reduce(void *context, struct message *mine) {
    struct link *link = context;
    struct transfer *transfer = transfer_of(mine, link->rank);
    struct best *best = &((struct numbered_best *)body_of(mine))->best;
    bool leads = link->rank == MASTER;
    MPI_Ireduce(leads ? MPI_IN_PLACE : best, leads ? best : NULL, 1, link->best, link->better,
                MASTER, link->world, &transfer->request);
    (leads ? add_incoming : add_outgoing)(link, transfer);
}

static void sleep_until(MPI_Request *request) {
    int complete;
    for (double start = clock_seconds();
         MPI_Test(request, &complete, MPI_STATUS_IGNORE), !complete;)
        sleep_for(polling_pause(clock_seconds() - start, LONGEST_PAUSE));
}

/* A message that is still on its way has to stay, as MPI may yet use it. So does a communicator
 * with stray messages, which a later one with the same context would receive. */
static void close_link(void *context, enum ending ending) {
    struct link *link = context;
    for (double start = clock_seconds();
         (link->outgoing || link->incoming) && clock_seconds() < start + LAST_SENDS_SECONDS;) {
        free(take_arrived(link));
        release_sent(link);
    }
    if (ending == ENDED_UNDISTURBED && link->world != MPI_COMM_WORLD)
        MPI_Comm_free(&link->world);
    MPI_Op_free(&link->better);
    MPI_Type_free(&link->best);
    while (link->outgoing || link->incoming)
        remove_transfer(link->outgoing ? &link->outgoing : &link->incoming);
    free(link->nodes);
    free(link->hosts);
    free(link->peers);
    free(link);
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

/* Returns how many ranks this one's node has. */
static int find_nodes(const struct link *link) {
    MPI_Comm node;
    uint32_t lowest;
    int count;
    char host[HOST_NAME_SIZE] = "";
    MPI_Comm_split_type(link->world, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    MPI_Comm_size(node, &count);
    MPI_Allreduce(&link->rank, &lowest, 1, MPI_UINT32_T, MPI_MIN, node);
    MPI_Comm_free(&node);
    MPI_Allgather(&lowest, 1, MPI_UINT32_T, link->nodes, 1, MPI_UINT32_T, link->world);
    gethostname(host, sizeof host - 1);
    MPI_Gather(host, sizeof host, MPI_CHAR, link->hosts, sizeof host, MPI_CHAR, MASTER,
               link->world);
    return count;
}

static struct comm open_link(MPI_Comm world, int allows_thread) {
    static const struct transport transport = {send_message, receive_message, reduce, close_link,
                                               name_library};
    int rank, size;
    MPI_Comm_rank(world, &rank);
    MPI_Comm_size(world, &size);
    struct link *link = or_abort(malloc(sizeof *link));
    *link = (struct link){
        world, .rank = (uint32_t)rank, .nodes = or_abort(calloc((size_t)size, sizeof *link->nodes)),
        .hosts = or_abort(calloc(rank == MASTER ? (size_t)size : 1, HOST_NAME_SIZE)),
        .peers = or_abort(calloc((size_t)size, sizeof *link->peers))};
    MPI_Type_contiguous(2, MPI_UINT64_T, &link->best);
    MPI_Type_commit(&link->best);
    MPI_Op_create(combine_bests, 1, &link->better);
    bool is_crowded = find_nodes(link) > sysconf(_SC_NPROCESSORS_ONLN);
    link->spin_seconds = is_crowded ? CROWDED_SPIN_SECONDS : SPIN_SECONDS;
    MPI_Allreduce(MPI_IN_PLACE, &allows_thread, 1, MPI_INT, MPI_MIN, world);
    MPI_Comm_set_errhandler(world, MPI_ERRORS_RETURN);
    return comm_of_network(network_open(&transport, link,
                                        (struct roster){link->rank, (uint32_t)size, link->nodes,
                                                        (const char(*)[HOST_NAME_SIZE])link->hosts,
                                                        allows_thread, link->spin_seconds}));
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

/* The caller may use MPI whenever it likes, so a thread of ours needs MPI_THREAD_MULTIPLE. */
void mpi_attach(struct comm *comm, MPI_Comm ranks) {
    MPI_Comm copy;
    MPI_Request request;
    int level;
    MPI_Query_thread(&level);
    MPI_Comm_idup(ranks, &copy, &request);
    sleep_until(&request);
    MPI_Comm_set_errhandler(copy, MPI_ERRORS_ARE_FATAL);
    *comm = open_link(copy, level == MPI_THREAD_MULTIPLE);
}

bool mpi_join(struct comm *comm, struct error *error) {
    int provided;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_SERIALIZED, &provided);
    *comm = open_link(MPI_COMM_WORLD, provided >= MPI_THREAD_SERIALIZED);
    return provided >= MPI_THREAD_FUNNELED ||
           FAIL(error, ERROR_RUN, "this MPI library allows no threads (MPI_THREAD_FUNNELED)");
}

/* MPI_Finalize would wait for the lost ranks. Only an abort removes a frozen one, and the launcher
 * takes its status from the rank that ends first. */
void mpi_leave(enum ending ending, bool is_master, int status) {
    if (ending < ENDED_WITH_LOSSES) {
        MPI_Finalize();
        return;
    }
    if (!launcher_survives_deaths()) {
        sleep_for(is_master ? 0 : ABORT_SECONDS);
        MPI_Abort(MPI_COMM_WORLD, status);
    }
    _exit(status);
}

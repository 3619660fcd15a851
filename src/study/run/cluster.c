#include "study/run/cluster.h"

#include "core/clock.h"
#include "master/advice.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* What a sleeping rank can add to a run's overhead; it costs about a hundredth of a core. */
static const double LONGEST_PAUSE = 0.001;

enum order_tag { ORDER_FORM_CREW, ORDER_SOLVE, ORDER_CLOSE };

struct solve_order {
    uint32_t crew;
    enum method method;
    struct hardware_options hardware;
};

struct rank_facts {
    struct seat seat;
    struct rank_summary summary;
    char cpu[96];
};

static struct rank_facts survey(struct station *station, bool list_gpus, uint32_t *node_ranks) {
    struct comm *world = station->comm;
    comm_node_share(world, &world->rank, sizeof world->rank, node_ranks);
    comm_node_shared(world, true);
    struct rank_facts facts = {.seat = {.node = node_ranks[0],
                                        .node_cores = station->cores.node_cores,
                                        .node_cpus = station->cores.node_cpus}};
    if (list_gpus) {
        finder_begin(&station->finder);
        finder_advance(&station->finder, true);
        facts.seat.owns_gpu = station_note_gpu(station);
        facts.seat.sees_gpu = station->finder.sight.count > 0;
    }
    facts.summary = station->summary;
    snprintf(facts.cpu, sizeof facts.cpu, "%s", core_share_model(&station->cores));
    return facts;
}

bool cluster_open(struct cluster *cluster, struct comm *world, bool list_gpus,
                  struct error *error) {
    *cluster = (struct cluster){.world = world};
    if (!station_open(&cluster->station, world, (struct hardware_options){0}, false, error))
        return false;
    size_t known = world->rank == MASTER ? world->size : 1;
    uint32_t *node_ranks = calloc(world->node_size, sizeof *node_ranks);
    cluster->facts = calloc(known, sizeof *cluster->facts);
    cluster->seats = calloc(known, sizeof *cluster->seats);
    bool ok = comm_agree(
        world, (node_ranks && cluster->facts && cluster->seats) || out_of_memory(error), error);
    if (ok) {
        struct rank_facts mine = survey(&cluster->station, list_gpus, node_ranks);
        comm_gather(world, &mine, sizeof mine, cluster->facts);
        for (size_t rank = 0; rank < known; rank++)
            cluster->seats[rank] = cluster->facts[rank].seat;
    }
    cluster->serving = ok;
    free(node_ranks);
    return ok;
}

static bool solve_together(struct cluster *cluster, struct crew *crew,
                           const struct instance *instance, struct request *request,
                           deliver_function *deliver, struct error *error) {
    request->whole_job = &cluster->station.cores;
    comm_agree(&crew->comm, true, error); /* so that no rank's waking is timed */
    request->start = clock_seconds();
    bool ok = solve(&crew->comm, instance, request, deliver, error);
    if (cluster->world->transport && !crew->comm.transport) {
        comm_abandon(cluster->world);
        cluster->serving = false;
    }
    return ok;
}

static struct message *await_order(struct comm *world) {
    struct message *order;
    for (double start = clock_seconds(); (order = comm_receive(world)) == NULL;) {
        struct timespec pause = to_timespec(polling_pause(clock_seconds() - start, LONGEST_PAUSE));
        nanosleep(&pause, NULL);
    }
    return order;
}

void cluster_serve(struct cluster *cluster, const struct interruption *interruption) {
    while (cluster->serving) {
        struct message *order = await_order(cluster->world);
        const void *body = order->body;
        if (order->tag == ORDER_FORM_CREW) {
            cluster->crews[cluster->crew_count++].comm =
                comm_split(cluster->world, *(const bool *)body);
        } else if (order->tag == ORDER_SOLVE) {
            const struct solve_order *run = body;
            struct request request = {
                .method = run->method, .hardware = run->hardware, .interruption = interruption};
            struct error known_to_master;
            solve_together(cluster, &cluster->crews[run->crew], NULL, &request, NULL,
                           &known_to_master);
        } else {
            cluster->serving = false;
        }
        free(order);
    }
}

void cluster_close(struct cluster *cluster) {
    struct comm *world = cluster->world;
    for (uint32_t rank = 1; cluster->serving && rank < world->size; rank++)
        comm_send(world, rank, ORDER_CLOSE, NULL, 0);
    for (struct crew *crew = cluster->crews; crew < cluster->crews + cluster->crew_count; crew++) {
        if (!world->transport)
            comm_abandon(&crew->comm);
        comm_close(&crew->comm);
        free(crew->members);
    }
    station_close(&cluster->station);
    free(cluster->facts);
    free(cluster->seats);
}

uint32_t cluster_rank_cores(const struct cluster *cluster) {
    uint32_t fewest = UINT32_MAX;
    for (uint32_t rank = 0; rank < cluster->world->size; rank++) {
        const struct rank_summary *summary = &cluster->facts[rank].summary;
        fewest = min_u32(fewest, min_u32(summary->cores, summary->threads));
    }
    return max_u32(fewest, 1);
}

const char *cluster_gpu_trouble(const struct cluster *cluster) {
    return cluster->seats[MASTER].sees_gpu ? NULL : cluster->facts[MASTER].summary.gpu_trouble;
}

void cluster_advise(const struct cluster *cluster, const struct warnings *warnings) {
    struct rank_summary *ranks = calloc(cluster->world->size, sizeof *ranks);
    for (uint32_t rank = 0; ranks && rank < cluster->world->size; rank++)
        ranks[rank] = cluster->facts[rank].summary;
    if (ranks)
        advise_on_failed_gpus(ranks, cluster->world->size, warnings);
    free(ranks);
}

static bool describe_node(const struct cluster *cluster, uint32_t first_rank, struct node *node) {
    const struct rank_facts *facts = &cluster->facts[first_rank];
    const char *gpu = "";
    *node = (struct node){.host = strdup(facts->summary.host),
                          .cpu = strdup(facts->cpu),
                          .ranks = facts->summary.node_ranks,
                          .cores = min_u32(facts->seat.node_cores, facts->seat.node_cpus),
                          .cpus = facts->seat.node_cpus};
    for (; facts < cluster->facts + cluster->world->size; facts++)
        if (facts->seat.node == first_rank && facts->seat.owns_gpu && node->gpus++ == 0)
            gpu = facts->summary.gpu.name;
    node->gpu = strdup(gpu);
    return node->host && node->cpu && node->gpu;
}

bool cluster_describe(const struct cluster *cluster, struct sitting *sitting, struct error *error) {
    char library[LIBRARY_NAME_SIZE];
    comm_library(cluster->world, library);
    sitting->mpi = strdup(library);
    sitting->nodes = calloc(cluster->world->size, sizeof *sitting->nodes);
    bool ok = sitting->mpi && sitting->nodes;
    for (uint32_t rank = 0; ok && rank < cluster->world->size; rank++)
        if (cluster->seats[rank].node == rank)
            ok = describe_node(cluster, rank, &sitting->nodes[sitting->node_count++]);
    return ok || out_of_memory(error);
}

struct crew *cluster_crew(struct cluster *cluster, const struct setting *setting,
                          enum placement placement, struct error *error) {
    struct comm *world = cluster->world;
    struct crew *crew = cluster->crews;
    for (; crew < cluster->crews + cluster->crew_count; crew++)
        if (crew->ranks == setting->ranks && crew->threads == setting->threads)
            return crew;
    *crew = (struct crew){.ranks = setting->ranks,
                          .threads = setting->threads,
                          .members = calloc(world->size, sizeof *crew->members)};
    if (!(crew->members || out_of_memory(error)) ||
        !place_ranks(cluster->seats, world->size, setting, placement, crew->members, &crew->seating,
                     error)) {
        free(crew->members);
        return NULL;
    }
    for (uint32_t rank = 1; rank < world->size; rank++)
        comm_send(world, rank, ORDER_FORM_CREW, &crew->members[rank], sizeof *crew->members);
    crew->comm = comm_split(world, true);
    cluster->crew_count++;
    return crew;
}

bool cluster_solve(struct cluster *cluster, struct crew *crew, const struct instance *instance,
                   struct request *request, deliver_function *deliver, struct error *error) {
    struct comm *world = cluster->world;
    struct solve_order order = {(uint32_t)(crew - cluster->crews), request->method,
                                request->hardware};
    free(comm_receive(world)); /* there is none, but earlier orders are released */
    for (uint32_t rank = 1; rank < world->size; rank++)
        if (crew->members[rank])
            comm_send(world, rank, ORDER_SOLVE, &order, sizeof order);
    return solve_together(cluster, crew, instance, request, deliver, error);
}

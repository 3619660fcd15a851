#include "study/run/cluster.h"

#include "core/arrays.h"
#include "core/clock.h"

#include <stdio.h>
#include <stdlib.h>

enum order_tag { ORDER_FORM_GROUP = FIRST_FREE_TAG, ORDER_SOLVE };

/* A bool for each rank follows. */
struct group_order {
    uint32_t group, number;
};

struct solve_order {
    uint32_t group;
    struct hardware_options hardware;
};

static struct rank_location survey(struct session *session, bool list_gpus, uint32_t *node_ranks) {
    struct comm *world = session->comm;
    comm_node_share(world, &world->rank, sizeof world->rank, node_ranks);
    comm_node_shared(world, true);
    struct rank_location location = {.node = node_ranks[0],
                                     .node_cores = session->cores.node_cores,
                                     .node_cpus = session->cores.node_cpus};
    location.owns_gpu = session_find_gpu(session, list_gpus) != NO_DEVICE;
    location.sees_gpu = session->finder.visible.count > 0;
    snprintf(location.cpu, sizeof location.cpu, "%s", core_share_model(&session->cores));
    return location;
}

bool cluster_open(struct cluster *cluster, struct comm *world, bool list_gpus,
                  struct error *error) {
    *cluster = (struct cluster){.world = world};
    session_open(&cluster->session, world, (struct session_options){0});
    if (!session_divide_cores(&cluster->session, false, error))
        return false;
    size_t known = world->rank == MASTER ? world->size : 1;
    uint32_t *node_ranks;
    bool has_room = NEW_ARRAY(node_ranks, world->node_size) &&
                    NEW_ARRAY(cluster->summaries, known) && NEW_ARRAY(cluster->locations, known);
    bool ok = comm_agree(world, has_room || out_of_memory(error), error);
    if (ok) {
        struct rank_location mine = survey(&cluster->session, list_gpus, node_ranks);
        comm_gather(world, &mine, sizeof mine, cluster->locations);
        comm_gather(world, &cluster->session.summary, sizeof *cluster->summaries,
                    cluster->summaries);
    }
    cluster->serving = ok;
    free(node_ranks);
    return ok;
}

static bool solve_together(struct cluster *cluster, struct rank_group *group,
                           struct session_options options, const struct model *model,
                           struct request *request, deliver_function *deliver,
                           struct error *error) {
    options.whole_job = &cluster->session;
    comm_agree(&group->comm, true,
               error); /* a barrier, so that the time leaves out waking the ranks */
    request->start = clock_seconds();
    struct session session;
    session_open(&session, &group->comm, options);
    bool ok = solve(&session, model, request, deliver, error);
    session_close(&session);
    return ok;
}

static void join_group(struct cluster *cluster, struct group_order order, const bool *members) {
    struct comm *comm = &cluster->groups[order.group].comm;
    comm_close(comm);
    *comm = comm_part(cluster->world, members, order.number);
    cluster->group_count = max_u32(cluster->group_count, order.group + 1);
}

static void handle_order(void *context, struct message *order) {
    struct cluster *cluster = context;
    const void *body = order->body;
    if (order->tag == ORDER_FORM_GROUP) {
        const struct group_order *group = body;
        join_group(cluster, *group, (const bool *)(group + 1));
    } else {
        const struct solve_order *run = body;
        struct session_options options = {run->hardware, .canceller = cluster->canceller};
        struct error known_to_master;
        solve_together(cluster, &cluster->groups[run->group], options, NULL, &(struct request){0},
                       NULL, &known_to_master);
    }
    free(order);
}

void cluster_serve(struct cluster *cluster, const struct mochila_canceller *canceller) {
    cluster->canceller = canceller;
    cluster->session.pump.handle = handle_order;
    cluster->session.pump.context = cluster;
    pump_await_goodbyes(&cluster->session.pump, NULL);
}

void cluster_close(struct cluster *cluster) {
    if (cluster->serving)
        pump_finish(&cluster->session.pump);
    for (uint32_t group = 0; group < cluster->group_count; group++)
        comm_close(&cluster->groups[group].comm);
    session_close(&cluster->session);
    free(cluster->summaries);
    free(cluster->locations);
}

uint32_t cluster_rank_cores(const struct cluster *cluster) {
    uint32_t fewest = UINT32_MAX;
    for (uint32_t rank = 0; rank < cluster->world->size; rank++) {
        const struct rank_summary *summary = &cluster->summaries[rank];
        if (summary->threads > 0) /* or it was lost before the survey */
            fewest = min_u32(fewest, min_u32(summary->cores, summary->threads));
    }
    return max_u32(fewest, 1);
}

static void describe_node(const struct cluster *cluster, uint32_t first_rank, struct node *node) {
    const struct rank_location *locations = cluster->locations, *first = &locations[first_rank];
    *node = (struct node){.ranks = cluster->summaries[first_rank].node_ranks,
                          .cores = min_u32(first->node_cores, first->node_cpus),
                          .cpus = first->node_cpus};
    snprintf(node->host, sizeof node->host, "%s", cluster->summaries[first_rank].host);
    snprintf(node->cpu, sizeof node->cpu, "%s", first->cpu);
    for (uint32_t rank = first_rank; rank < cluster->world->size; rank++)
        if (locations[rank].node == first_rank && locations[rank].owns_gpu && node->gpus++ == 0)
            snprintf(node->gpu, sizeof node->gpu, "%s", cluster->summaries[rank].gpu.name);
}

bool cluster_describe(const struct cluster *cluster, struct study_launch *launch,
                      struct error *error) {
    comm_library(cluster->world, launch->mpi);
    launch->nodes = calloc(cluster->world->size, sizeof *launch->nodes);
    for (uint32_t rank = 0; launch->nodes && rank < cluster->world->size; rank++)
        if (cluster->locations[rank].node == rank && cluster->summaries[rank].threads > 0)
            describe_node(cluster, rank, &launch->nodes[launch->node_count++]);
    return launch->nodes || out_of_memory(error);
}

bool cluster_can_run(struct cluster *cluster, const struct setting *setting) {
    uint32_t absent = 0, usable = 0;
    for (uint32_t rank = 0; rank < cluster->world->size; rank++) {
        struct rank_location *location = &cluster->locations[rank];
        absent += location->is_absent = comm_presence(cluster->world, rank) != PRESENT;
        usable += can_take_part(location, setting);
    }
    return absent == 0 || usable >= setting->ranks;
}

static bool is_complete(const struct rank_group *group) {
    for (uint32_t rank = 0; rank < group->comm.size; rank++)
        if (comm_presence(&group->comm, rank) != PRESENT)
            return false;
    return true;
}

static bool form_group(struct cluster *cluster, uint32_t place, const struct setting *setting,
                       enum placement placement, struct error *error) {
    struct comm *world = cluster->world;
    struct rank_group *group = &cluster->groups[place];
    struct group_order order = {place, ++cluster->groups_formed};
    bool *members;
    bool ok = (NEW_ARRAY(members, world->size) || out_of_memory(error)) &&
              place_ranks(cluster->locations, world->size, setting, placement, members, &group->use,
                          error);
    for (uint32_t rank = 1; ok && rank < world->size; rank++)
        if (members[rank])
            comm_send_joined(world, rank, ORDER_FORM_GROUP, &order, sizeof order, members,
                             world->size * sizeof *members);
    if (ok) {
        join_group(cluster, order, members);
        group->ranks = setting->ranks;
        group->threads = setting->threads;
    }
    free(members);
    return ok;
}

struct rank_group *cluster_group(struct cluster *cluster, const struct setting *setting,
                                 enum placement placement, struct error *error) {
    struct rank_group *group = cluster->groups, *end = group + cluster->group_count;
    while (group < end && (group->ranks != setting->ranks || group->threads != setting->threads))
        group++;
    return (group < end && is_complete(group)) ||
                   form_group(cluster, (uint32_t)(group - cluster->groups), setting, placement,
                              error)
               ? group
               : NULL;
}

bool cluster_solve(struct cluster *cluster, struct rank_group *group,
                   struct session_options options, const struct model *model,
                   struct request *request, deliver_function *deliver, struct error *error) {
    struct solve_order order = {(uint32_t)(group - cluster->groups), options.hardware};
    for (uint32_t rank = 1; rank < group->comm.size; rank++)
        comm_send(cluster->world, rank_in_job(&group->comm, rank), ORDER_SOLVE, &order,
                  sizeof order);
    return solve_together(cluster, group, options, model, request, deliver, error);
}
